// Draws what lies flat on the ground: boxes, lines and marks.

import { color } from "#web/shared/theme.js";

/** @import { Bounds, Point } from "#web/shared/camera.js" */
/** @import { Color } from "#web/shared/theme.js" */
/** @import { View } from "#web/shared/viewport.js" */
/**
 * @typedef {{ shape: "circle", radius: number }
 *   | { shape: "rect", length: number, width: number }
 *   | { shape: "sector", radius: number, angle: number }} Figure
 */
/**
 * As in `fracas explain --json`; `sweep` is how far the figure travels on this tick.
 * @typedef {Figure & { center: Point, facing: number, sweep?: Point | null }} Outline
 */
/** @typedef {{ fill?: number, stroke?: number, width?: number }} Style Opacities, and pixels. */

export const RADIANS = Math.PI / 180;

/**
 * Paints a path that `trace` gives in world coordinates, with lines of even width.
 * @param {View} view @param {Color} hue @param {Style} style
 * @param {(pen: CanvasRenderingContext2D) => void} trace
 */
export function onGround({ pen, camera }, hue, { fill = 0, stroke = 1, width = 1 }, trace) {
  const { a, b, c, d, e, f } = camera.matrix();
  pen.save();
  pen.transform(a, b, c, d, e, f);
  pen.beginPath();
  trace(pen);
  pen.restore();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [color(hue), color(hue), width];
  pen.globalAlpha = fill;
  if (fill > 0) pen.fill();
  pen.globalAlpha = stroke;
  if (stroke > 0) pen.stroke();
  pen.globalAlpha = 1;
}

/** @param {View} view @param {Outline} outline @param {Color} hue @param {Style} [style] */
export function drawOutline(view, outline, hue, style = { fill: 0.15 }) {
  onGround(view, hue, style, (pen) => traceOutline(pen, outline));
}

/** Adds it to the path. All wind the same way. @param {CanvasRenderingContext2D} pen @param {Outline} outline */
export function traceOutline(pen, outline) {
  const { center, sweep } = outline;
  pen.save();
  pen.translate(center[0], center[1]);
  if (sweep) {
    // In flight a box counts as the circle around it.
    const [length, radius] = [Math.hypot(...sweep), extent(outline)];
    pen.rotate(Math.atan2(sweep[1], sweep[0]));
    pen.moveTo(0, radius);
    pen.arc(0, 0, radius, Math.PI / 2, -Math.PI / 2);
    pen.arc(length, 0, radius, -Math.PI / 2, Math.PI / 2);
  } else {
    pen.rotate(outline.facing * RADIANS);
    traceFigure(pen, outline);
  }
  pen.closePath();
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Figure} figure */
function traceFigure(pen, figure) {
  if (figure.shape === "rect") {
    pen.rect(-figure.length / 2, -figure.width / 2, figure.length, figure.width);
    return;
  }
  const angle = figure.shape === "sector" ? figure.angle : 360;
  pen.moveTo(angle < 360 ? 0 : -figure.radius, 0);
  pen.arc(0, 0, figure.radius, (-angle / 2) * RADIANS, (angle / 2) * RADIANS);
}

/** How far a figure reaches from its center. @param {Figure} figure */
export function extent(figure) {
  return figure.shape === "rect" ? Math.hypot(figure.length, figure.width) / 2 : figure.radius;
}

/**
 * Rules the ground in cells, unless they would be too small to see.
 * @param {View} view @param {number | Point} sides @param {Color} [hue] @param {Point} [origin]
 * @returns {boolean} Whether it did.
 */
export function drawGrid(view, sides, hue = "line", origin = [0, 0]) {
  const sizes = typeof sides === "number" ? [sides, sides] : sides;
  if (Math.min(...sizes) * view.camera.scale < 4) return false;
  const [low, high] = view.camera.visible();
  const lines = (/** @type {0 | 1} */ axis) => {
    const size = sizes[axis];
    const first = origin[axis] + Math.ceil((low[axis] - origin[axis]) / size) * size;
    const length = Math.floor((high[axis] - first) / size) + 1;
    return Array.from({ length }, (_, nth) => first + nth * size);
  };
  onGround(view, hue, { stroke: 0.6 }, (pen) => {
    for (const x of lines(0)) traceLine(pen, [x, low[1]], [x, high[1]]);
    for (const y of lines(1)) traceLine(pen, [low[0], y], [high[0], y]);
  });
  return true;
}

/** @param {View} view @param {Bounds} bounds @param {Color} hue @param {Style} style */
export function drawBounds(view, [low, high], hue, style) {
  onGround(view, hue, style, (pen) => pen.rect(low[0], low[1], high[0] - low[0], high[1] - low[1]));
}

/** @param {CanvasRenderingContext2D} pen @param {Point} from @param {Point} to */
export function traceLine(pen, from, to) {
  pen.moveTo(from[0], from[1]);
  pen.lineTo(to[0], to[1]);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {string} text
 * @param {number} x @param {number} y @param {CanvasTextAlign} align
 */
export function drawLabel(pen, text, x, y, align) {
  [pen.textAlign, pen.textBaseline, pen.lineJoin, pen.lineWidth] = [align, "middle", "round", 3];
  [pen.fillStyle, pen.strokeStyle] = [color("ink"), color("ground")];
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
