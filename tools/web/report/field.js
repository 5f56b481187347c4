// Paints one frame of the replay.

import { gather, outlineOf, rowOf, unsqueeze } from "#web/report/frames.js";
import { drawMark, outcomeColor } from "#web/report/marks.js";
import { count, figure } from "#web/report/words.js";
import { drawCrowd, drawDots, spriteOf, traceSprite } from "#web/shared/crowd.js";
import { drawBounds, drawGrid, drawOutline, onGround } from "#web/shared/shapes.js";
import { color, factionColors } from "#web/shared/theme.js";

/** @import { Data, Frame } from "#web/report/data.d.ts" */
/** @import { Bounds } from "#web/shared/camera.js" */
/** @import { Outline } from "#web/shared/shapes.js" */
/** @import { View } from "#web/shared/viewport.js" */
/** @typedef {{ units: number[], outlines: Outline[] }} Focus What the side panel is about. */

/** With more in view, boxes are left out and marks become dots. */
const MOST_SHAPES = 1200;
/** The least side of a square of the query load, in pixels. */
const LOAD_SQUARE = 14;
/** From this radius on, in pixels, a unit has room for words. */
const LABEL_RADIUS = 9;
const LEAST_HALF_VIEW = 4;

export class Field {
  layers = { boxes: true, hits: true, cells: false, load: false };
  /** @type {Focus} */
  focus = { units: [], outlines: [] };
  /** @type {{ cells: Uint8Array, image?: OffscreenCanvas, ink?: string } | undefined} */
  #walls;

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.colors = factionColors(data.scenery.factions);
  }

  async load() {
    if (this.data.walls) this.#walls = { cells: await unsqueeze(this.data.walls) };
  }

  /** @param {View} view @param {Frame} frame @returns {string[]} What to tell the viewer. */
  paint(view, frame) {
    const { layers, data } = this;
    this.#drawWalls(view);
    if (data.scenery.bounds) drawBounds(view, data.scenery.bounds, "wall", { stroke: 0.7 });
    const notes = [
      layers.cells && drawCells(view, frame),
      layers.boxes && this.#boxes(view, frame),
    ];
    drawCrowd(view, frame.bodies, this.colors);
    notes.push(layers.load && drawLoad(view, frame));
    this.#drawFocus(view, frame);
    if (layers.hits) this.#drawImpacts(view, frame);
    this.#drawNames(view, frame);
    return notes.filter((note) => typeof note === "string");
  }

  /** @param {View} view */
  #drawWalls({ pen, camera }) {
    const [walls, map] = [this.#walls, this.data.scenery.walls];
    if (!walls || !map) return;
    if (!walls.image || walls.ink !== color("wall")) {
      [walls.image, walls.ink] = [wallImage(walls.cells, map.width, map.height), color("wall")];
    }
    const { a, b, c, d, e, f } = camera.matrix();
    pen.save();
    pen.transform(a, b, c, d, e, f);
    pen.imageSmoothingEnabled = camera.scale * map.cell_size < 1;
    const [width, height] = [map.width * map.cell_size, map.height * map.cell_size];
    pen.drawImage(walls.image, ...map.origin, width, height);
    pen.restore();
    onGround({ pen, camera }, "wall", { width: 2 }, () => pen.rect(...map.origin, width, height));
  }

  /** @param {View} view @param {Frame} frame */
  #boxes(view, frame) {
    const { boxes, attacks, bodies } = frame;
    const reach = (/** @type {number} */ row) =>
      boxes.first[row] +
      (boxes.shape[row] === 1 ? boxes.second[row] : 0) +
      Math.hypot(attacks.sweepX[boxes.instance[row]], attacks.sweepY[boxes.instance[row]]);
    const rows = within(view.camera.visible(), boxes, reach);
    if (rows.length > MOST_SHAPES) return `Zoom in to see the ${count(rows.length)} attack boxes.`;
    const style = rows.length > 100 ? { fill: 0.07, stroke: 0.45 } : { fill: 0.14, stroke: 0.9 };
    for (const row of rows) {
      const owner = rowOf(frame, attacks.source[boxes.instance[row]]);
      const hue = owner === undefined ? "gray" : this.colors[bodies.faction[owner]];
      drawOutline(view, outlineOf(frame, row), hue, style);
    }
    return false;
  }

  /** @param {View} view @param {Frame} frame */
  #drawImpacts(view, { impacts, bodies }) {
    const { pen, camera } = view;
    const { outcomes } = this.data;
    const [x, y, radius] = [bodies.x, bodies.y, bodies.radius].map((it) =>
      gather(it, impacts.body),
    );
    const rows = within(camera.visible(), { x, y }, (row) => radius[row]);
    if (rows.length > MOST_SHAPES) {
      drawDots(view, { x, y, radius }, rows, outcomes.map(outcomeColor), impacts.outcome, 0.5);
      return;
    }
    let before = 0;
    for (const row of rows) {
      before = impacts.body[row - 1] === impacts.body[row] ? before + 1 : 0;
      const { x, y, across, tall } = spriteOf(camera, bodies, impacts.body[row]);
      const size = Math.min(1.5, 0.35 + across / 12);
      const [left, top] = [x + across * 0.6, y - tall / 2 + Math.min(before, 4) * 9 * size];
      drawMark(pen, outcomes[impacts.outcome[row]], left, top, size);
      if (across >= LABEL_RADIUS && impacts.damage[row] > 0 && before < 4) {
        const text = `${figure(impacts.damage[row])}${impacts.crit[row] ? " crit" : ""}`;
        drawLabel(pen, text, left + 8 * size, top, "left");
      }
    }
  }

  /** @param {View} view @param {Frame} frame */
  #drawFocus(view, frame) {
    for (const outline of this.focus.outlines) drawOutline(view, outline, "ink", { width: 1.5 });
    for (const id of this.focus.units) {
      const row = rowOf(frame, id);
      if (row === undefined) continue;
      const sprite = spriteOf(view.camera, frame.bodies, row);
      traceSprite(view.pen, { ...sprite, across: sprite.across + 4, up: sprite.up + 4 });
      [view.pen.strokeStyle, view.pen.lineWidth] = [color("ink"), 2.5];
      view.pen.stroke();
    }
  }

  /** @param {View} view @param {Frame} frame */
  #drawNames({ pen, camera }, frame) {
    const names = Object.entries(this.data.names);
    for (const [id, name] of names.length > MOST_SHAPES ? [] : names) {
      const row = rowOf(frame, Number(id));
      if (row === undefined) continue;
      const { x, y, across, up } = spriteOf(camera, frame.bodies, row);
      if (across >= LABEL_RADIUS) drawLabel(pen, name, x, y + up + 13, "center");
    }
  }
}

