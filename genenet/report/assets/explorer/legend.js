// The key to the map, on the page and under a saved picture. An entry has a `fill`, `ring` or `line`.
const PICTURE_RATIO = 3; // pixels of a saved picture for each one on the screen
const MOST_NAMED_COLOURS = 8;
const KEY_FONT = 12;
const KEY_ROW = 20;
const KEY_MARK = 18;
const KEY_GAP = 16;

function legendEntries(data, scene) {
  const { colouring, words } = data;
  const communities = scene.communities?.() ?? [];
  const entries = [];
  if (colouring) {
    entries.push({ label: colouring.column + ":" });
    entries.push(...colouring.labels.map((label, at) => ({ label, fill: colouring.colours[at] })));
    if (colouring.missing) entries.push({ label: "no value", fill: colouring.missing });
  } else if (communities.length && communities.length <= MOST_NAMED_COLOURS) {
    entries.push(...communities.map((group) => ({ label: group.name, fill: data.colourOf(group.genes[0]) })));
  } else {
    entries.push({ label: `a ${words.node}, coloured by its ${words.community}`, fill: data.colours[0] });
    if (data.everyone.some(data.standsAlone)) entries.push({ label: `in no ${words.community}`, fill: LONE_COLOUR });
  }
  if (data.listed.length) entries.push({ label: "on your list", ring: INK });
  return [...entries, ...scene.keys()];
}

function showLegend(entries) {
  const mark = ({ fill, ring, line }) => {
    if (line) return element("span", { class: "line", style: `background:${line}` });
    if (ring) return element("span", { class: "dot", style: `border:2px solid ${ring}` });
    return fill ? element("span", { class: "dot", style: `background:${fill}` }) : null;
  };
  byId("legend").replaceChildren(...entries.map((entry) => element("div", {}, mark(entry), entry.label)));
}

function saveMapPicture(map, entries, name) {
  const { camera } = map;
  const canvas = element("canvas");
  const pen = canvas.getContext("2d");
  const placed = placeEntries(pen, entries, camera.width);
  const height = camera.height + placed.at(-1).y + KEY_ROW;
  Object.assign(canvas, { width: PICTURE_RATIO * camera.width, height: PICTURE_RATIO * height });
  pen.scale(PICTURE_RATIO, PICTURE_RATIO);
  const blank = (top) => {
    pen.fillStyle = "#fff";
    pen.fillRect(0, top, camera.width, height);
  };
  blank(0);
  map.scene.paint(pen, camera);
  blank(camera.height);

  pen.translate(0, camera.height);
  setFont(pen, KEY_FONT);
  for (const { label, fill, ring, line, x, y, indent } of placed) {
    const centre = [x + KEY_FONT / 2, y];
    if (fill) fillCircle(pen, centre, 5, fill);
    if (fill || ring) strokeCircle(pen, centre, 5, ring ?? EDGE_GREY, ring ? 2 : 0.5);
    if (line) strokeLines(pen, [[[x, y], [x + KEY_FONT, y]]], line, 3);
    writeLines(pen, [label], [x + indent, y], KEY_FONT, "left");
  }
  canvas.toBlob((picture) => saveFile(name, picture));
}

// From left to right, in as many rows as they need.
function placeEntries(pen, entries, room) {
  setFont(pen, KEY_FONT);
  let [x, y] = [KEY_GAP, KEY_ROW];
  return entries.map((entry) => {
    const indent = entry.fill || entry.ring || entry.line ? KEY_MARK : 0;
    const width = indent + pen.measureText(entry.label).width + KEY_GAP;
    if (x + width > room && x > KEY_GAP) [x, y] = [KEY_GAP, y + KEY_ROW];
    const placed = { ...entry, x, y, indent };
    x += width;
    return placed;
  });
}
