// Each outcome's mark. They differ in shape as well as in color.

import { svg } from "#web/shared/dom.js";
import { stamp } from "#web/shared/stamps.js";
import { color } from "#web/shared/theme.js";

/** @import { Color } from "#web/shared/theme.js" */

/** Paths within 7 of the origin. @type {Record<string, [Color, string]>} */
const MARKS = {
  hit: ["yellow", "M0-7 2-2 7 0 2 2 0 7-2 2-7 0-2-2Z"],
  guarded: ["green", "M-5-5H5V1L0 6-5 1Z"],
  evaded: ["sky", "M-5 0A5 5 0 0 1 5 0 5 5 0 0 1-5 0Z"],
  countered: ["pink", "M0-6 6 5H-6Z"],
  clashed: ["orange", "M-6-5 6 5V-5L-6 5Z"],
  invulnerable: ["gray", "M-4.5-4.5H4.5V4.5H-4.5Z"],
};
/** For those that never became a contact. @type {[Color, string]} */
const NO_CONTACT = ["gray", "M-5-1.5H5V1.5H-5Z"];
const EDGE = "#1b1f24";

/** @param {string} outcome */
export function outcomeColor(outcome) {
  return (MARKS[outcome] ?? NO_CONTACT)[0];
}

/** @param {string} outcome */
export function markIcon(outcome) {
  const [hue, d] = MARKS[outcome] ?? NO_CONTACT;
  const path = svg("path", { d, fill: `var(--${hue})`, stroke: EDGE, "stroke-width": 0.7 });
  return svg("svg", { class: "mark", viewBox: "-7 -7 14 14", "aria-hidden": "true" }, path);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {string} outcome
 * @param {number} x @param {number} y @param {number} size 1 is that of an icon.
 */
export function drawMark(pen, outcome, x, y, size) {
  const [hue, d] = MARKS[outcome] ?? NO_CONTACT;
  stamp(pen, `${outcome} ${size.toFixed(1)}`, x, y, [8 * size, 8 * size, 8 * size], (pen) => {
    const path = new Path2D(d);
    pen.scale(size, size);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [color(hue), EDGE, 0.7];
    pen.fill(path);
    pen.stroke(path);
  });
}
