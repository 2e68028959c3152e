// What each address shows: a `name` for its files, a `scene` for the map, and the panel's `parts`.
const ALL_ADDRESS = address({ view: "all" });
const FIRST_MATCHES = 12;

function sceneSwitch(place, onMap) {
  if (onMap) return link("Gather them in a ring", address(place), "scene");
  return link("Show them on the whole map", address({ ...place, on: "map" }), "scene");
}

class Views {
  constructor(data) {
    Object.assign(this, { data, parts: new PanelParts(data), finder: new Search(data) });
  }

  at(hash) {
    const { data } = this;
    const asked = Object.fromEntries(new URLSearchParams(hash.slice(1)));
    const gene = data.geneNamed.get(asked.gene ?? asked.edge);
    const edge = data.edgesOf[gene]?.find((one) => data.genes[data.otherEnd(one, gene)] === asked.to);
    const term = data.terms?.ids.indexOf(asked.term) ?? -1;
    const group = data.groups.community[asked.community - 1] ?? data.groups.module[asked.module - 1];
    if (asked.view) return this.all();
    if (asked.search) return this.search(asked.search, asked);
    if (edge !== undefined) return this.edge(edge, gene);
    if (asked.gene && gene !== undefined) return this.gene(gene, asked.on === "map");
    if (term >= 0) return this.term(term);
    if (asked.gene) return this.search(asked.gene); // a link that was typed by hand
    if (group) return group.level === "module" ? this.module(group) : this.community(group);
    const whole = this.all();
    return { ...whole, parts: [quiet("This link names something that is not in this network."), whole.parts] };
  }

  all() {
    const { data, parts } = this;
    const alone = data.everyone.filter(data.standsAlone);
    const folded = (title, genes, fileName) => genes.length > 0 &&
      element("details", {}, element("summary", {}, `${title}: ${count(genes.length)}`), parts.geneList(genes, fileName));
    const groups = data.groups.community.filter(isRealGroup);
    return {
      name: "map",
      scene: new WholeScene(data),
      parts: [
        folded("On your list", data.listed, "listed"),
        groups.length > 0 && parts.groupTable("community", groups),
        folded(`${capital(data.words.node)}s that stand alone`, alone, "alone"),
        this.edgesLeftOut(),
      ],
    };
  }

  edgesLeftOut() {
    const { allEdges, source } = this.data;
    return allEdges > source.length &&
      quiet(`This page holds the strongest ${count(source.length)} of the network's ${count(allEdges)} edges.`);
  }

  groupHeading(group, kind) {
    const { data, parts } = this;
    return [
      heading(parts.groupDot(group), group.name),
      quiet(`${kind}: ${counted(group.genes.length, data.words.node)}`),
      data.stability?.level === group.level && parts.stabilityNote(data.stability.ofGroups[group.number]),
    ];
  }

  community(group) {
    const { data, parts } = this;
    const name = `${data.words.community}_${group.number + 1}`;
    const modules = [...new Set(group.genes.map((gene) => data.groupOf("module", gene)))]
      .filter((module) => isRealGroup(module) && module.genes.length < group.genes.length)
      .sort((a, b) => a.number - b.number);
    const behind = data.genesBehind?.[group.number];
    return {
      name,
      scene: new WholeScene(data, { open: group }),
      parts: [
        parts.trail(),
        this.groupHeading(group, behind ? "A theme" : `Community ${group.number + 1}`),
        modules.length > 0 && [
          listActions(name, group.genes.map((gene) => data.genes[gene]), null, `all its ${data.words.node}s`),
          heading(counted(modules.length, "module")),
          parts.groupTable("module", modules),
          heading(`${capital(data.words.node)}s`),
        ],
        behind && [
          heading(`The ${count(behind.length)} genes behind it`),
          listActions(`${name}_genes`, behind, null, "Those in most of its sets come first"),
          element("p", { class: "genes" }, behind.join(" ")),
          heading("Sets"),
        ],
        parts.geneList(group.genes, name),
      ],
    };
  }

