// The whole network: genes as dots within their groups. `open` is a group; `hits` stand out.
// What is shown depends on the radius of a dot, in pixels:
const RADIUS_FOR = { modules: 1, roundDots: 1.2, edges: 2.5, pickingEdges: 6, geneNames: 7 };
const MODULE_ZOOM = 1.4; // beyond this multiple of the whole map's scale
const SMALLEST_DISC = 6;
const NAMED_DISC = { community: 20, module: 13 }; // a smaller disc has no name, unless it is open
const ALWAYS_NAMED = 200; // genes
const MOST_DRAWN_EDGES = 4000;
const MANY_EDGES = 300;
const MOST_NAMED_HITS = 150;
const HIT_RADIUS = 3;
const FADED = 0.22;

class WholeScene {
  constructor(data, { open = null, hits = null } = {}) {
    Object.assign(this, { data, open, hits });
    data.wholeBox ??= wholeBox(data);
    this.box = open ? boxAround(open, open.level === "module" ? 1.5 : 1.06) : data.wholeBox;
    this.standsOut = new Set(hits ?? open?.genes ?? []);
  }

  paint(pen, camera) {
    const { data } = this;
    this.camera = camera;
    this.points = data.everyone.map((gene) => camera.screen(data.x[gene], data.y[gene]));
    this.visible = data.everyone.filter((gene) => camera.shows(this.points[gene], 20));
    this.radius = data.nodeSize / 2 * camera.scale;
    const isZoomed = this.radius > RADIUS_FOR.modules && camera.scale > MODULE_ZOOM * camera.scaleFor(data.wholeBox);
    this.level = !data.drawing && (this.open || isZoomed) ? data.levels.at(-1) : "community";

    this.paintGroups(pen);
    this.paintEdges(pen);
    this.paintGenes(pen);
    if (data.drawing) this.nameEverything(pen);
    else this.nameWhatFits(pen);
  }

  centreOf(disc) {
    return this.camera.screen(disc.x, disc.y);
  }

  lineOf(edge) {
    return [this.points[this.data.source[edge]], this.points[this.data.target[edge]]];
  }

  outlineOf(theme) {
    const path = new Path2D();
    for (const corner of theme.outline) path.lineTo(...this.camera.screen(...corner));
    return path;
  }

  paintGroups(pen) {
    const { data, camera } = this;
    for (const theme of data.drawing?.themes ?? []) {
      pen.fillStyle = data.washOf(theme.gene);
      pen.fill(this.outlineOf(theme));
    }
    for (const level of data.drawing ? [] : new Set(["community", this.level])) {
      for (const group of data.groups[level].filter(isRealGroup)) {
        const radius = group.radius * camera.scale;
        if (radius > SMALLEST_DISC) fillCircle(pen, this.centreOf(group), radius, data.washOf(group.genes[0]));
      }
    }
  }

  paintEdges(pen) {
    const isClose = this.radius > RADIUS_FOR.edges;
    this.edges = isClose ? this.data.edgesAmong(this.visible).slice(0, MOST_DRAWN_EDGES) : [];
    const [opacity, width] = this.edges.length > MANY_EDGES ? ["26", 0.7] : ["66", 1.3];
    strokeLines(pen, this.edges.map((edge) => this.lineOf(edge)), EDGE_GREY + opacity, width);
  }

  paintGenes(pen) {
    const { data, points, radius, standsOut } = this;
    for (const gene of this.visible) {
      pen.globalAlpha = (this.hits || this.open) && !standsOut.has(gene) ? FADED : 1;
      if (radius < RADIUS_FOR.roundDots) {
        pen.fillStyle = data.colourOf(gene);
        pen.fillRect(points[gene][0] - 0.8, points[gene][1] - 0.8, 1.6, 1.6);
      } else {
        fillCircle(pen, points[gene], radius, data.colourOf(gene));
      }
      // On a scale of colours, a value near 0 is white.
      if (data.colouring && radius > RADIUS_FOR.edges) strokeCircle(pen, points[gene], radius, EDGE_GREY, 0.6);
    }
    pen.globalAlpha = 1;
    for (const gene of this.hits ?? []) {
      fillCircle(pen, points[gene], Math.max(radius, HIT_RADIUS), data.colourOf(gene));
      strokeCircle(pen, points[gene], Math.max(radius, HIT_RADIUS), CHOSEN_COLOUR, 1.2);
    }
    for (const gene of data.listed) {
      strokeCircle(pen, points[gene], Math.max(radius, 1.5), INK, Math.min(2, 0.6 * radius + 0.4));
    }
  }

