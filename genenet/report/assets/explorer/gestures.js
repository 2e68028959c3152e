// Mouse, fingers and keys on the map. One finger and a plain wheel are left to scroll the page.
const ZOOM_STEP = 1.7;
const KEY_STEP = 60; // pixels
const CLICK_SLACK = 5; // a pointer that moves further is dragging
const WHEEL_PER_ZOOM = 150;
const LARGEST_WHEEL_STEP = 60;

function attachGestures(map) {
  attachPointers(map);
  attachWheel(map);
  attachKeys(map);
}

function attachPointers(map) {
  const { canvas, camera } = map;
  const pointers = new Map(); // where each one that is down was last seen
  let travelled = 0;
  const place = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    pointers.set(event.pointerId, place(event));
    travelled = pointers.size > 1 ? Infinity : 0;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return map.hover(event.offsetX, event.offsetY);
    const before = spanOf(pointers);
    pointers.set(event.pointerId, place(event));
    const after = spanOf(pointers);
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    if (event.pointerType === "touch" && pointers.size === 1) return;
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.gap && after.gap) camera.zoom(after.gap / before.gap, after.x, after.y);
    map.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < CLICK_SLACK) map.click(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  }, { passive: false });
}

// The midpoint of the first two pointers, and the gap between them.
function spanOf(pointers) {
  const [first, second = first] = pointers.values();
  return {
    x: (first.x + second.x) / 2,
    y: (first.y + second.y) / 2,
    gap: Math.hypot(first.x - second.x, first.y - second.y),
  };
}

function attachWheel(map) {
  map.canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-LARGEST_WHEEL_STEP, Math.min(event.deltaY, LARGEST_WHEEL_STEP));
    map.camera.zoom(Math.exp(-turn / WHEEL_PER_ZOOM), event.offsetX, event.offsetY);
    map.redraw();
  }, { passive: false });
}

function attachKeys(map) {
  const { camera } = map;
  const moves = {
    ArrowLeft: () => camera.pan(KEY_STEP, 0),
    ArrowRight: () => camera.pan(-KEY_STEP, 0),
    ArrowUp: () => camera.pan(0, KEY_STEP),
    ArrowDown: () => camera.pan(0, -KEY_STEP),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP), // the key of + without Shift
    "-": () => camera.zoom(1 / ZOOM_STEP),
    Home: () => camera.fit(map.scene.box),
  };
  map.canvas.addEventListener("keydown", (event) => {
    if (!moves[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    moves[event.key]();
    map.redraw();
  });
}
