// Ranked lists of pairs. All scores and downloads follow the ticked lists and indices.
// A list and an index are each known by their place in `data.lists` and `data.indices`.
pageData().then((data) => {
  const PAIR_NAME_COLUMNS = ["list", "source", "target"];
  const listBoxes = addBoxes("lists", data.lists);
  const indexBoxes = addBoxes("indices", data.indices.map((index) => index.title));

  function addBoxes(id, labels) {
    return labels.map((label) => {
      const box = element("input", { type: "checkbox", checked: "", onchange: update });
      byId(id).append(element("label", {}, box, " ", label));
      return box;
    });
  }

  function ticked(boxes) {
    return [...boxes.keys()].filter((place) => boxes[place].checked);
  }

  // A list's scores beside its rivals, which are all the ticked lists, with itself among them.
  function standing(list, rivals, indices) {
    const row = { list: data.lists[list], ranking_score: 0, normalised_score: 0 };
    for (const index of indices) {
      const own = data.scores[list][index];
      const scores = rivals.map((rival) => data.scores[rival][index]);
      // Python gave tied lists the very same score, so an exact comparison finds the ties.
      const better = scores.filter((score) => score > own);
      const best = Math.max(...scores);
      row.ranking_score += 1 + better.length;
      row.normalised_score += own / (best || 1);
      row[data.indices[index].column] = own;
    }
    return row;
  }

  function inColumns(rows, columns) {
    return rows.map((row) => columns.map((column) => row[column]));
  }

  function pairsText(lists, indexColumns) {
    const names = new Set(lists.map((list) => data.lists[list]));
    const columns = [...PAIR_NAME_COLUMNS, ...indexColumns];
    const places = columns.map((column) => data.pairs.columns.indexOf(column));
    const listPlace = data.pairs.columns.indexOf("list");
    const pairs = data.pairs.data.filter((pair) => names.has(pair[listPlace]));
    return tsv([columns, ...inColumns(pairs, places)]);
  }

  function downloadButton(name, makeText) {
    const onclick = () => saveFile(name, makeText());
    return element("button", { onclick }, `Download ${name}`);
  }

  // figure_tools.js acts on it.
  function figureButton(format) {
    return element("button", { "data-save-figure": format }, format.toUpperCase());
  }

  function tools(...buttons) {
    return element("div", { class: "page-tools" }, buttons);
  }

  function numberCell(value) {
    return element("span", { "data-number": value }, short(value));
  }

  function barChart({ column, title, meaning }, standings) {
    const sign = column === "ranking_score" ? 1 : -1; // the best comes first
    const rows = inColumns(standings, ["list", column]);
    rows.sort((a, b) => sign * (a[1] - b[1]));
    const longest = Math.max(...rows.map(([, value]) => value)) || 1;
    const shown = rows.map(([name, value]) => {
      const bar = element("div", { class: "bar", style: `width:${(100 * value) / longest}%` });
      return [name, bar, numberCell(value)];
    });
    return element("figure", { id: column, "data-file": column },
      element("h3", {}, title),
      element("p", { class: "meanings" }, meaning),
      table(["list", "", "#score"], shown, "bars"),
      element("div", { hidden: "" }, barDrawing(title, rows)),
      tools(
        downloadButton(`${column}.tsv`, () => tsv([["list", column], ...rows])),
        figureButton("svg"),
        figureButton("png")));
  }

  function totalsTable(standings, scoreColumns) {
    const header = ["list", ...scoreColumns.map((column) => `#${column.replace("_", " ")}`)];
    const rows = standings.map((row) => {
      const scores = scoreColumns.map((column) => numberCell(row[column]));
      return [row.list, ...scores];
    });
    return element("div", { class: "scroll", id: "totals" }, table(header, rows));
  }

  function showScores(lists, indices) {
    const standings = lists.map((list) => standing(list, lists, indices));
    standings.sort((a, b) => a.ranking_score - b.ranking_score); // equals keep the order given
    const chosen = indices.map((index) => data.indices[index]);
    const indexColumns = chosen.map((index) => index.column);
    const scoreColumns = [...data.overall.map((score) => score.column), ...indexColumns];
    const columns = ["list", ...scoreColumns];

    byId("overall").replaceChildren(
      element("div", { class: "columns" }, data.overall.map((score) => barChart(score, standings))),
      totalsTable(standings, scoreColumns),
      tools(
        downloadButton("lists.tsv", () => tsv([columns, ...inColumns(standings, columns)])),
        downloadButton("pairs.tsv", () => pairsText(lists, indexColumns))));
    byId("each").replaceChildren(...chosen.map((index) => barChart(index, standings)));
  }

  function update() {
    const lists = ticked(listBoxes);
    const indices = ticked(indexBoxes);
    const lacking = [];
    if (lists.length === 0) lacking.push("one list");
    if (indices.length === 0) lacking.push("one index");

    const canScore = lacking.length === 0;
    const advice = `Tick at least ${lacking.join(" and ")} to see scores.`;
    byId("nothing-ticked").textContent = canScore ? "" : advice;
    byId("list-scores").hidden = !canScore;
    if (canScore) showScores(lists, indices);
  }

  update();
  document.body.dataset.ready = "true";
});