  // The layout of a small network has room for every name, at a size that follows the zoom.
  nameEverything(pen) {
    const { themes, labels, labelFont, themeFont } = this.data.drawing;
    const { camera } = this;
    const halfHeight = (lines, size) => lines.length * LINE_HEIGHT * size / 2;
    const geneSize = Math.min(labelFont * camera.scale, 13);
    setFont(pen, geneSize);
    for (const gene of this.visible) {
      const lines = labels[gene].split("\n");
      const [x, y] = this.points[gene];
      writeLines(pen, lines, [x, y + this.radius + halfHeight(lines, geneSize)], geneSize);
    }
    const themeSize = Math.min(themeFont * camera.scale, 17);
    setFont(pen, themeSize, 600);
    for (const theme of themes) {
      const lines = theme.name.split("\n");
      const [x, y] = camera.screen(...theme.nameAt);
      writeLines(pen, lines, [x, y - halfHeight(lines, themeSize)], themeSize);
    }
  }

  // What the user asked for is named first, and then the largest groups.
  nameWhatFits(pen) {
    const { data, camera, radius } = this;
    const labeller = (this.labeller = new Labeller(pen, camera));
    const nameGene = (gene) => {
      const [x, y] = this.points[gene];
      labeller.write(data.genes[gene], [x, y + Math.max(radius, HIT_RADIUS) + 8]);
    };
    const namesGenes = radius > RADIUS_FOR.geneNames;
    if (this.hits?.length <= MOST_NAMED_HITS) this.hits.forEach(nameGene);
    if (this.open?.level === "module") this.open.genes.forEach(nameGene);
    if (radius > RADIUS_FOR.edges) data.listed.forEach(nameGene);
    if (namesGenes) this.visible.forEach(nameGene);

    const groups = data.groups[this.level].filter(isRealGroup);
    const isOpen = (group) => this.open && this.standsOut.has(group.genes[0]);
    const isLarge = (group) => group.radius * camera.scale >= NAMED_DISC[this.level] || group.genes.length >= ALWAYS_NAMED;
    for (const group of [...groups.filter(isOpen), ...groups.filter((one) => !isOpen(one) && isLarge(one))]) {
      const size = group.radius * camera.scale;
      const [x, y] = this.centreOf(group);
      const weight = !this.open || isOpen(group) ? 600 : 400;
      const style = { size: 11, weight, room: Math.max(1.7 * size, 100), gap: this.open ? 5 : 0 };
      labeller.write(group.name.split(" / ")[0], [x, namesGenes ? y - size + 2 : y], style);
    }
    if (data.edgeless && !namesGenes) labeller.write("no edges", this.centreOf(data.edgeless), { size: 11 });
  }

  // What lies under a point: its `address` and `name`.
  find(point, pen) {
    const { data, radius } = this;
    const distanceTo = ([x, y]) => Math.hypot(x - point[0], y - point[1]);
    const genes = radius > RADIUS_FOR.edges ? this.visible : this.hits ?? [];
    const gene = genes.find((one) => distanceTo(this.points[one]) <= Math.max(radius, HIT_RADIUS) + 2);
    if (gene !== undefined) return { address: geneAddress(data, gene), name: data.genes[gene] };

    const edge = radius > RADIUS_FOR.pickingEdges ? nearestEdge(point, this.edges, (one) => this.lineOf(one)) : undefined;
    if (edge !== undefined) return { address: edgeAddress(data, edge), name: "" };

    let group;
    if (data.drawing) {
      const { x, y } = pen.getTransform().transformPoint(new DOMPoint(...point));
      const theme = data.drawing.themes.find((one) => pen.isPointInPath(this.outlineOf(one), x, y));
      group = theme && data.groupOf("community", theme.gene);
    } else {
      const holdsPoint = (one) => isRealGroup(one) && distanceTo(this.centreOf(one)) < one.radius * this.camera.scale;
      group = data.groups[this.level].find(holdsPoint) ?? data.groups.community.find(holdsPoint);
    }
    return group && isRealGroup(group) ? { address: groupAddress(group), name: group.name } : null;
  }

  keys() {
    return this.hits ? [{ label: "found", ring: CHOSEN_COLOUR }] : [];
  }
}

const EDGE_SLACK = 4; // pixels

function nearestEdge(point, edges, lineOf) {
  const distance = (edge) => distanceToLine(point, lineOf(edge));
  return edges.filter((edge) => distance(edge) < EDGE_SLACK).sort((a, b) => distance(a) - distance(b))[0];
}

function wholeBox(data) {
  if (!data.drawing) return boxAround(discOf(data, data.everyone));
  const [[left, top], [right, bottom]] = data.drawing.frame;
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: 1.06 * (right - left), height: 1.06 * (bottom - top) };
}
