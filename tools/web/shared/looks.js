// How kinds of unit are told apart: a faction has a hue, and each of its kinds a shade and an emblem.

import { color } from "#web/shared/theme.js";

/** @import { Color } from "#web/shared/theme.js" */
/** @typedef {{ hue: Color, variant: number }} Look */

/** Toward which gray level, and how far. */
const SHADES = [
  [0, 0],
  [255, 0.45],
  [0, 0.42],
];
/** Within a circle of radius 1. */
const EMBLEMS = [
  "",
  "M-.3-.3H.3V.3H-.3Z",
  "M0-.45.42.3H-.42Z",
  "M-.13-.45H.13V-.13H.45V.13H.13V.45H-.13V.13H-.45V-.13H-.13Z",
  "M-.45-.13H.45V.13H-.45Z",
];
/** @type {Path2D[]} */
const paths = [];

/** @param {Look} look */
export function fillOf({ hue, variant }) {
  const [own, [gray, share]] = [color(hue).trim(), SHADES[variant % SHADES.length]];
  if (share === 0) return own;
  const parts = [1, 3, 5].map((at) => Number.parseInt(own.slice(at, at + 2), 16));
  return `rgb(${parts.map((part) => Math.round(part + (gray - part) * share))})`;
}

/** The color of what is drawn on it. @param {Look} look */
export function inkOf({ variant }) {
  return variant % SHADES.length === 1 ? "#1b1f24" : "#fff";
}

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen @param {Look} look
 * @param {number} x @param {number} y @param {number} across @param {number} up The radii of its face.
 */
export function drawEmblem(pen, look, x, y, across, up) {
  const nth = look.variant % EMBLEMS.length;
  if (nth === 0) return;
  paths[nth] ??= new Path2D(EMBLEMS[nth]);
  pen.save();
  pen.transform(across, 0, 0, up, x, y);
  pen.fillStyle = inkOf(look);
  pen.fill(paths[nth]);
  pen.restore();
}

/** From above, filling a square. @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen @param {Look} look @param {number} size */
export function drawFace(pen, look, size) {
  const half = size / 2;
  pen.fillStyle = fillOf(look);
  pen.beginPath();
  pen.arc(half, half, half, 0, 2 * Math.PI);
  pen.fill();
  if (size < 7) return;
  drawEmblem(pen, look, half, half, half, half);
  // A rim tells neighbors apart.
  [pen.strokeStyle, pen.lineWidth, pen.globalCompositeOperation] = ["#0005", 2, "source-atop"];
  pen.stroke();
  pen.globalCompositeOperation = "source-over";
}
