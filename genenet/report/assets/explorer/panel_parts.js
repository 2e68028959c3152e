// The links, lists and tables that the panel's views are made of.
const FIRST_GENES = 600;
const FIRST_ROWS = 100;

const quiet = (...text) => element("p", { class: "quiet" }, text);
const heading = (...text) => element("h3", {}, text);
const capital = (word) => word[0].toUpperCase() + word.slice(1);
// A link that cannot be dragged lets a drag select its text.
const link = (text, href, kind) => element("a", { href, "data-kind": kind, draggable: "false" }, text);

// `draw` gets the first so many items, until the user asks for all of them.
function inPart(items, most, draw) {
  const holder = element("div", { tabindex: -1 }, draw(items.slice(0, most)));
  const showAll = () => {
    holder.replaceChildren(draw(items));
    holder.focus({ preventScroll: true });
  };
  const button = element("button", { class: "link", onclick: showAll }, `Show all ${count(items.length)}`);
  if (items.length > most) holder.append(quiet(`These are the first ${count(most)}. `, button));
  return holder;
}

class PanelParts {
  constructor(data) {
    this.data = data;
  }

  dot(gene) {
    return element("span", { class: "dot", style: `background:${this.data.colourOf(gene)}` });
  }

  // A column's colours say nothing of a group.
  groupDot(group) {
    return !this.data.colouring && this.dot(group.genes[0]);
  }

  geneLink(gene) {
    const made = link(this.data.genes[gene], geneAddress(this.data, gene), "gene");
    if (this.data.isListed.has(gene)) Object.assign(made, { className: "listed", title: "On your list" });
    return made;
  }

  groupLink(group) {
    return link(group.name, groupAddress(group), group.level);
  }

  termLink(term) {
    const { ids, names } = this.data.terms;
    const id = ids[term] !== names[term] && [" ", element("span", { class: "quiet" }, ids[term])];
    return [link(names[term], termAddress(this.data, term), "term"), id];
  }

  // "All › community › module", down to the given levels of a gene.
  trail(gene, levels = []) {
    const groups = levels.map((level) => this.data.groupOf(level, gene)).filter(isRealGroup);
    return quiet(link("All", ALL_ADDRESS, "all"), groups.map((group) => [" › ", this.groupLink(group)]));
  }

  // The user's own genes come first.
  geneList(genes, fileName) {
    const { data } = this;
    const own = genes.filter((gene) => data.isListed.has(gene));
    const ordered = [...own, ...genes.filter((gene) => !data.isListed.has(gene))];
    const draw = (shown) => element("p", { class: `genes ${data.words.node}s` }, shown.map((gene) => [this.geneLink(gene), " "]));
    const names = ordered.map((gene) => data.genes[gene]);
    const note = own.length > 0 && `${count(own.length)} of your list, in bold`;
    return [listActions(fileName, names, null, note), inPart(ordered, FIRST_GENES, draw)];
  }

  groupTable(level, groups) {
    const { data } = this;
    const extras = [];
    if (data.listed.length) {
      extras.push(["#yours", (group) => count(group.genes.filter((gene) => data.isListed.has(gene)).length)]);
    }
    if (data.stability?.level === level) {
      extras.push(["#stability", (group) => data.stability.ofGroups[group.number].toFixed(2)]);
    }
    const header = [data.words[level] ?? level, `#${data.words.node}s`, ...extras.map(([name]) => name)];
    const row = (group) => [
      element("div", { class: "named" }, this.groupDot(group), this.groupLink(group)),
      count(group.genes.length),
      ...extras.map(([, cell]) => cell(group)),
    ];
    const members = (group) => group.genes.map((gene) => [group.number + 1, group.name, data.genes[gene]]);
    const rows = () => [[level, "name", data.words.node], ...groups.flatMap(members)];
    return [
      listActions(`${level}_members`, groups.map((group) => group.name), rows, `Download has their ${data.words.node}s`),
      inPart(groups, FIRST_GENES, (shown) => table(header, shown.map(row))),
    ];
  }

  termTable(terms, title) {
    const { sizes } = this.data.terms;
    const row = (term) => [this.termLink(term), count(sizes[term])];
    return table([title, `#${this.data.words.node}s`], terms.map(row));
  }

  // "yes", "no" or, if the reference lacks one of the genes, "unknown".
  verdict(edge) {
    const { data } = this;
    if (data.inReference[edge]) return "yes";
    return this.uncheckable(edge).length ? "unknown" : "no";
  }

  uncheckable(edge) {
    const { data } = this;
    return [data.source[edge], data.target[edge]].filter((gene) => data.geneInReference?.[gene] === 0);
  }

  // The edges of one gene, or any edges.
  edgeTable(edges, fileName, gene = null) {
    const { data } = this;
    const ends = (edge) => (gene === null ? [data.source[edge], data.target[edge]] : [gene, data.otherEnd(edge, gene)]);
    const names = (edge) => ends(edge).map((end) => data.genes[end]);
    const verdict = (edge) => (data.inReference ? [this.verdict(edge)] : []);
    const verdictHeader = data.inReference ? ["in reference"] : [];
    const row = (edge) => {
      const [from, to] = ends(edge);
      const name = gene === null ? [this.geneLink(from), " – ", this.geneLink(to)] : [this.dot(to), this.geneLink(to)];
      return [name, link(short(data.weight[edge]), edgeAddress(data, edge, from), "edge"), ...verdict(edge)];
    };
    const header = [gene === null ? "edge" : "neighbour", "#" + data.scorer, ...verdictHeader];
    const rows = () => [
      ["source", "target", "weight", ...verdictHeader],
      ...edges.map((edge) => [...names(edge), data.weight[edge], ...verdict(edge)]),
    ];
    const copied = edges.map((edge) => (gene === null ? names(edge).join(" ") : names(edge)[1]));
    return [
      listActions(fileName, copied, rows, "Click a score to see why"),
      inPart(edges, FIRST_ROWS, (shown) => table(header, shown.map(row))),
    ];
  }

  stabilityNote(value) {
    if (!Number.isFinite(value)) return null;
    return element("p", { class: "stability" }, `Stability ${value.toFixed(2)} of 1, over ${this.data.stability.seeds} seeds`);
  }
}

// Copy gives the names, one to a line. Download gives the same or, with `rows`, that table.
function listActions(fileName, names, rows, note = "") {
  const status = element("span", { role: "status" }, note);
  const lines = () => names.map((name) => inert(name) + "\n").join("");
  const copy = () => copyText(lines(), count(names.length), status);
  const download = () => (rows ? saveFile(`${fileName}.tsv`, tsv(rows())) : saveFile(`${fileName}.txt`, lines()));
  return element("p", { class: "actions quiet" },
    element("button", { onclick: copy }, "Copy"), element("button", { onclick: download }, "Download"), status);
}
