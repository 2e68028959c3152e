// Ranked lists of pairs: both overall scores follow the ticked lists and indices.
pageData().then((data) => {
  const boxes = (id, labels) => labels.map((label) => {
    const box = element("input", { type: "checkbox", checked: "", onchange: update });
    byId(id).append(element("label", {}, box, " ", label));
    return box;
  });
  const ticked = (these) => these.flatMap((box, at) => (box.checked ? [at] : []));
  const listBoxes = boxes("lists", data.lists), indexBoxes = boxes("indices", data.titles);

  function download(name, text) {
    return element("button", { class: "link quiet", onclick: () => saveFile(name, text) }, `Download ${name}`);
  }

  function bars(title, name, rows, lowerIsBetter = false) {
    const sorted = rows.slice().sort((a, b) => (lowerIsBetter ? a[1] - b[1] : b[1] - a[1]));
    const most = Math.max(...rows.map((row) => row[1])) || 1;
    const bar = (value) => element("div", { class: "bar", style: `width:${100 * value / most}%` });
    return element("section", { id: name }, element("h3", {}, title),
      table(["", "", "#"], sorted.map(([list, value]) => [list, bar(value), short(value)]), "bars"),
      download(`${name}.tsv`, tsv([["list", name], ...sorted])));
  }

  function update() {
    const lists = ticked(listBoxes), indices = ticked(indexBoxes);
    const score = (list, index) => data.scores[list][index];
    const best = (index) => Math.max(...lists.map((list) => score(list, index)));
    // Python gave tied lists the very same score, so an exact comparison finds the ties.
    const rank = (list, index) => 1 + lists.filter((other) => score(other, index) > score(list, index)).length;
    const shareOfBest = (list, index) => score(list, index) / (best(index) || 1);
    const total = (part, list) => indices.reduce((sum, index) => sum + part(list, index), 0);
    const rows = lists.map((list) => [
      data.lists[list],
      total(rank, list),
      total(shareOfBest, list),
      ...indices.map((index) => score(list, index)),
    ]);
    rows.sort((a, b) => a[1] - b[1]); // by ranking score; equals stay in the order given
    const header = ["list", "ranking_score", "normalised_score", ...indices.map((index) => data.indices[index])];
    byId("overall").replaceChildren(
      element("div", { class: "columns" },
        bars("Ranking score: the sum of ranks (lower is better)", header[1], rows.map((row) => [row[0], row[1]]), true),
        bars("Normalised score: the sum of score over best score", header[2], rows.map((row) => [row[0], row[2]]))),
      element("div", { class: "scroll", id: "totals" }, table(header.map((name, at) => (at ? "#" : "") + name.replace("_", " ")),
        rows.map(([name, ...values]) => [name, ...values.map(short)]))),
      download("lists.tsv", tsv([header, ...rows])), " · ", download("pairs.tsv", data.pairs));
    byId("each").replaceChildren(...indices.map((index) =>
      bars(data.titles[index], data.indices[index], lists.map((list) => [data.lists[list], score(list, index)]))));
  }

  update();
  document.body.dataset.ready = "true";
});