  module(group) {
    const { data, parts } = this;
    const name = `module_${group.number + 1}`;
    return {
      name,
      scene: new WholeScene(data, { open: group }),
      parts: [
        parts.trail(group.genes[0], ["community"]),
        this.groupHeading(group, `Module ${group.number + 1}`),
        parts.geneList(group.genes, name),
        parts.edgeTable(data.edgesAmong(group.genes), `${name}_edges`),
      ],
    };
  }

  gene(gene, onMap = false) {
    const { data, parts } = this;
    const name = data.genes[gene];
    const edges = data.edgesOf[gene];
    const neighbours = edges.map((edge) => data.otherEnd(edge, gene));
    const where = data.allEdges > data.source.length ? " on this page" : "";
    const otherNames = [data.accession?.[gene], data.synonyms?.[gene]].filter(Boolean).join("|").replaceAll("|", ", ");
    return {
      name,
      scene: onMap || !edges.length ? new WholeScene(data, { hits: [gene, ...neighbours] }) : new RingScene(data, { centre: gene }),
      parts: [
        parts.trail(gene, data.levels),
        heading(parts.dot(gene), name),
        data.listed.length > 0 && element("p", {}, data.isListed.has(gene) ? "On your list." : "Added as a partner of your list."),
        data.colouring && element("p", {}, `${data.colouring.column}: ${data.colouring.values[gene]}`),
        parts.stabilityNote(data.stability?.ofGenes[gene]),
        quiet(data.description?.[gene] ?? ""),
        otherNames && quiet("Also called ", otherNames),
        edges.length
          ? [element("p", {}, `${counted(edges.length, "neighbour")}${where}. `, sceneSwitch({ gene: name }, onMap)), parts.edgeTable(edges, `${name}_neighbours`, gene)]
          : element("p", {}, `It has no edges${where}.`),
        this.edgesLeftOut(),
      ],
    };
  }

  edge(edge, from) {
    const { data, parts } = this;
    const to = data.otherEnd(edge, from);
    const sources = Object.entries(data.vector).filter(([, scores]) => edge < scores.length);
    const sourceRows = sources.map(([name, scores]) => [name, scores[edge] === null ? "missing" : short(scores[edge])]);
    return {
      name: `${data.genes[from]}_${data.genes[to]}`,
      scene: new RingScene(data, { centre: from, chosen: edge }),
      parts: [
        parts.trail(from, data.levels),
        heading(parts.geneLink(from), " – ", parts.geneLink(to)),
        element("p", {}, `${data.scorer}: ${data.weight[edge]}`),
        data.inReference && element("p", {}, this.referenceSays(edge)),
        data.inTraining?.[edge] === 1 && quiet("Both genes were seen in training."),
        this.sharedTerms(edge),
        sources.length > 0 && table(["source", "#score"], sourceRows),
      ],
    };
  }

  referenceSays(edge) {
    const { data, parts } = this;
    const absent = parts.uncheckable(edge).map((gene) => data.genes[gene]);
    if (data.inReference[edge]) return "✓ The reference has this pair.";
    if (absent.length) return `This pair cannot be checked: the reference lacks ${absent.join(" and ")}.`;
    if (data.geneInReference) return "The reference has both genes, but does not have this pair. It may be untested.";
    return "This pair is not among the reference's. It may lack one of the genes.";
  }

  sharedTerms(edge) {
    const { data, parts } = this;
    if (data.topTerms) return element("p", {}, "Shared terms: ", data.topTerms[edge]);
    if (!data.shared) return null;
    const start = edge * data.shownTerms;
    const terms = data.edgeTerms.slice(start, start + data.shownTerms).filter((term) => term >= 0);
    return [
      element("p", {}, `They share ${counted(data.shared[edge], data.words.carried)}.`),
      parts.termTable(terms, data.shared[edge] > terms.length ? "the most telling" : data.words.carried),
    ];
  }