/** Bounds around a frame's units. @param {Frame} frame @returns {Bounds} */
export function boundsOf({ bodies }) {
  const [x, y] = [bodies.x, bodies.y].map((values) => {
    if (values.length === 0) return [-LEAST_HALF_VIEW, LEAST_HALF_VIEW];
    const { radius } = bodies;
    const low = values.reduce((low, it, row) => Math.min(low, it - radius[row]), Infinity);
    const high = values.reduce((high, it, row) => Math.max(high, it + radius[row]), low);
    const half = Math.max(LEAST_HALF_VIEW, (high - low) / 2 + 2);
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  });
  return [
    [x[0], y[0]],
    [x[1], y[1]],
  ];
}

/**
 * @param {Bounds} bounds @param {Record<"x" | "y", Float64Array>} places
 * @param {(row: number) => number} reach
 */
function within([low, high], { x, y }, reach) {
  const rows = new Uint32Array(x.length);
  let found = 0;
  for (let row = 0; row < x.length; row++) {
    const outside = Math.max(low[0] - x[row], x[row] - high[0], low[1] - y[row], y[row] - high[1]);
    if (outside <= 0 || outside <= reach(row)) rows[found++] = row;
  }
  return rows.subarray(0, found);
}

/** A pixel for each cell. @param {Uint8Array} cells @param {number} width @param {number} height */
function wallImage(cells, width, height) {
  const canvas = new OffscreenCanvas(width, height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const image = new ImageData(width, height);
  for (let cell = 0; cell < cells.length; cell++) image.data[4 * cell + 3] = 255 * cells[cell];
  pen.putImageData(image, 0, 0);
  [pen.globalCompositeOperation, pen.fillStyle] = ["source-in", color("wall")];
  pen.fillRect(0, 0, width, height);
  return canvas;
}

/** @param {View} view @param {Frame} frame */
function drawCells(view, { cells }) {
  if (!cells) return "The index of this tick is not a grid.";
  const size = `Grid cells are ${cells.size.map(figure).join(" by ")}`;
  return drawGrid(view, cells.size, "wall", cells.corner) ? `${size}.` : `${size}: zoom in.`;
}

/** Shades squares by the shapes tested for the queries that start in them. @param {View} view @param {Frame} frame */
function drawLoad(view, { boxes, attacks }) {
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

/**
 * @param {CanvasRenderingContext2D} pen @param {string} text
 * @param {number} x @param {number} y @param {CanvasTextAlign} align
 */
function drawLabel(pen, text, x, y, align) {
  [pen.textAlign, pen.textBaseline, pen.lineJoin, pen.lineWidth] = [align, "middle", "round", 3];
  [pen.fillStyle, pen.strokeStyle] = [color("ink"), color("ground")];
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
