// Draws a frame's attack boxes, and marks what they met.

import { gather, outlineOf, rowOf, within } from "#web/report/frames.js";
import { drawMark, outcomeColor } from "#web/report/marks.js";
import { count, figure } from "#web/report/words.js";
import { spriteOf } from "#web/shared/crowd.js";
import { drawDots } from "#web/shared/dots.js";
import { drawLabel, extent, onGround, traceOutline } from "#web/shared/shapes.js";

/** @import { Frame } from "#web/report/data.d.ts" */
/** @import { Outline } from "#web/shared/shapes.js" */
/** @import { Color } from "#web/shared/theme.js" */
/** @import { View } from "#web/shared/viewport.js" */

/** With more in view, boxes are left out. */
const MOST_BOXES = 1200;
/** With more, they are not filled. */
const MOST_FILLED = 40;
/** With more in view, marks become dots. */
const MOST_MARKS = 250;
/** From this radius on, in pixels, a unit has room for words. */
export const LABEL_RADIUS = 9;

/**
 * A faction's boxes are filled as one shape, and lines fade as they crowd, so that no pile turns opaque.
 * @param {View} view @param {Frame} frame @param {Color[]} colors By faction.
 */
export function drawBoxes(view, frame, colors) {
  const { boxes, attacks, bodies } = frame;
  const reach = (/** @type {number} */ row) =>
    boxes.first[row] +
    (boxes.shape[row] === 1 ? boxes.second[row] : 0) +
    Math.hypot(attacks.sweepX[boxes.instance[row]], attacks.sweepY[boxes.instance[row]]);
  const rows = within(view.camera.visible(), boxes, reach);
  if (rows.length > MOST_BOXES) return `Zoom in to see the ${count(rows.length)} attack boxes.`;
  const all = Array.from(rows, (row) => {
    const owner = rowOf(frame, attacks.source[boxes.instance[row]]);
    /** @type {Color} */
    const hue = owner === undefined ? "gray" : colors[bodies.faction[owner]];
    return { hue, outline: outlineOf(frame, row) };
  });
  for (const hue of all.length > MOST_FILLED ? [] : new Set(all.map((it) => it.hue))) {
    onGround(view, hue, { fill: 0.14, stroke: 0 }, (pen) => {
      for (const it of all) if (it.hue === hue) traceOutline(pen, it.outline);
    });
  }
  const layers = depthOfLines(
    all.map((it) => it.outline),
    view.camera.scale,
  );
  for (const [nth, { hue, outline }] of all.entries()) {
    const stroke = Math.max(0.02, Math.min(0.9, 0.3 / layers[nth]));
    onGround(view, hue, { stroke }, (pen) => traceOutline(pen, outline));
  }
  return false;
}

/**
 * About how many lines lie on a pixel near each outline, going by those of its size in its square.
 * @param {Outline[]} outlines @param {number} scale
 */
function depthOfLines(outlines, scale) {
  /** @type {Map<string, number>} */
  const piles = new Map();
  const squares = outlines.map((outline) => {
    const side = 2 ** Math.ceil(Math.log2(Math.max(1 / scale, extent(outline))));
    const key = `${side} ${outline.center.map((part) => Math.round(part / side))}`;
    piles.set(key, (piles.get(key) ?? 0) + 1);
    return { key, pixels: side * scale };
  });
  return squares.map(({ key, pixels }) => (((piles.get(key) ?? 1) - 1) * 6) / Math.max(6, pixels));
}

/** A unit has one mark for each outcome, beside it. @param {View} view @param {Frame} frame @param {string[]} outcomes */
export function drawImpacts(view, { impacts, bodies }, outcomes) {
  const { pen, camera } = view;
  const [x, y, radius] = [bodies.x, bodies.y, bodies.radius].map((it) => gather(it, impacts.body));
  const rows = within(camera.visible(), { x, y }, (row) => radius[row]);
  /** By body and outcome. @type {Map<number, Map<number, { count: number, damage: number, crit: boolean }>>} */
  const struck = new Map();
  for (const row of rows) {
    const own = struck.get(impacts.body[row]) ?? new Map();
    const sum = own.get(impacts.outcome[row]) ?? { count: 0, damage: 0, crit: false };
    sum.count++;
    sum.damage += impacts.damage[row];
    sum.crit ||= impacts.crit[row] > 0;
    struck.set(impacts.body[row], own.set(impacts.outcome[row], sum));
    if (struck.size <= MOST_MARKS) continue;
    const looks = outcomes.map((it) => ({ hue: outcomeColor(it), variant: 0 }));
    return drawDots(view, { x, y, radius, look: impacts.outcome }, rows, looks, 0.5);
  }
  for (const [body, own] of struck) {
    const { x, y, across, up, tall } = spriteOf(camera, bodies, body);
    const size = Math.min(1.3, 0.35 + across / 12);
    for (const [nth, [outcome, { count, damage, crit }]] of [...own].entries()) {
      const [left, top] = [x + across * 0.85, y - tall - up * 0.6 + nth * 12 * size];
      drawMark(pen, outcomes[outcome], left, top, size);
      if (across < LABEL_RADIUS || struck.size > MOST_MARKS / 4) continue;
      const parts = [damage > 0 && figure(damage), count > 1 && `from ${count}`, crit && "crit"];
      drawLabel(pen, parts.filter(Boolean).join(" "), left + 8 * size, top, "left");
    }
  }
}
