// Maps the world (y up) to a canvas (CSS pixels, y down), from above or isometrically.

/** @typedef {[number, number]} Point */
/** @typedef {[Point, Point]} Bounds The least and the greatest corner. */

const FIT_MARGIN = 0.94;
const [LEAST_SCALE, MOST_SCALE] = [1e-6, 2000];

export class Camera {
  /** @type {Point} */
  center = [0, 0];
  /** Pixels to a unit of length. */
  scale = 40;
  isometric = false;
  width = 1;
  height = 1;

  /** As a canvas's `transform` takes it. */
  matrix() {
    const s = this.isometric ? this.scale * Math.SQRT1_2 : this.scale;
    const [a, b, c, d] = this.isometric ? [s, -s / 2, -s, -s / 2] : [s, 0, 0, -s];
    const [x, y] = this.center;
    return { a, b, c, d, e: this.width / 2 - a * x - c * y, f: this.height / 2 - b * x - d * y };
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    const { a, b, c, d, e, f } = this.matrix();
    return [a * x + c * y + e, b * x + d * y + f];
  }

  /** The point on the ground under a pixel. @param {Point} pixel @returns {Point} */
  toWorld([x, y]) {
    const { a, b, c, d, e, f } = this.matrix();
    const determinant = a * d - b * c;
    return [(d * (x - e) - c * (y - f)) / determinant, (a * (y - f) - b * (x - e)) / determinant];
  }

  /** Bounds that hold all the ground in view. @returns {Bounds} */
  visible() {
    const view = corners([
      [0, 0],
      [this.width, this.height],
    ]);
    return around(view.map((pixel) => this.toWorld(pixel)));
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    this.center = [(bounds[0][0] + bounds[1][0]) / 2, (bounds[0][1] + bounds[1][1]) / 2];
    const [low, high] = around(corners(bounds).map((point) => this.toScreen(point)));
    const room = Math.min(this.width / (high[0] - low[0]), this.height / (high[1] - low[1]));
    this.zoom(FIT_MARGIN * room);
  }

  /** Moves the picture by so many pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.center = this.toWorld([this.width / 2 - dx, this.height / 2 - dy]);
  }

  /** @param {number} factor @param {Point} [pixel] The one that stays put. */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const held = this.toWorld(pixel);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    const [x, y] = this.toScreen(held);
    this.pan(pixel[0] - x, pixel[1] - y);
  }
}

/** @param {Bounds} bounds @returns {Point[]} */
function corners([low, high]) {
  return [low, [high[0], low[1]], high, [low[0], high[1]]];
}

/** @param {Point[]} points @returns {Bounds} */
function around(points) {
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  return [
    [Math.min(...xs), Math.min(...ys)],
    [Math.max(...xs), Math.max(...ys)],
  ];
}
