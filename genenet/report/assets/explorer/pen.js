// Strokes and lettering that all scenes share. Points are [x, y] on the screen.
const INK = "#1c2530";
const EDGE_GREY = "#5b6673";
const CHOSEN_COLOUR = "#d55e00";
const LINE_HEIGHT = 1.2;
const MOST_LABEL_LINES = 3;

function fillCircle(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function strokeCircle(pen, [x, y], radius, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

function strokeLines(pen, lines, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  for (const [from, to] of lines) {
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  pen.stroke();
}

function distanceToLine([x, y], [[fromX, fromY], [toX, toY]]) {
  const [right, down] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * right + (y - fromY) * down) / (right * right + down * down);
  const within = Math.max(0, Math.min(1, along));
  return Math.hypot(fromX + within * right - x, fromY + within * down - y);
}

function setFont(pen, size, weight = 400) {
  pen.font = `${weight} ${size}px system-ui, sans-serif`;
}

// Lines of text centred on a point's height, with a white rim so that they can be read over dots.
function writeLines(pen, lines, [x, y], size, align = "center") {
  Object.assign(pen, { textAlign: align, textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { fillStyle: INK, strokeStyle: "#ffffffd8", lineWidth: size / 3.5 });
  lines.forEach((line, at) => {
    const down = LINE_HEIGHT * size * (at - (lines.length - 1) / 2);
    pen.strokeText(line, x, y + down);
    pen.fillText(line, x, y + down);
  });
}

function wrapped(pen, text, room) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && pen.measureText(longer).width > room) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  if (lines.length > MOST_LABEL_LINES) lines.splice(MOST_LABEL_LINES - 1, Infinity, lines[MOST_LABEL_LINES - 1] + "…");
  return lines;
}

// Writes labels in turn, and leaves out any that would cover an earlier one.
class Labeller {
  constructor(pen, camera) {
    Object.assign(this, { pen, camera, written: [] });
  }

  write(text, point, { size = 10, weight = 400, room = 120, gap = 0 } = {}) {
    const { pen, camera, written } = this;
    const covers = (x, y, halfWidth, halfHeight) => written.some((other) =>
      Math.abs(other.x - x) < other.halfWidth + halfWidth && Math.abs(other.y - y) < other.halfHeight + halfHeight);
    // Measuring text is slow, so first see whether even one letter would fit.
    if (!camera.shows(point) || covers(...point, size / 2, size / 2)) return;
    setFont(pen, size, weight);
    const lines = wrapped(pen, text, room);
    const halfWidth = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 2;
    const halfHeight = lines.length * LINE_HEIGHT * size / 2;
    const x = Math.min(Math.max(point[0], halfWidth), camera.width - halfWidth);
    const y = Math.min(Math.max(point[1], halfHeight), camera.height - halfHeight);
    if (covers(x, y, halfWidth + gap, halfHeight + gap)) return;
    written.push({ text, x, y, halfWidth, halfHeight });
    writeLines(pen, lines, [x, y], size);
  }
}
