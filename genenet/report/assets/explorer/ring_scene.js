// Genes gathered in a ring, wherever they lie on the whole map: one gene's neighbours, or a list.
const MOST_IN_RING = 300;
const RING_SPACING = 15; // for each neighbour, in the scene's units
const SMALLEST_RING = 120;
const RING_DOT = 6;
const RING_FONT = 12;
const LETTER_WIDTH = 0.62 * RING_FONT;
const LONGEST_RING_LABEL = 32;
const UNCONFIRMED_GREY = "#c3cad2";

class RingScene {
  // Give a `centre`, with any `chosen` edge of it to be marked, or else the `genes`.
  constructor(data, { centre = null, chosen = null, genes = [] }) {
    Object.assign(this, { data, centre, chosen });
    const own = centre === null ? [] : data.edgesOf[centre].filter((edge, rank) => rank < MOST_IN_RING || edge === chosen);
    const byGroup = (a, b) => data.community[a] - data.community[b] || data.module[a] - data.module[b];
    this.ring = [...genes, ...own.map((edge) => data.otherEnd(edge, centre))].sort(byGroup);
    const between = data.edgesAmong(this.ring).slice(0, MOST_DRAWN_EDGES);
    [this.edges, this.faintEdges] = centre === null ? [between, []] : [own, between];
    this.ringRadius = Math.max(SMALLEST_RING, this.ring.length * RING_SPACING / (2 * Math.PI));
    const longest = Math.max(0, ...this.ring.map((one) => this.labelOf(one).length));
    this.box = boxAround({ x: 0, y: 0, radius: this.ringRadius + 2 * RING_DOT + longest * LETTER_WIDTH });
  }

  labelOf(gene) {
    const name = this.data.genes[gene];
    return name.length > LONGEST_RING_LABEL ? name.slice(0, LONGEST_RING_LABEL - 1) + "…" : name;
  }

  angleOf(place) {
    return 2 * Math.PI * place / this.ring.length;
  }

  lineOf(edge) {
    return [this.points.get(this.data.source[edge]), this.points.get(this.data.target[edge])];
  }

  paint(pen, camera) {
    const { data, centre, ringRadius } = this;
    this.points = new Map(centre === null ? [] : [[centre, camera.screen(0, 0)]]);
    this.ring.forEach((one, place) => {
      const angle = this.angleOf(place);
      this.points.set(one, camera.screen(ringRadius * Math.cos(angle), ringRadius * Math.sin(angle)));
    });
    this.radius = RING_DOT * camera.scale;

    strokeLines(pen, this.faintEdges.map((edge) => this.lineOf(edge)), EDGE_GREY + "22", 0.8);
    const largest = data.weight[this.edges[0]];
    for (const edge of this.edges) {
      const colour = data.inReference?.[edge] ? EDGE_GREY : UNCONFIRMED_GREY;
      const width = Math.min(camera.scale, 1) * (0.8 + 2.5 * data.weight[edge] / largest);
      strokeLines(pen, [this.lineOf(edge)], colour, width);
    }
    if (this.chosen !== null) strokeLines(pen, [this.lineOf(this.chosen)], CHOSEN_COLOUR, 4);

    for (const [one, point] of this.points) {
      const radius = one === centre ? 2 * this.radius : this.radius;
      fillCircle(pen, point, radius, data.colourOf(one));
      strokeCircle(pen, point, radius, ...(data.isListed.has(one) ? [INK, 2.5] : [EDGE_GREY, 0.6]));
    }
    this.nameGenes(pen, Math.min(RING_FONT * camera.scale, 14));
  }

  // Labels point away from the centre, and those on the left are turned so that none is upside down.
  nameGenes(pen, size) {
    setFont(pen, size);
    this.ring.forEach((one, place) => {
      const angle = this.angleOf(place);
      const side = Math.cos(angle) < 0 ? -1 : 1;
      pen.save();
      pen.translate(...this.points.get(one));
      pen.rotate(side < 0 ? angle + Math.PI : angle);
      writeLines(pen, [this.labelOf(one)], [side * (this.radius + 4), 0], size, side < 0 ? "right" : "left");
      pen.restore();
    });
    if (this.centre === null) return;
    const [x, y] = this.points.get(this.centre);
    setFont(pen, 15, 700);
    writeLines(pen, [this.labelOf(this.centre)], [x, y + 2 * this.radius + 12], 15);
  }

  find(point) {
    const { data } = this;
    for (const [gene, [x, y]] of this.points) {
      if (Math.hypot(x - point[0], y - point[1]) <= this.radius + 3) {
        return { address: geneAddress(data, gene), name: data.genes[gene] };
      }
    }
    const edge = nearestEdge(point, this.edges, (one) => this.lineOf(one));
    return edge === undefined ? null : { address: edgeAddress(data, edge, this.centre ?? undefined), name: "" };
  }

  // The colours of a ring are not named on the map, so the legend names them.
  communities() {
    const genes = this.centre === null ? this.ring : [this.centre, ...this.ring];
    return [...new Set(genes.map((gene) => this.data.groupOf("community", gene)))].filter(isRealGroup);
  }

  keys() {
    const { data } = this;
    const all = data.edgesOf[this.centre]?.length;
    return [
      { label: "an edge: thicker is stronger", line: UNCONFIRMED_GREY },
      data.inReference && { label: "in the reference", line: EDGE_GREY },
      all > MOST_IN_RING && { label: `only the strongest ${MOST_IN_RING} of ${count(all)} neighbours are drawn` },
    ].filter(Boolean);
  }
}
