// A canvas that follows its element's size and the theme, and draws at most once a frame.

import { onThemeChange } from "#web/shared/theme.js";

export class Surface {
  width = 0;
  height = 0;
  #asked = false;
  #paint;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pen: CanvasRenderingContext2D) => void} paint Draws in CSS pixels on a clean canvas.
   */
  constructor(canvas, paint) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#paint = paint;
    new ResizeObserver(() => this.draw()).observe(canvas);
    onThemeChange(() => this.redraw());
  }

  /** Draws before the next frame. */
  redraw() {
    if (this.#asked) return;
    this.#asked = true;
    requestAnimationFrame(() => {
      this.#asked = false;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    if (this.width === 0 || this.height === 0) return;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      [canvas.width, canvas.height] = [width, height];
    }
    pen.save();
    pen.clearRect(0, 0, width, height);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    this.#paint(pen);
    pen.restore();
  }
}
