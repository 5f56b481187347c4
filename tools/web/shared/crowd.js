// Draws units and finds the one under a pixel. From above a unit is a disc; isometrically, a pillar.

import { RADIANS } from "#web/shared/shapes.js";
import { color } from "#web/shared/theme.js";

/** @import { Camera, Point } from "#web/shared/camera.js" */
/** @import { Color } from "#web/shared/theme.js" */
/** @import { View } from "#web/shared/viewport.js" */
/**
 * Units as columns. `facing` is in degrees, `health` from 0 to 1, `faction` an index into colors.
 * @typedef {Record<"x" | "y" | "radius" | "facing" | "health" | "faction", ArrayLike<number>>} Crowd
 */
/**
 * A unit in pixels: its foot, its radius across and up the screen, and its height.
 * @typedef {{ row: number, x: number, y: number, across: number, up: number, tall: number }} Sprite
 */

/** In radii. */
const HEIGHT = 2.2;
/** With more in view, units are drawn as dots. */
const MOST_SPRITES = 2500;
const LEAST_RADIUS = 1.5;
/** From this radius on, in pixels, a unit shows its facing and a health bar. */
const DETAIL_RADIUS = 4;
/** How many pixels a click may miss by. */
const PICK_SLACK = 14;

/**
 * @param {{ position: Point, radius: number, facing: number, health: number, faction: number }[]} units
 * @returns {Crowd}
 */
export function crowdOf(units) {
  return {
    x: units.map((unit) => unit.position[0]),
    y: units.map((unit) => unit.position[1]),
    radius: units.map((unit) => unit.radius),
    facing: units.map((unit) => unit.facing),
    health: units.map((unit) => unit.health),
    faction: units.map((unit) => unit.faction),
  };
}

/** @param {Camera} camera @param {Crowd} crowd @param {number} row @returns {Sprite} */
export function spriteOf(camera, crowd, row) {
  const [x, y] = camera.toScreen([crowd.x[row], crowd.y[row]]);
  const across = Math.max(LEAST_RADIUS, crowd.radius[row] * camera.scale);
  const [up, tall] = camera.isometric ? [across / 2, across * HEIGHT] : [across, 0];
  return { row, x, y, across, up, tall };
}

/** The rows that may be in view. @param {Camera} camera @param {Crowd} crowd */
function rowsInView(camera, { x, y, radius }) {
  const { a, b, c, d, e, f } = camera.matrix();
  const { width, height, scale } = camera;
  const rows = new Uint32Array(x.length);
  let count = 0;
  for (let row = 0; row < x.length; row++) {
    const px = a * x[row] + c * y[row] + e;
    const py = b * x[row] + d * y[row] + f;
    const margin = radius[row] * scale * (HEIGHT + 1);
    if (px > -margin && px < width + margin && py > -margin && py < height + margin) {
      rows[count++] = row;
    }
  }
  return rows.subarray(0, count);
}

/** Back to front. @param {Camera} camera @param {Crowd} crowd @param {Uint32Array} rows */
function sprites(camera, crowd, rows) {
  const all = Array.from(rows, (row) => spriteOf(camera, crowd, row));
  return all.sort((p, q) => (camera.isometric ? p.y - q.y : q.across - p.across) || p.row - q.row);
}

/** @param {View} view @param {Crowd} crowd @param {Color[]} colors By faction. */
export function drawCrowd(view, crowd, colors) {
  const rows = rowsInView(view.camera, crowd);
  if (rows.length > MOST_SPRITES) {
    drawDots(view, crowd, rows, colors, crowd.faction, 1);
    return;
  }
  for (const sprite of sprites(view.camera, crowd, rows)) {
    drawSprite(view, crowd, sprite, colors[crowd.faction[sprite.row]]);
  }
}

/** @param {View} view @param {Crowd} crowd @param {Sprite} sprite @param {Color} hue */
function drawSprite({ pen, camera }, crowd, sprite, hue) {
  const { row, x, y, across, up, tall } = sprite;
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [color(hue), color("ground"), 1];
  traceSprite(pen, sprite);
  pen.fill();
  if (across < DETAIL_RADIUS) return;
  if (tall > 0) pen.ellipse(x, y - tall, across, up, 0, 0, Math.PI);
  pen.stroke();

  const [angle, radius] = [crowd.facing[row] * RADIANS, crowd.radius[row]];
  const nose = camera.toScreen([
    crowd.x[row] + radius * Math.cos(angle),
    crowd.y[row] + radius * Math.sin(angle),
  ]);
  pen.lineWidth = Math.min(3, across / 3);
  pen.beginPath();
  pen.moveTo(x, y - tall);
  pen.lineTo(nose[0], nose[1] - tall);
  pen.stroke();

  if (crowd.health[row] >= 1) return;
  const thick = Math.min(5, across / 2.5);
  const top = y - tall - up - thick - 1;
  pen.fillStyle = color("line");
  pen.fillRect(x - across, top, 2 * across, thick);
  pen.fillStyle = color("good");
  pen.fillRect(x - across, top, 2 * across * crowd.health[row], thick);
}

