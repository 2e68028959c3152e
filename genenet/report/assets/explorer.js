// The panel beside the map: communities, modules, genes and edges, and the search.
pageData().then((data) => {
  data.everyone = data.genes.map((_, gene) => gene);
  data.edgesOf = data.genes.map(() => []);
  data.source.forEach((gene, edge) => {
    data.edgesOf[gene].push(edge);
    data.edgesOf[data.target[edge]].push(edge);
  });
  data.groups = {};
  for (const level of ["community", "module"]) {
    const members = data[level + "Names"].map(() => []);
    data[level].forEach((number, gene) => members[number].push(gene));
    data.groups[level] = members.map((genes) => discOf(data, genes));
  }
  data.nested = data.groups.module.length > data.groups.community.length;
  const alone = (gene) => data.groups.community[data.community[gene]].genes.length < 2;
  const loners = data.everyone.filter((gene) => !data.edgesOf[gene].length && alone(gene));
  data.loners = loners.length > 3 ? discOf(data, loners) : null;
  data.themeColourOf = (gene) => alone(gene) ? "#b8bec6" : data.colours[data.community[gene] % data.colours.length];
  data.colourOf = (gene) => data.colouring?.ofGenes[gene] ?? data.themeColourOf(gene);
  data.washOf = (gene) => (data.colouring ? "#7c8794" : data.themeColourOf(gene)) + "1c";
  if (data.colouring) showLegend(data.colouring);

  const views = { gene: showGene, edge: showEdge, community: showCommunity, module: showModule };
  const open = (kind, number) => views[kind](number);
  const map = (window.geneMap = new GeneMap(byId("map"), data, open));
  const link = (text, kind, number) => element("button", { class: "link", "data-kind": kind, onclick: () => open(kind, number) }, text);
  const dot = (gene) => element("span", { class: "dot", style: `background:${data.colourOf(gene)}` });
  const groupDot = (gene) => !data.colouring && dot(gene); // a column's colours say nothing of a group
  const quiet = (...text) => element("p", { class: "quiet" }, text);
  const { words } = data, capital = (word) => word[0].toUpperCase() + word.slice(1);
  const heading = (...text) => element("h3", {}, text);
  const geneLink = (gene) => link(data.genes[gene], "gene", gene);
  const groupLink = (level, number) => link(data[level + "Names"][number], level, number);
  const geneList = (genes) => element("div", { class: `genes ${words.node}s` }, genes.slice(0, 3000).map(geneLink),
    genes.length > 3000 && `and ${count(genes.length - 3000)} more`);
  const hasStability = (level) => data.stability?.level === level;
  const stabilityNote = (value) => Number.isFinite(value) &&
    element("p", { class: "stability" }, `Stability ${value.toFixed(2)} of 1, over ${data.stability.seeds} seeds`);
  const groupStability = (level, number) => hasStability(level) && stabilityNote(data.stability.ofGroups[number]);
  const otherEnd = (edge, gene) => data.source[edge] + data.target[edge] - gene;

  function groupTable(level, numbers) {
    const columns = [words[level] ?? level, `#${words.node}s`];
    if (hasStability(level)) columns.push("#stability");
    const rows = numbers.slice(0, 1000).map((number) => {
      const genes = data.groups[level][number].genes;
      const row = [element("div", { class: "named" }, groupDot(genes[0]), groupLink(level, number)), count(genes.length)];
      if (hasStability(level)) row.push(data.stability.ofGroups[number].toFixed(2));
      return row;
    });
    return table(columns, rows);
  }

  function showLegend({ column, isScale, labels, colours, missing }) {
    const entry = (label, colour) => element("div", {}, element("span", { class: "dot", style: `background:${colour}` }), label);
    const scale = () => element("div", {},
      element("div", { class: "scale", style: `background:linear-gradient(to right,${colours})` }),
      element("div", { class: "ticks" }, labels.filter((_, at) => at % 2 === 0).map((label) => element("span", {}, label))));
    const entries = isScale ? scale() : labels.map((label, at) => entry(label, colours[at]));
    byId("legend").append(element("div", {}, element("strong", {}, column), entries, missing && entry("no value", missing)));
    byId("legend").hidden = false;
  }

  function show(focus, edge, ...parts) {
    Object.assign(map, { focus, edge });
    byId("panel").replaceChildren(element("div", {}, parts));
    byId("panel").scrollTop = 0;
  }

  function trail(gene, levels) {
    const home = element("button", { class: "link", onclick: showAll }, "All");
    return quiet(home, levels.filter((level) => data.groups[level][data[level][gene]].genes.length > 1).map((level) => [" › ", groupLink(level, data[level][gene])]));
  }

  function showAll() {
    const groups = data.groups.community.flatMap((disc, number) => (disc.genes.length > 1 ? [number] : []));
    const single = data.everyone.filter(alone);
    show(null, -1, groupTable("community", groups),
      single.length > 0 && element("details", {}, element("summary", {}, `${capital(words.node)}s that stand alone: ${count(single.length)}`), geneList(single)),
      data.allEdges > data.source.length && quiet(`The strongest ${count(data.source.length)} of ${count(data.allEdges)} edges are on this page.`));
    if (data.drawing) map.fitFrame(data.drawing.frame);
    else map.fit(discOf(data, data.everyone));
  }

  function showCommunity(number) {
    const disc = data.groups.community[number];
    const modules = [...new Set(disc.genes.map((gene) => data.module[gene]))]
      .filter((module) => data.groups.module[module].genes.length > 1).sort((a, b) => a - b);
    show(null, -1, trail(disc.genes[0], []), heading(groupDot(disc.genes[0]), data.communityNames[number]),
      quiet(`${data.genesBehind ? "A theme" : `Community ${number + 1}`}: ${count(disc.genes.length)} ${words.node}s`),
      groupStability("community", number),
      modules.length > 0 && data.groups.module[modules[0]].genes.length < disc.genes.length && [groupTable("module", modules), heading(`${capital(words.node)}s`)],
      data.genesBehind && [heading(`The ${count(data.genesBehind[number].length)} genes behind it`),
        quiet("Those in most of its sets come first."), element("p", {}, data.genesBehind[number].join(", ")), heading("Sets")],
      geneList(disc.genes));
    map.fit(disc);
  }

  function showModule(number) {
    const disc = data.groups.module[number];
    const edges = disc.genes.flatMap((gene) => data.edgesOf[gene].filter((edge) => data.source[edge] === gene && data.module[data.target[edge]] === number));
    show(null, -1, trail(disc.genes[0], ["community"]), heading(groupDot(disc.genes[0]), data.moduleNames[number]),
      quiet(`Module ${number + 1}: ${count(disc.genes.length)} ${words.node}s`), groupStability("module", number), geneList(disc.genes),
      edgeTable(edges.sort((a, b) => a - b), "edge", (edge) => `${data.genes[data.source[edge]]} – ${data.genes[data.target[edge]]}`));
    map.fit(disc, 1.5);
  }

  function edgeTable(edges, first, name) {
    const rows = edges.slice(0, 300).map((edge) => [name(edge), link(short(data.weight[edge]), "edge", edge),
      ...(data.in_reference ? [data.in_reference[edge] ? "✓" : ""] : [])]);
    return [table([first, "#" + data.scorer, ...(data.in_reference ? ["#in reference"] : [])], rows),
      quiet(edges.length > 300 ? `The strongest 300 of ${count(edges.length)}. ` : "", "Click a score to see why the edge is there.")];
  }

  function star(gene) {
    const edges = data.edgesOf[gene].slice(0, 20), strongest = data.weight[edges[0]];
    const spokes = edges.map((edge, at) => {
      const angle = 2 * Math.PI * (at + 0.5) / edges.length, other = otherEnd(edge, gene);
      const x = 88 * Math.sin(angle), y = -100 * Math.cos(angle), visit = () => open("gene", other);
      return [
        element("line", { x1: 0, y1: 0, x2: x, y2: y, "stroke-width": 1.5 + 4 * data.weight[edge] / strongest,
          stroke: data.in_reference?.[edge] ? "#5b6673" : "#ccd2d9", onclick: () => open("edge", edge) }),
        element("circle", { cx: x, cy: y, r: 6, fill: data.colourOf(other), onclick: visit }),
        element("text", { x: x + Math.sign(x) * 9, y: y * 1.08 + 3, "text-anchor": x < 0 ? "end" : "start", onclick: visit }, data.genes[other].slice(0, 12)),
      ];
    });
    return element("svg", { class: "star", viewBox: "-170 -120 340 240" }, spokes,
      element("circle", { r: 10, fill: data.colourOf(gene), stroke: "#1c2530", "stroke-width": 2 }));
  }

  function showGene(gene) {
    const edges = data.edgesOf[gene];
    show(gene, -1, trail(gene, data.nested ? ["community", "module"] : ["community"]), heading(dot(gene), data.genes[gene]),
      data.colouring && element("p", {}, `${data.colouring.column}: ${data.colouring.values[gene]}`),
      stabilityNote(data.stability?.ofGenes[gene]),
      quiet(data.description?.[gene] ?? ""), data.synonyms?.[gene] ? quiet("Also called ", data.synonyms[gene].replaceAll("|", ", ")) : null,
      edges.length ? [star(gene), edgeTable(edges, "neighbour", (edge) => [dot(otherEnd(edge, gene)), geneLink(otherEnd(edge, gene))])] : "It has no edges.");
    map.fit({ x: data.x[gene], y: data.y[gene], radius: data.nodeSize * 14 });
  }

  function sharedTerms(edge) {
    if (data.topTerms) return element("p", {}, "Shared terms: ", data.topTerms[edge]);
    if (!data.shared) return null;
    const terms = data.edgeTerms.slice(edge * data.shownTerms, (edge + 1) * data.shownTerms).slice(0, data.shared[edge]);
    const rows = terms.map((term) => [
      [data.termNames[term], data.termIds[term] !== data.termNames[term] && [" ", element("span", { class: "quiet" }, data.termIds[term])]],
      count(data.termSizes[term]),
    ]);
    return [element("p", {}, `They share ${count(data.shared[edge])} ${words.carried}${data.shared[edge] === 1 ? "" : "s"}.`),
      table([data.shared[edge] > terms.length ? "the most telling" : words.carried, `#${words.node}s`], rows)];
  }

  function showEdge(edge) {
    const [a, b] = [data.source[edge], data.target[edge]];
    const vector = Object.entries(data.vector).filter(([, scores]) => edge < scores.length);
    show(map.focus, edge, trail(a, []), heading(geneLink(a), " – ", geneLink(b)),
      element("p", {}, `${data.scorer}: ${data.weight[edge]}`),
      data.in_reference && element("p", {}, data.in_reference[edge] ? "✓ The reference has this pair." : "The reference does not have this pair."),
      data.in_training?.[edge] ? quiet("Both genes were seen in training.") : null, sharedTerms(edge),
      vector.length > 0 && table(["source", "#score"], vector.map(([name, scores]) => [name, scores[edge] === null ? "missing" : short(scores[edge])])));
    map.draw();
  }

  const lower = data.genes.map((name) => name.toLowerCase());
  function search() {
    const typed = byId("search").value.trim(), text = typed.toLowerCase();
    if (!text) return showAll();
    const exact = data.genes.includes(typed) ? data.genes.indexOf(typed) : lower.indexOf(text);
    if (exact >= 0) return showGene(exact);
    const called = data.everyone.filter((gene) => data.synonyms?.[gene].toLowerCase().split("|").includes(text));
    if (called.length === 1) return showGene(called[0]);
    const known = (gene) => [data.synonyms?.[gene], data.description?.[gene]].some((other) => other?.toLowerCase().includes(text));
    const genes = [...new Set([...data.everyone.filter((gene) => lower[gene].includes(text)), ...data.everyone.filter(known)])];
    const groups = (data.nested ? ["community", "module"] : ["community"]).map((level) => [level, data.groups[level].flatMap((disc, number) =>
      (disc.genes.length > 1 && data[level + "Names"][number].toLowerCase().includes(text) ? [number] : []))]).filter(([, found]) => found.length);
    show(null, -1, genes.length + groups.length ? [geneList(genes.slice(0, 100)), groups.map(([level, found]) => groupTable(level, found.slice(0, 50)))] : quiet("Nothing matches."));
  }

  byId("search").addEventListener("input", search);
  byId("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter") search();
  });
  byId("home").addEventListener("click", showAll);
  byId("zoom-in").addEventListener("click", () => map.zoom(1.7));
  byId("zoom-out").addEventListener("click", () => map.zoom(1 / 1.7));
  showAll();
  document.body.dataset.ready = "true";
});
