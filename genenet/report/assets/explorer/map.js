// The canvas. It shows one scene at a time, which paints itself and says what lies under a point.
const LEAST_PIXEL_RATIO = 2; // so that the map is sharp in print too

class GeneMap {
  // `visit` takes the address of what was clicked.
  constructor(canvas, visit) {
    Object.assign(this, { canvas, visit, pen: canvas.getContext("2d") });
    this.camera = new Camera(canvas.clientWidth, canvas.clientHeight);
    attachGestures(this);
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  show(scene) {
    this.scene = scene;
    this.camera.fit(scene.box);
    this.draw();
  }

  resize() {
    const { canvas, camera } = this;
    if (!canvas.clientWidth || (canvas.clientWidth === camera.width && canvas.clientHeight === camera.height)) return;
    camera.resize(canvas.clientWidth, canvas.clientHeight);
    this.draw();
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { canvas, camera, pen } = this;
    const ratio = Math.max(devicePixelRatio, LEAST_PIXEL_RATIO);
    canvas.width = camera.width * ratio;
    canvas.height = camera.height * ratio;
    pen.scale(ratio, ratio);
    this.scene.paint(pen, camera);
  }

  hover(x, y) {
    const found = this.scene.find([x, y], this.pen);
    this.canvas.style.cursor = found ? "pointer" : "grab";
    this.canvas.title = found?.name ?? "";
  }

  click(x, y) {
    const found = this.scene.find([x, y], this.pen);
    if (found) this.visit(found.address);
  }
}
