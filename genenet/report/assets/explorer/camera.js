// Which part of a scene is in view: its centre, and pixels for each unit of the scene.
const SCALE_LIMITS = [1e-4, 4];
const CLOSEST_FIT = 1.5; // so that two genes do not fill the screen

const boxAround = ({ x, y, radius }, margin = 1.06) => ({ x, y, width: 2 * margin * radius, height: 2 * margin * radius });

class Camera {
  constructor(width, height) {
    Object.assign(this, { width, height, x: 0, y: 0, scale: 1, box: null });
  }

  scaleFor(box) {
    return Math.min(this.width / box.width, this.height / box.height, CLOSEST_FIT);
  }

  fit(box) {
    Object.assign(this, { box, x: box.x, y: box.y, scale: this.scaleFor(box) });
  }

  // What filled the old frame fills the new one.
  resize(width, height) {
    const zoom = this.box ? this.scale / this.scaleFor(this.box) : 1;
    Object.assign(this, { width, height });
    if (this.box) this.scale = zoom * this.scaleFor(this.box);
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
  }

  // The point at (x, y) of the screen stays where it is.
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [least, most] = SCALE_LIMITS;
    const fromCentre = [x - this.width / 2, y - this.height / 2];
    this.pan(-fromCentre[0], -fromCentre[1]);
    this.scale = Math.min(Math.max(this.scale * factor, least), most);
    this.pan(...fromCentre);
  }

  screen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  shows([x, y], margin = 0) {
    return x > -margin && x < this.width + margin && y > -margin && y < this.height + margin;
  }
}
