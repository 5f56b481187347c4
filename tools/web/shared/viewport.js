// A view of the world that pans and zooms by pointer, wheel and keyboard.

import { Camera } from "#web/shared/camera.js";
import { el } from "#web/shared/dom.js";
import { Surface } from "#web/shared/surface.js";

/** @import { Bounds, Point } from "#web/shared/camera.js" */
/** @typedef {{ pen: CanvasRenderingContext2D, camera: Camera }} View */

/** A press that moves fewer pixels is a click. */
const CLICK_SLACK = 4;
const KEY_PAN = 60;
const KEY_ZOOM = 1.4;

export class Viewport {
  camera = new Camera();
  /** @type {Bounds | undefined} */
  #home;
  /** Until it is moved, the camera keeps `#home` in view through every change of size. */
  #atHome = true;

  /**
   * @param {string} label For screen readers.
   * @param {(view: View) => void} paint
   * @param {(pixel: Point) => void} [pick] Told of a click, or of Enter as a click in the middle.
   */
  constructor(label, paint, pick = () => {}) {
    const attributes = { class: "viewport", tabindex: 0, role: "application", "aria-label": label };
    this.canvas = el("canvas", attributes);
    this.surface = new Surface(this.canvas, (pen) => {
      [this.camera.width, this.camera.height] = [this.surface.width, this.surface.height];
      if (this.#atHome && this.#home) this.camera.fit(this.#home);
      paint({ pen, camera: this.camera });
    });
    this.#followPointer(pick);
    this.#followKeys(pick);
  }

  redraw() {
    this.surface.redraw();
  }

  /** Shows these bounds, or else the last ones given. @param {Bounds} [bounds] */
  fit(bounds = this.#home) {
    [this.#home, this.#atHome] = [bounds, true];
    this.redraw();
  }

  /** @param {(camera: Camera) => void} change */
  move(change) {
    this.#atHome = false;
    change(this.camera);
    this.redraw();
  }

  /** @param {(pixel: Point) => void} pick */
  #followPointer(pick) {
    const { canvas } = this;
    /** @type {{ last: Point, dragged: boolean } | undefined} */
    let press;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { last: [event.clientX, event.clientY], dragged: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return;
      const [dx, dy] = [event.clientX - press.last[0], event.clientY - press.last[1]];
      if (!press.dragged && Math.hypot(dx, dy) < CLICK_SLACK) return;
      press = { last: [event.clientX, event.clientY], dragged: true };
      this.move((camera) => camera.pan(dx, dy));
    });
    canvas.addEventListener("pointerup", (event) => {
      if (press && !press.dragged) pick([event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("lostpointercapture", () => {
      press = undefined;
    });
    const zoom = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      this.move((camera) => camera.zoom(2 ** (-pixels / 300), [event.offsetX, event.offsetY]));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  /** @param {(pixel: Point) => void} pick */
  #followKeys(pick) {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.move((camera) => camera.pan(KEY_PAN, 0)),
      ArrowRight: () => this.move((camera) => camera.pan(-KEY_PAN, 0)),
      ArrowUp: () => this.move((camera) => camera.pan(0, KEY_PAN)),
      ArrowDown: () => this.move((camera) => camera.pan(0, -KEY_PAN)),
      "+": () => this.move((camera) => camera.zoom(KEY_ZOOM)),
      "=": () => keys["+"](),
      "-": () => this.move((camera) => camera.zoom(1 / KEY_ZOOM)),
      0: () => this.fit(),
      Enter: () => pick([this.camera.width / 2, this.camera.height / 2]),
    };
    this.canvas.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
  }
}
