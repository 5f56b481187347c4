// Draws units and finds the one under a pixel. From above a unit is a disc; isometrically, a pillar.

import { drawDots, pickDot } from "#web/shared/dots.js";
import { drawEmblem, fillOf, inkOf } from "#web/shared/looks.js";
import { RADIANS } from "#web/shared/shapes.js";
import { stamp } from "#web/shared/stamps.js";
import { color } from "#web/shared/theme.js";

/** @import { Camera, Point } from "#web/shared/camera.js" */
/** @import { Look } from "#web/shared/looks.js" */
/** @import { Color } from "#web/shared/theme.js" */
/** @import { View } from "#web/shared/viewport.js" */
/**
 * Units as columns. `facing` is in degrees, `health` from 0 to 1, `look` an index into looks.
 * @typedef {Record<"x" | "y" | "radius" | "facing" | "health" | "look", ArrayLike<number>>} Crowd
 */
/** @typedef {Pick<Crowd, "x" | "y" | "radius">} Places */
/**
 * A unit in pixels: its foot, its radius across and up the screen, and its height.
 * @typedef {{ row: number, x: number, y: number, across: number, up: number, tall: number }} Sprite
 */

/** In radii. */
const HEIGHT = 2.2;
/** With more in view, units are drawn as dots. */
const MOST_SPRITES = 600;
/** With more, they are stamped, up to this radius in pixels and at every so many degrees. */
const [MOST_TRACED, STAMP_RADIUS, STAMP_TURN] = [40, 60, 15];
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
    look: units.map((unit) => unit.faction),
  };
}

/** @param {Camera} camera @param {Places} crowd @param {number} row @returns {Sprite} */
export function spriteOf(camera, crowd, row, least = LEAST_RADIUS) {
  const [x, y] = camera.toScreen([crowd.x[row], crowd.y[row]]);
  const across = Math.max(least, crowd.radius[row] * camera.scale);
  const [up, tall] = camera.isometric ? [across / 2, across * HEIGHT] : [across, 0];
  return { row, x, y, across, up, tall };
}

/** The rows that may be in view. @param {Camera} camera @param {Places} crowd */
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

/** @param {Camera} camera @param {Places} crowd */
export function isDotted(camera, crowd) {
  return rowsInView(camera, crowd).length > MOST_SPRITES;
}

/** @param {View} view @param {Crowd} crowd @param {Look[]} looks */
export function drawCrowd(view, crowd, looks) {
  const rows = rowsInView(view.camera, crowd);
  if (rows.length > MOST_SPRITES) return drawDots(view, crowd, rows, looks, 1);
  for (const sprite of sprites(view.camera, crowd, rows)) {
    const { row, x, y, across, up, tall } = sprite;
    const look = looks[crowd.look[row]];
    if (rows.length <= MOST_TRACED || across > STAMP_RADIUS) {
      drawSprite(view, crowd, sprite, look);
      continue;
    }
    const facing = Math.round(crowd.facing[row] / STAMP_TURN) * STAMP_TURN;
    const key = `${look.hue} ${look.variant} ${across.toFixed(1)} ${tall > 0} ${facing}`;
    stamp(view.pen, key, x, y, [across, up + tall, up], (pen) =>
      drawBody(pen, { ...sprite, x: 0, y: 0 }, look, facing, "ground"),
    );
    drawHealth(view.pen, sprite, crowd.health[row]);
  }
}

/** @param {View} view @param {Crowd} crowd @param {Sprite} sprite @param {Look} look @param {Color} [edge] */
export function drawSprite({ pen }, crowd, sprite, look, edge = "ground") {
  drawBody(pen, sprite, look, crowd.facing[sprite.row], edge);
  drawHealth(pen, sprite, crowd.health[sprite.row]);
}

/** @param {CanvasRenderingContext2D} pen @param {Sprite} sprite @param {Look} look @param {number} facing @param {Color} edge */
function drawBody(pen, sprite, look, facing, edge) {
  const { x, y, across, up, tall } = sprite;
  [pen.fillStyle, pen.strokeStyle] = [fillOf(look), color(edge)];
  pen.lineWidth = edge === "ground" ? 1 : 2;
  traceSprite(pen, sprite);
  pen.fill();
  if (across < DETAIL_RADIUS) return;
  if (tall > 0) pen.ellipse(x, y - tall, across, up, 0, 0, Math.PI);
  pen.stroke();
  drawEmblem(pen, look, x, y - tall, across, up);

  // The isometric view is turned by an eighth.
  const angle = facing * RADIANS + (tall > 0 ? Math.PI / 4 : 0);
  const [dx, dy] = [across * Math.cos(angle), -up * Math.sin(angle)];
  [pen.strokeStyle, pen.lineWidth] = [inkOf(look), Math.min(3, across / 3)];
  pen.beginPath();
  pen.moveTo(x + 0.55 * dx, y - tall + 0.55 * dy);
  pen.lineTo(x + dx, y - tall + dy);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Sprite} sprite @param {number} health */
function drawHealth(pen, { x, y, across, up, tall }, health) {
  if (health >= 1 || across < DETAIL_RADIUS) return;
  const thick = Math.min(5, across / 2.5);
  const top = y - tall - up - thick - 1;
  pen.fillStyle = color("line");
  pen.fillRect(x - across, top, 2 * across, thick);
  pen.fillStyle = color("good");
  pen.fillRect(x - across, top, 2 * across * health, thick);
}

/** Begins a path with a unit's silhouette. @param {CanvasRenderingContext2D} pen @param {Sprite} sprite */
export function traceSprite(pen, { x, y, across, up, tall }) {
  pen.beginPath();
  pen.ellipse(x, y, across, up, 0, 0, Math.PI);
  pen.ellipse(x, y - tall, across, up, 0, Math.PI, 2 * Math.PI);
  pen.lineTo(x + across, y);
  pen.moveTo(x + across, y - tall);
}

/** How many pixels lie between them. @param {Sprite} sprite @param {Point} pixel */
export function gapTo({ x, y, across, up, tall }, [px, py]) {
  const beyond = Math.max(0, py - y, y - tall - py);
  return Math.max(0, Math.hypot(px - x, (beyond * across) / up) - across);
}

/**
 * The row of the frontmost unit drawn at a pixel, or else of one close by.
 * @param {Camera} camera @param {Crowd} crowd @param {Point} pixel
 */
export function pickUnit(camera, crowd, pixel) {
  const rows = rowsInView(camera, crowd);
  if (rows.length > MOST_SPRITES) return pickDot(camera, crowd, rows, pixel, PICK_SLACK);
  /** @type {number | undefined} */
  let found;
  let least = PICK_SLACK;
  for (const sprite of sprites(camera, crowd, rows)) {
    const gap = gapTo(sprite, pixel);
    if (gap <= least) [found, least] = [sprite.row, gap];
  }
  return found;
}