/** Begins a path with a unit's silhouette. @param {CanvasRenderingContext2D} pen @param {Sprite} sprite */
export function traceSprite(pen, { x, y, across, up, tall }) {
  pen.beginPath();
  pen.ellipse(x, y, across, up, 0, 0, Math.PI);
  pen.ellipse(x, y - tall, across, up, 0, Math.PI, 2 * Math.PI);
  pen.lineTo(x + across, y);
  pen.moveTo(x + across, y - tall);
}

/** @type {{ pen: OffscreenCanvasRenderingContext2D, image: ImageData } | undefined} */
let layer;

/** A cleared image of this size, kept from frame to frame. @param {number} width @param {number} height */
function dotLayer(width, height) {
  if (layer?.image.width !== width || layer.image.height !== height) {
    const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!pen) throw new Error("this browser has no 2D canvas");
    layer = { pen, image: new ImageData(width, height) };
  }
  layer.image.data.fill(0);
  return layer;
}

/**
 * Writes dots straight into an image, which keeps up where paths would not.
 * @param {View} view @param {Pick<Crowd, "x" | "y" | "radius">} places @param {Uint32Array} rows
 * @param {Color[]} colors @param {ArrayLike<number>} hues Each row's index into `colors`.
 * @param {number} share How much of its radius a dot covers.
 */
export function drawDots({ pen, camera }, { x, y, radius }, rows, colors, hues, share) {
  const { width, height } = camera;
  const { pen: dots, image } = dotLayer(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const inks = Uint32Array.from(colors, (hue) => {
    dots.fillStyle = color(hue);
    dots.fillRect(0, 0, 1, 1);
    return new Uint32Array(dots.getImageData(0, 0, 1, 1).data.buffer)[0];
  });
  const { a, b, c, d, e, f } = camera.matrix();
  const across = 2 * share * camera.scale;
  for (let nth = 0; nth < rows.length; nth++) {
    const row = rows[nth];
    const size = Math.max(1, Math.floor(radius[row] * across + 0.5));
    const ink = inks[hues[row]];
    const left = Math.floor(a * x[row] + c * y[row] + e - size / 2 + 0.5);
    const top = Math.floor(b * x[row] + d * y[row] + f - size / 2 + 0.5);
    if (size === 1) {
      if (left >= 0 && left < width && top >= 0 && top < height) pixels[top * width + left] = ink;
      continue;
    }
    for (let py = Math.max(0, top); py < Math.min(height, top + size); py++) {
      const inset = size < 4 ? 0 : Math.round(size / 2 - chord(size / 2, py + 0.5 - top));
      const end = Math.min(width, left + size - inset);
      for (let px = Math.max(0, left + inset); px < end; px++) pixels[py * width + px] = ink;
    }
  }
  dots.putImageData(image, 0, 0);
  pen.drawImage(dots.canvas, 0, 0);
}

/** Half a circle's width, `depth` below its top. @param {number} radius @param {number} depth */
function chord(radius, depth) {
  return Math.sqrt(depth * (2 * radius - depth));
}

/**
 * The row of the frontmost unit drawn at a pixel, or else of one close by.
 * @param {Camera} camera @param {Crowd} crowd @param {Point} pixel
 * @param {number} [slack] How close, in pixels.
 */
export function pickUnit(camera, crowd, [px, py], slack = PICK_SLACK) {
  /** @type {number | undefined} */
  let found;
  let least = slack;
  for (const { row, x, y, across, up, tall } of sprites(camera, crowd, rowsInView(camera, crowd))) {
    const beyond = Math.max(0, py - y, y - tall - py);
    const gap = Math.max(0, Math.hypot(px - x, (beyond * across) / up) - across);
    if (gap <= least) [found, least] = [row, gap];
  }
  return found;
}
