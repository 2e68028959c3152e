// Finding genes, terms and groups by any of their names, with the best matches first.
const [EXACT, EXACT_ALIAS, STARTS, CONTAINS, ALL_WORDS, SAME_STEM] = [1, 2, 3, 4, 5, 6];
// So that "apoptosis" finds "apoptotic process", long words may differ in their last letters.
const LONG_WORD = 8;
const ENDING = 3;

// UniProtKB:P38398 and the isoform P38398-2 are the gene P38398.
const UNIPROT_DECORATION = /^(?:UniProt(?:KB)?:)?([A-Z]\d[A-Z\d]{3}\d(?:[A-Z\d]{3}\d)?)(?:-\d+)?$/i;

// PD-1, pd1 and "PD 1" are one name.
const squeezed = (text) => text.toLowerCase().replace(/[\s_-]+/g, "");

class Search {
  constructor(data) {
    this.data = data;
  }

  // Made at the first search, so that the page opens without waiting for it.
  get entries() {
    const { data } = this;
    const entry = (item, name, aliases, text = "") => ({
      item,
      name: squeezed(name),
      aliases: aliases.filter(Boolean).map(squeezed),
      text: `${name} ${text}`.toLowerCase(),
    });
    const otherNames = (gene) => [data.accession, data.synonyms].flatMap((column) => column?.[gene].split("|") ?? []);
    return (this.madeEntries ??= {
      genes: data.genes.map((name, gene) => entry(gene, name, otherNames(gene), data.description?.[gene])),
      terms: (data.terms?.names ?? []).map((name, term) => entry(term, name, [data.terms.ids[term]])),
      groups: data.levels.flatMap((level) => data.groups[level].filter(isRealGroup)).map((group) => entry(group, group.name, [])),
    });
  }

  // `genes`, `terms` and `groups` match in any way; `gene` or `term` is the one that the text names.
  find(text) {
    const { data, entries } = this;
    const query = parseQuery(data.geneNamed.has(text) ? text : text.replace(UNIPROT_DECORATION, "$1"));
    const genes = ranked(entries.genes, query, ({ quality }) => quality);
    // The term with the shortest name adds least to what was typed.
    const terms = ranked(entries.terms, query, ({ item, quality }) =>
      quality <= EXACT_ALIAS ? quality : SAME_STEM + data.terms.names[item].length);
    const groups = ranked(entries.groups, query, ({ quality }) => quality);
    const items = (matches) => matches.map((match) => match.item);
    return {
      gene: data.geneNamed.get(text) ?? onlyExact(genes),
      term: onlyExact(terms),
      genes: items(genes),
      terms: items(terms),
      groups: items(groups),
    };
  }

  // A pasted list, such as "BRCA1, BARD1 P04637"; null unless half of its words name genes.
  findList(text) {
    const names = text.split(/[\s,;]+/).filter(Boolean);
    if (names.length < 2) return null;
    this.byName ??= this.genesByName();
    const geneOf = (name) => this.data.geneNamed.get(name) ?? this.byName.get(squeezed(name.replace(UNIPROT_DECORATION, "$1"))) ?? -1;
    const missing = names.filter((name) => geneOf(name) < 0);
    const genes = [...new Set(names.map(geneOf))].filter((gene) => gene >= 0);
    return genes.length > 1 && missing.length <= names.length / 2 ? { genes, missing } : null;
  }

  // A symbol comes before an alias, and a name that fits several genes names none.
  genesByName() {
    const byName = new Map();
    for (const { item, aliases } of this.entries.genes) {
      for (const alias of new Set(aliases)) byName.set(alias, byName.has(alias) ? -1 : item);
    }
    const bySymbol = new Map();
    for (const { item, name } of this.entries.genes) bySymbol.set(name, bySymbol.has(name) ? -1 : item);
    return new Map([...byName, ...bySymbol]);
  }
}

function parseQuery(text) {
  const words = text.toLowerCase().split(/\s+/);
  const stems = words.map((word) => (word.length >= LONG_WORD && /^[a-z]+$/.test(word) ? word.slice(0, -ENDING) : word));
  return { name: squeezed(text) || text, phrase: words.join(" "), words, stems };
}

// 0 for no match.
function matchQuality({ name, aliases, text }, query) {
  if (name === query.name) return EXACT;
  if (aliases.includes(query.name)) return EXACT_ALIAS;
  if (name.startsWith(query.name)) return STARTS;
  if (text.includes(query.phrase) || aliases.some((alias) => alias.startsWith(query.name))) return CONTAINS;
  if (query.words.every((word) => text.includes(word))) return ALL_WORDS;
  return query.stems.every((stem) => text.includes(stem)) ? SAME_STEM : 0;
}

// The entries that match, in rising order of `rank`.
function ranked(entries, query, rank) {
  const matches = [];
  for (const entry of entries) {
    const quality = matchQuality(entry, query);
    if (quality) matches.push({ item: entry.item, quality });
  }
  return matches.sort((a, b) => rank(a) - rank(b));
}

function onlyExact([best, next]) {
  return best?.quality <= EXACT_ALIAS && next?.quality !== best.quality ? best.item : undefined;
}
