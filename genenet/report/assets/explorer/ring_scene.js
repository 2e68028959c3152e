// One gene with its neighbours gathered round it, wherever they lie on the whole map.
const MOST_IN_RING = 300;
const RING_SPACING = 15; // for each neighbour, in the scene's units
const SMALLEST_RING = 120;
const RING_DOT = 6;
const RING_FONT = 12;
const LETTER_WIDTH = 0.62 * RING_FONT;
const LONGEST_RING_LABEL = 32;
const UNCONFIRMED_GREY = "#c3cad2";

class RingScene {
  // `chosen` is an edge of the gene, to be marked.
  constructor(data, gene, chosen = null) {
    Object.assign(this, { data, gene, chosen });
    const strongest = data.edgesOf[gene].filter((edge, rank) => rank < MOST_IN_RING || edge === chosen);
    const moduleOf = (edge) => data.module[data.otherEnd(edge, gene)];
    const communityOf = (edge) => data.community[data.otherEnd(edge, gene)];
    this.spokes = strongest.sort((a, b) => communityOf(a) - communityOf(b) || moduleOf(a) - moduleOf(b) || a - b);
    this.neighbours = this.spokes.map((edge) => data.otherEnd(edge, gene));
    this.ringRadius = Math.max(SMALLEST_RING, this.spokes.length * RING_SPACING / (2 * Math.PI));
    const longest = Math.max(0, ...this.neighbours.map((one) => this.labelOf(one).length));
    this.box = boxAround({ x: 0, y: 0, radius: this.ringRadius + 2 * RING_DOT + longest * LETTER_WIDTH });
  }

  labelOf(gene) {
    const name = this.data.genes[gene];
    return name.length > LONGEST_RING_LABEL ? name.slice(0, LONGEST_RING_LABEL - 1) + "…" : name;
  }

  angleOf(place) {
    return 2 * Math.PI * place / this.neighbours.length;
  }

  lineOf(edge) {
    return [this.points.get(this.data.source[edge]), this.points.get(this.data.target[edge])];
  }

  paint(pen, camera) {
    const { data, gene, neighbours, ringRadius } = this;
    this.points = new Map([[gene, camera.screen(0, 0)]]);
    neighbours.forEach((one, place) => {
      const angle = this.angleOf(place);
      this.points.set(one, camera.screen(ringRadius * Math.cos(angle), ringRadius * Math.sin(angle)));
    });
    this.radius = RING_DOT * camera.scale;

    const between = data.edgesAmong(neighbours).slice(0, MOST_DRAWN_EDGES);
    strokeLines(pen, between.map((edge) => this.lineOf(edge)), EDGE_GREY + "22", 0.8);
    const largest = data.weight[data.edgesOf[gene][0]];
    for (const edge of this.spokes) {
      const colour = data.inReference?.[edge] ? EDGE_GREY : UNCONFIRMED_GREY;
      const width = Math.min(camera.scale, 1) * (0.8 + 2.5 * data.weight[edge] / largest);
      strokeLines(pen, [this.lineOf(edge)], colour, width);
    }
    if (this.chosen !== null) strokeLines(pen, [this.lineOf(this.chosen)], CHOSEN_COLOUR, 4);

    for (const [one, point] of this.points) {
      const radius = one === gene ? 2 * this.radius : this.radius;
      fillCircle(pen, point, radius, data.colourOf(one));
      strokeCircle(pen, point, radius, ...(data.isListed.has(one) ? [INK, 2.5] : [EDGE_GREY, 0.6]));
    }
    this.nameGenes(pen, Math.min(RING_FONT * camera.scale, 14));
  }

  // Labels point away from the centre, and those on the left are turned so that none is upside down.
  nameGenes(pen, size) {
    setFont(pen, size);
    this.neighbours.forEach((one, place) => {
      const angle = this.angleOf(place);
      const side = Math.cos(angle) < 0 ? -1 : 1;
      pen.save();
      pen.translate(...this.points.get(one));
      pen.rotate(side < 0 ? angle + Math.PI : angle);
      writeLines(pen, [this.labelOf(one)], [side * (this.radius + 4), 0], size, side < 0 ? "right" : "left");
      pen.restore();
    });
    const [x, y] = this.points.get(this.gene);
    setFont(pen, 15, 700);
    writeLines(pen, [this.labelOf(this.gene)], [x, y + 2 * this.radius + 12], 15);
  }

  find(point) {
    const { data } = this;
    for (const [gene, [x, y]] of this.points) {
      if (Math.hypot(x - point[0], y - point[1]) <= this.radius + 3) {
        return { address: geneAddress(data, gene), name: data.genes[gene] };
      }
    }
    const edge = nearestEdge(point, this.spokes, (one) => this.lineOf(one));
    return edge === undefined ? null : { address: edgeAddress(data, edge, this.gene), name: "" };
  }

  keys() {
    const { data } = this;
    const all = data.edgesOf[this.gene].length;
    return [
      { label: "an edge: thicker is stronger", line: UNCONFIRMED_GREY },
      data.inReference && { label: "in the reference", line: EDGE_GREY },
      all > MOST_IN_RING && { label: `only the strongest ${MOST_IN_RING} of ${count(all)} neighbours are drawn` },
    ].filter(Boolean);
  }
}
