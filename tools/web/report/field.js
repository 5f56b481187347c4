// Paints one frame of the replay, and finds the unit under a pixel.

import { drawBoxes, drawImpacts, LABEL_RADIUS } from "#web/report/attacks.js";
import { rowOf } from "#web/report/frames.js";
import { Ground } from "#web/report/ground.js";
import { Kinds } from "#web/report/kinds.js";
import { drawCells, drawLoad } from "#web/report/overlays.js";
import {
  drawCrowd,
  drawSprite,
  gapTo,
  isDotted,
  pickUnit,
  spriteOf,
  traceSprite,
} from "#web/shared/crowd.js";
import { drawBounds, drawLabel, drawOutline } from "#web/shared/shapes.js";
import { color } from "#web/shared/theme.js";

/** @import { Data, Frame } from "#web/report/data.d.ts" */
/** @import { Bounds, Camera, Point } from "#web/shared/camera.js" */
/** @import { Crowd } from "#web/shared/crowd.js" */
/** @import { Outline } from "#web/shared/shapes.js" */
/** @import { View } from "#web/shared/viewport.js" */
/** @typedef {{ units: number[], outlines: Outline[] }} Focus What the side panel is about. */

const MOST_HEROES = 100;
/** A kind is rare that has at most so many units, and one in so many of all. */
const RARE = 25;
/** In pixels. */
const HERO_RADIUS = 5;
const LEAST_HALF_VIEW = 4;

export class Field {
  layers = { boxes: true, hits: true, cells: false, load: false };
  /** @type {Focus} */
  focus = { units: [], outlines: [] };

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.kinds = new Kinds(data);
    this.ground = new Ground(data.ground);
    this.named = Object.keys(data.names).map(Number);
  }

  /** @param {Frame} frame @returns {Crowd} */
  #crowd(frame) {
    return Object.create(frame.bodies, { look: { value: this.kinds.of(frame).look } });
  }

  /** @param {View} view @param {Frame} frame @returns {string[]} What to tell the viewer. */
  paint(view, frame) {
    const [{ layers, data, kinds }, crowd] = [this, this.#crowd(frame)];
    this.ground.draw(view);
    if (data.scenery.bounds) drawBounds(view, data.scenery.bounds, "wall", { stroke: 0.7 });
    const notes = [
      layers.cells && drawCells(view, frame),
      layers.boxes && drawBoxes(view, frame, kinds.colors),
    ];
    drawCrowd(view, crowd, kinds.looks);
    notes.push(layers.load && drawLoad(view, frame));
    const heroes = this.#heroes(view.camera, frame);
    if (heroes.length === 0) this.#drawFocus(view, frame);
    if (layers.hits) drawImpacts(view, frame, data.outcomes);
    for (const sprite of heroes) {
      drawSprite(view, crowd, sprite, kinds.looks[crowd.look[sprite.row]], "ink");
    }
    if (heroes.length > 0) this.#drawFocus(view, frame);
    this.#drawNames(view, frame);
    return notes.filter((note) => typeof note === "string");
  }

  /**
   * The named units of a crowd and its rare kinds, which are drawn over all else, and large enough to see.
   * @param {Camera} camera @param {Frame} frame
   */
  #heroes(camera, frame) {
    const { look, counts } = this.kinds.of(frame);
    const most = Math.min(MOST_HEROES, look.length / 2);
    const rows = new Set(
      this.named.length < most ? this.named.flatMap((id) => rowOf(frame, id) ?? []) : [],
    );
    const isRare = counts.map((count) => count <= Math.min(RARE, look.length / RARE));
    for (let row = 0; row < look.length && rows.size < most; row++) {
      if (isRare[look[row]]) rows.add(row);
    }
    const sprites = [...rows].map((row) => spriteOf(camera, frame.bodies, row, HERO_RADIUS));
    return sprites.sort((p, q) => p.y - q.y);
  }

  /** @param {Camera} camera @param {Frame} frame @param {Point} pixel */
  pick(camera, frame, pixel) {
    const hero = this.#heroes(camera, frame).findLast((sprite) => gapTo(sprite, pixel) === 0);
    const row = hero?.row ?? pickUnit(camera, this.#crowd(frame), pixel);
    return row === undefined ? undefined : frame.bodies.id[row];
  }

  /** @param {View} view @param {Frame} frame */
  #drawFocus(view, frame) {
    const { pen, camera } = view;
    for (const outline of this.focus.outlines) drawOutline(view, outline, "ink", { width: 1.5 });
    const isFlat = this.focus.units.length > 0 && isDotted(camera, frame.bodies);
    for (const row of this.focus.units.flatMap((id) => rowOf(frame, id) ?? [])) {
      const sprite = spriteOf(camera, frame.bodies, row);
      const [across, up] = [sprite.across + 4, (isFlat ? sprite.across : sprite.up) + 4];
      traceSprite(pen, { ...sprite, across, up, tall: isFlat ? 0 : sprite.tall });
      [pen.strokeStyle, pen.lineWidth] = [color("ink"), 2.5];
      pen.stroke();
    }
  }

  /** A name that would cover another is left out. @param {View} view @param {Frame} frame */
  #drawNames({ pen, camera }, frame) {
    /** @type {{ x: number, y: number, half: number }[]} */
    const drawn = [];
    const least = this.named.length > MOST_HEROES ? LABEL_RADIUS : 0;
    for (const id of this.named) {
      const row = rowOf(frame, id);
      if (row === undefined || frame.bodies.radius[row] * camera.scale < least) continue;
      const { x, y: foot, up } = spriteOf(camera, frame.bodies, row, HERO_RADIUS);
      if (x < 0 || x > camera.width || foot < 0 || foot > camera.height) continue;
      const [y, half] = [foot + up + 11, pen.measureText(this.data.names[id]).width / 2];
      if (drawn.some((it) => Math.abs(it.y - y) < 13 && Math.abs(it.x - x) < it.half + half))
        continue;
      drawn.push({ x, y, half });
      drawLabel(pen, this.data.names[id], x, y, "center");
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
