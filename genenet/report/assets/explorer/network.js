// The page's data, with what the map and the panel look up in it. Genes and edges are numbers.
const LONE_COLOUR = "#b8bec6";
const WASH_OPACITY = "1c"; // appended to a colour
const DISC_STEPS = 40;
const FEW_EDGELESS = 3; // so few need no label of their own

function prepareNetwork(data) {
  data.everyone = data.genes.map((_, gene) => gene);
  data.geneNamed = new Map(data.genes.map((name, gene) => [name, gene]));
  data.isListed = new Set(data.listed);

  // Edges are numbered strongest first, so each gene's are in that order too.
  data.edgesOf = data.genes.map(() => []);
  data.source.forEach((gene, edge) => {
    data.edgesOf[gene].push(edge);
    data.edgesOf[data.target[edge]].push(edge);
  });
  data.otherEnd = (edge, gene) => data.source[edge] + data.target[edge] - gene;
  data.edgesAmong = (genes) => {
    const inside = new Set(genes);
    const startsHere = (gene) => (edge) => data.source[edge] === gene && inside.has(data.target[edge]);
    return genes.flatMap((gene) => data.edgesOf[gene].filter(startsHere(gene))).sort((a, b) => a - b);
  };

  data.groups = { community: groupsAt(data, "community"), module: groupsAt(data, "module") };
  data.groupOf = (level, gene) => data.groups[level][data[level][gene]];
  data.levels = data.groups.module.length > data.groups.community.length ? ["community", "module"] : ["community"];
  data.standsAlone = (gene) => data.groupOf("community", gene).genes.length < 2;

  const edgeless = data.everyone.filter((gene) => !data.edgesOf[gene].length && data.standsAlone(gene));
  data.edgeless = edgeless.length > FEW_EDGELESS ? discOf(data, edgeless) : null;

  const communityColour = (gene) =>
    data.standsAlone(gene) ? LONE_COLOUR : data.colours[data.community[gene] % data.colours.length];
  data.colourOf = (gene) => data.colouring?.ofGenes[gene] ?? communityColour(gene);
  data.washOf = (gene) => (data.colouring ? "#7c8794" : communityColour(gene)) + WASH_OPACITY;
  return data;
}

function groupsAt(data, level) {
  const names = data[level + "Names"];
  const members = names.map(() => []);
  data[level].forEach((number, gene) => members[number].push(gene));
  return members.map((genes, number) => ({ level, number, genes, name: names[number], ...discOf(data, genes) }));
}

const isRealGroup = (group) => group.genes.length > 1;

// A small circle round some genes. Each step moves less far toward the farthest of them.
function discOf(data, genes) {
  let x = data.x[genes[0]];
  let y = data.y[genes[0]];
  let radius = 0;
  for (let step = 1; genes.length > 1 && step <= DISC_STEPS; step++) {
    let farthest = genes[0];
    radius = 0;
    for (const gene of genes) {
      const distance = Math.hypot(data.x[gene] - x, data.y[gene] - y);
      if (distance > radius) [radius, farthest] = [distance, gene];
    }
    if (step < DISC_STEPS) {
      x += (data.x[farthest] - x) / (step + 1);
      y += (data.y[farthest] - y) / (step + 1);
    }
  }
  return { x, y, radius: radius + data.nodeSize };
}

// The genes that carry any of these terms. A term lists only those that no term below it has.
function genesOfTerms(data, terms) {
  const { ownGenes, children } = data.terms;
  const reached = new Set(terms);
  const genes = new Set();
  for (const term of reached) { // a Set's loop also visits what is added meanwhile
    for (const gene of rowOf(ownGenes, term)) genes.add(gene);
    for (const child of rowOf(children, term)) reached.add(child);
  }
  return [...genes].sort((a, b) => a - b);
}

const rowOf = ({ starts, items }, row) => items.slice(starts[row], starts[row + 1]);

// Every view has an address, such as #gene=BRCA1.
const address = (parts) => "#" + new URLSearchParams(parts);
const geneAddress = (data, gene) => address({ gene: data.genes[gene] });
const groupAddress = (group) => address({ [group.level]: group.number + 1 });
const termAddress = (data, term) => address({ term: data.terms.ids[term] });
const edgeAddress = (data, edge, from = data.source[edge]) =>
  address({ edge: data.genes[from], to: data.genes[data.otherEnd(edge, from)] });