  term(term) {
    const { data, parts } = this;
    const { ids, names, sizes, tooLarge } = data.terms;
    const genes = genesOfTerms(data, [term]);
    const here = genes.length < sizes[term] ? `, ${count(genes.length)} of them in this network` : "";
    const hasList = sizes[term] < (tooLarge ?? Infinity);
    return {
      name: ids[term],
      scene: new WholeScene(data, { hits: hasList ? genes : null }),
      parts: [
        parts.trail(),
        heading(names[term]),
        quiet(`${ids[term]}: ${counted(sizes[term], data.words.node)}${hasList ? here : ", too many for this page to list"}`),
        hasList && parts.geneList(genes, ids[term]),
      ],
    };
  }

  // Text that names one gene or term opens it, unless `every` match is asked for.
  search(text, { every, on } = {}) {
    const found = this.finder.find(text);
    const matches = found.genes.length + found.terms.length + found.groups.length;
    const named = found.gene !== undefined ? this.gene(found.gene) : found.term !== undefined && this.term(found.term);
    if (named && !every) {
      const others = link(`See all ${count(matches)} matches`, address({ search: text, every: 1 }), "search");
      return { ...named, parts: [matches > 1 && quiet(others), named.parts] };
    }
    const list = this.finder.findList(text);
    return list ? this.pastedList(list, text, on === "map") : this.matches(found);
  }

  pastedList({ genes, missing }, text, onMap) {
    const { data, parts } = this;
    const edges = data.edgesAmong(genes);
    return {
      name: "found",
      scene: onMap || genes.length > MOST_IN_RING ? new WholeScene(data, { hits: genes }) : new RingScene(data, { genes }),
      parts: [
        heading(`${counted(genes.length, data.words.node)} found`),
        genes.length <= MOST_IN_RING && element("p", {}, sceneSwitch({ search: text }, onMap)),
        missing.length > 0 && element("p", {}, `Not found, or ambiguous: ${missing.join(", ")}`),
        parts.geneList(genes, "found"),
        edges.length > 0 && parts.edgeTable(edges, "found_edges"),
      ],
    };
  }

  matches({ genes, terms, groups }) {
    const { data, parts } = this;
    const { node, carried } = data.words;
    const carriers = terms.length ? genesOfTerms(data, terms) : [];
    const unlisted = terms.filter((term) => data.terms.sizes[term] >= (data.terms.tooLarge ?? Infinity)).length;
    const hits = [...new Set([...genes, ...carriers, ...groups.flatMap((group) => group.genes)])];
    const groupsAt = (level) => groups.filter((group) => group.level === level);
    return {
      name: "found",
      scene: new WholeScene(data, { hits: hits.length ? hits : null }),
      parts: [
        genes.length + terms.length + groups.length === 0 && quiet("Nothing matches. The page knows the names and ids that the input files had."),
        genes.length > 0 && [
          heading(`${counted(genes.length, node)} by name`),
          parts.geneList(genes, "found"),
          // One synonym may belong to several genes, which their descriptions tell apart.
          genes.slice(0, FIRST_MATCHES).map((gene) =>
            data.description?.[gene] && node === "gene" && quiet(`${data.genes[gene]}: ${data.description[gene]}`)),
        ],
        terms.length > 0 && [
          heading(counted(terms.length, carried)),
          inPart(terms, FIRST_MATCHES, (shown) => parts.termTable(shown, carried)),
          heading(`${counted(carriers.length, node)} with ${terms.length > 1 ? "any of them" : "it"}`),
          unlisted > 0 && quiet(`That leaves out ${counted(unlisted, carried)}, too large for this page to list.`),
          parts.geneList(carriers, `found_by_${carried}`),
        ],
        data.levels.map((level) => groupsAt(level).length > 0 && parts.groupTable(level, groupsAt(level))),
        !data.terms && quiet("This page holds no terms, so only names are searched."),
      ],
    };
  }
}
