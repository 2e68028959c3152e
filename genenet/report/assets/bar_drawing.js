// A bar chart as an SVG that stands on its own, for download. Each row is a name and a value.
function barDrawing(title, rows) {
  // In points.
  const FONT = "12px sans-serif";
  const ROW = 20;
  const GAP = 8;
  const BAR_HEIGHT = 14;
  const LONGEST_BAR = 240;
  const ROOM_FOR_VALUE = 70;

  const ruler = element("canvas").getContext("2d");
  ruler.font = FONT;
  const widthOf = (text) => ruler.measureText(text).width;
  const left = GAP + Math.max(...rows.map(([name]) => widthOf(name))) + GAP;
  const width = Math.max(left + LONGEST_BAR + ROOM_FOR_VALUE, GAP + widthOf(title) + GAP);
  const height = ROW * (rows.length + 2);
  const largest = Math.max(...rows.map(([, value]) => value)) || 1;

  function label(text, x, y) {
    return element("text", { x, y, "dominant-baseline": "central" }, text);
  }

  const bars = rows.map(([name, value], place) => {
    const y = ROW * (place + 2);
    const right = left + (LONGEST_BAR * value) / largest;
    const ends = { x1: left, x2: right, y1: y, y2: y };
    const bar = element("line", { ...ends, stroke: "#0072b2", "stroke-width": BAR_HEIGHT });
    return [label(name, GAP, y), bar, label(short(value), right + GAP, y)];
  });
  const frame = {
    viewBox: `0 0 ${width} ${height}`,
    width: `${width}pt`,
    height: `${height}pt`,
    style: `font: ${FONT}; background: #fff`,
  };
  return element("svg", frame, label(title, GAP, ROW - GAP), bars);
}
