// What the spatial index did on a tick: its cells, and where queries tested many shapes.

import { within } from "#web/report/frames.js";
import { count, figure } from "#web/report/words.js";
import { drawGrid, onGround } from "#web/shared/shapes.js";

/** @import { Frame } from "#web/report/data.d.ts" */
/** @import { View } from "#web/shared/viewport.js" */

/** The least side of a square of the query load, in pixels. */
const LOAD_SQUARE = 14;

/** @param {View} view @param {Frame} frame */
export function drawCells(view, { cells }) {
  if (!cells) return "The index of this tick is not a grid.";
  const size = `Grid cells are ${cells.size.map(figure).join(" by ")}`;
  return drawGrid(view, cells.size, "wall", cells.corner) ? `${size}.` : `${size}: zoom in.`;
}

/** Shades squares by the shapes tested for the queries that start in them. @param {View} view @param {Frame} frame */
export function drawLoad(view, { boxes, attacks }) {
  const side = 2 ** Math.ceil(Math.log2(LOAD_SQUARE / view.camera.scale));
  /** @type {Map<string, { x: number, y: number, tested: number }>} */
  const squares = new Map();
  let most = 0;
  for (const row of within(view.camera.visible(), boxes, () => side)) {
    if (boxes.instance[row] === boxes.instance[row - 1]) continue;
    const [x, y] = [boxes.x[row], boxes.y[row]].map((it) => Math.floor(it / side) * side);
    const square = squares.get(`${x} ${y}`) ?? { x, y, tested: 0 };
    square.tested += attacks.tested[boxes.instance[row]];
    squares.set(`${x} ${y}`, square);
    most = Math.max(most, square.tested);
  }
  if (most === 0) return "No query in view tested a shape.";
  for (const { x, y, tested } of squares.values()) {
    const style = { fill: (0.85 * tested) / most, stroke: 0 };
    onGround(view, "ink", style, (pen) => pen.rect(x, y, side, side));
  }
  return `Query load: the strongest square, of side ${figure(side)}, tested ${count(most)} shapes.`;
}
