// Saving a figure. Its legend and its notes are part of the drawing, so they go with it.
{
  const PIXELS_PER_POINT = 300 / 72; // 300 dots per inch, as journals ask

  function asSvg(drawing) {
    const text = new XMLSerializer().serializeToString(drawing);
    return new Blob([text], { type: "image/svg+xml" });
  }

  async function asPng(drawing) {
    const image = new Image();
    image.src = URL.createObjectURL(asSvg(drawing));
    await image.decode();
    URL.revokeObjectURL(image.src);

    const points = drawing.viewBox.baseVal;
    const width = Math.round(points.width * PIXELS_PER_POINT);
    const height = Math.round(points.height * PIXELS_PER_POINT);
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  async function save(figure, format) {
    const drawing = figure.querySelector("svg");
    const content = format === "svg" ? asSvg(drawing) : await asPng(drawing);
    saveFile(`${figure.dataset.file}.${format}`, content);
  }

  // One listener serves the figures that scripts make later, too.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-save-figure]");
    if (button) save(button.closest("figure"), button.dataset.saveFigure);
  });
}
