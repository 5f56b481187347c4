// Draws a small picture once and then copies it, which is much faster than its paths without a GPU.

import { onThemeChange } from "#web/shared/theme.js";

const MOST = 1000;

/** @type {Map<string, HTMLCanvasElement>} */
const stamps = new Map();
onThemeChange(() => stamps.clear());

/**
 * @param {CanvasRenderingContext2D} pen @param {string} key It stands for all that `draw` depends on.
 * @param {number} x @param {number} y
 * @param {[side: number, above: number, below: number]} reach How far the picture goes from there.
 * @param {(pen: CanvasRenderingContext2D) => void} draw Draws it around the origin.
 */
export function stamp(pen, key, x, y, reach, draw) {
  const ratio = devicePixelRatio;
  const [side, above, below] = reach.map((length) => Math.ceil((length + 1) * ratio));
  let canvas = stamps.get(`${ratio} ${key}`);
  if (!canvas) {
    if (stamps.size >= MOST) stamps.clear();
    canvas = Object.assign(document.createElement("canvas"), {
      width: 2 * side,
      height: above + below,
    });
    const own = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    own.setTransform(ratio, 0, 0, ratio, side, above);
    draw(own);
    stamps.set(`${ratio} ${key}`, canvas);
  }
  const [left, top] = [Math.round(x * ratio) - side, Math.round(y * ratio) - above];
  pen.drawImage(canvas, left / ratio, top / ratio, canvas.width / ratio, canvas.height / ratio);
}
