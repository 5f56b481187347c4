// Writes dots straight into an image, which keeps up where paths would not.

import { drawFace, fillOf } from "#web/shared/looks.js";

/** @import { Camera, Point } from "#web/shared/camera.js" */
/** @import { Look } from "#web/shared/looks.js" */
/** @import { View } from "#web/shared/viewport.js" */
/** @typedef {Record<"x" | "y" | "radius" | "look", ArrayLike<number>>} Dots */

/** A smaller dot is a square. */
const LEAST_ROUND = 4;
/** A dot is no larger, in pixels. */
const LARGEST = 400;
const MOST_STAMPS = 2000;

/** @param {number} width @param {number} height */
function penOf(width, height) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("this browser has no 2D canvas");
  return pen;
}

/** @type {{ pen: OffscreenCanvasRenderingContext2D, image: ImageData } | undefined} */
let layer;

/** A cleared image of this size, kept from frame to frame. @param {number} width @param {number} height */
function clearLayer(width, height) {
  if (layer?.image.width !== width || layer.image.height !== height) {
    layer = { pen: penOf(width, height), image: new ImageData(width, height) };
  }
  layer.image.data.fill(0);
  return layer;
}

/** @type {Map<string, Uint32Array>} */
const stamps = new Map();

/** A dot's pixels, each of them opaque or 0. @param {Look} look @param {number} size */
function stampOf(look, size) {
  const key = `${fillOf(look)} ${look.variant} ${size}`;
  const known = stamps.get(key);
  if (known) return known;
  const pen = penOf(size, size);
  pen.fillStyle = fillOf(look);
  if (size < LEAST_ROUND) pen.fillRect(0, 0, size, size);
  else drawFace(pen, look, size);
  const { data } = pen.getImageData(0, 0, size, size);
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] < 150) data.fill(0, at, at + 4);
    else data[at + 3] = 255;
  }
  if (stamps.size >= MOST_STAMPS) stamps.clear();
  const stamp = new Uint32Array(data.buffer);
  stamps.set(key, stamp);
  return stamp;
}

/**
 * Tells of each dot's square, from the lowest dot to the topmost.
 * @param {Camera} camera @param {Dots} dots @param {Uint32Array} rows @param {number} share
 * @param {(row: number, left: number, top: number, size: number) => void} visit
 */
function eachDot(camera, { x, y, radius }, rows, share, visit) {
  const { a, b, c, d, e, f } = camera.matrix();
  // Isometric ground is foreshortened, and dots of full size would hide one another.
  const across = 2 * share * camera.scale * (camera.isometric ? Math.SQRT1_2 : 1);
  for (let nth = 0; nth < rows.length; nth++) {
    const row = rows[nth];
    const size = Math.min(LARGEST, Math.max(1, Math.floor(radius[row] * across + 0.5)));
    const left = Math.floor(a * x[row] + c * y[row] + e - size / 2 + 0.5);
    visit(row, left, Math.floor(b * x[row] + d * y[row] + f - size / 2 + 0.5), size);
  }
}

/** @param {View} view @param {Dots} dots @param {Uint32Array} rows @param {Look[]} looks @param {number} share How much of its radius a dot covers. */
export function drawDots({ pen, camera }, dots, rows, looks, share) {
  const [{ width, height }, { look }] = [camera, dots];
  const { pen: own, image } = clearLayer(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  /** By look and size. @type {Uint32Array[][]} */
  const used = looks.map(() => []);
  eachDot(camera, dots, rows, share, (row, left, top, size) => {
    used[look[row]][size] ??= stampOf(looks[look[row]], size);
    const stamp = used[look[row]][size];
    const [right, bottom] = [Math.min(size, width - left), Math.min(size, height - top)];
    for (let y = Math.max(0, -top); y < bottom; y++) {
      for (let x = Math.max(0, -left); x < right; x++) {
        const ink = stamp[y * size + x];
        if (ink !== 0) pixels[(top + y) * width + left + x] = ink;
      }
    }
  });
  own.putImageData(image, 0, 0);
  pen.drawImage(own.canvas, 0, 0);
}

/**
 * The row of the dot that shows at a pixel, or else of the nearest within `slack`.
 * @param {Camera} camera @param {Dots} dots @param {Uint32Array} rows @param {Point} pixel @param {number} slack
 */
export function pickDot(camera, dots, rows, pixel, slack) {
  const [px, py] = pixel.map(Math.floor);
  /** @type {number | undefined} */
  let found;
  let least = slack;
  eachDot(camera, dots, rows, 1, (row, left, top, size) => {
    const [x, y] = [px - left, py - top];
    const isWithin = x >= 0 && x < size && y >= 0 && y < size;
    const covers = isWithin && stampOf({ hue: "gray", variant: 0 }, size)[y * size + x] !== 0;
    const gap = covers
      ? -1
      : Math.max(0, Math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) - size / 2);
    if (gap <= least) [found, least] = [row, gap];
  });
  return found;
}
