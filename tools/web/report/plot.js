// Paints a range of the run: a bar for each tick, and under them a lane for each sort of event.

import { outcomeColor } from "#web/report/marks.js";
import { count, roundValues } from "#web/report/words.js";
import { drawLabel, traceLine } from "#web/shared/shapes.js";
import { color, HUES } from "#web/shared/theme.js";

/** @import { Bar, Data } from "#web/report/data.d.ts" */
/** @import { Measure } from "#web/report/measures.js" */
/** @typedef {[first: number, last: number]} Range */

export const [LEFT, RIGHT, TOP] = [72, 8, 16];
/** The height of the bars, of the row of ticks under them, and of a lane. */
export const [TALL, AXIS, LANE] = [124, 24, 12];
/** The even scale ends at so many times the usual tick, so that one stall does not flatten the rest. */
const HEADROOM = 3;
/** The share of the height above that, in which the scale is logarithmic. */
const SQUEEZED = 0.3;

export class Plot {
  /** @param {Data} data @param {Measure} measure @param {Range} range @param {number} width */
  constructor(data, measure, range, width) {
    this.data = data;
    this.measure = measure;
    this.range = range;
    this.width = width;
    this.bars = data.bars.filter(({ tick }) => range[0] <= tick && tick <= range[1]);
    const sorted = this.bars.map(measure.total).sort((a, b) => a - b);
    const usual = sorted[Math.floor(0.9 * (sorted.length - 1))] ?? 0;
    this.most = Math.max(1, sorted.at(-1) ?? 0);
    this.even = usual > 0 && this.most > 1.5 * HEADROOM * usual ? HEADROOM * usual : this.most;
  }

  /** Of a tick's left edge. @param {number} tick */
  x(tick) {
    const [first, last] = this.range;
    return LEFT + ((this.width - LEFT - RIGHT) * (tick - first)) / (last + 1 - first);
  }

  /** With a fraction. @param {number} x */
  tickAt(x) {
    return this.range[0] + (x - LEFT) / (this.x(this.range[0] + 1) - LEFT);
  }

  /** @param {number} value */
  #y(value) {
    const { even, most } = this;
    const low = even < most ? 1 - SQUEEZED : 1;
    const share =
      value <= even || even === most
        ? (low * value) / even
        : low + (SQUEEZED * Math.log(value / even)) / Math.log(most / even);
    return TOP + TALL * (1 - share);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number[]} lanes Places among the marks. */
  paint(pen, lanes) {
    this.#drawAxes(pen);
    const columns = this.#columns();
    for (const { left, width, bar } of columns) this.#drawBar(pen, left, width, bar);
    this.#drawBudget(pen);
    this.#drawValues(pen, columns);
    if (this.data.frames.length < this.data.ticks) {
      pen.fillStyle = color("faint");
      const kept = this.data.frames.filter(
        ({ tick }) => this.range[0] <= tick && tick <= this.range[1],
      );
      for (const { tick } of kept) pen.fillRect(this.x(tick + 0.5), TOP + TALL + 2, 1, 4);
    }
    pen.font = "10px system-ui, sans-serif";
    for (const [nth, mark] of lanes.entries())
      this.#drawLane(pen, mark, TOP + TALL + AXIS + nth * LANE);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawAxes(pen) {
    const [[first, last], right] = [this.range, this.width - RIGHT];
    if (this.even < this.most) {
      [pen.fillStyle, pen.globalAlpha] = [color("line"), 0.3];
      pen.fillRect(LEFT, TOP, right - LEFT, TALL * SQUEEZED);
      pen.globalAlpha = 1;
    }
    [pen.fillStyle, pen.strokeStyle] = [color("faint"), color("line")];
    [pen.textAlign, pen.textBaseline] = ["right", "middle"];
    if (this.even < this.most) pen.fillText("log scale", LEFT - 6, TOP + (TALL * SQUEEZED) / 2 - 4);
    pen.beginPath();
    for (const value of roundValues(this.even, 4)) {
      traceLine(pen, [LEFT, this.#y(value)], [right, this.#y(value)]);
      pen.fillText(value ? this.measure.words(value) : "0", LEFT - 6, this.#y(value));
    }
    pen.stroke();
    const step = Math.max(1, roundValues(last - first, this.width / 90)[1] ?? 1);
    pen.textAlign = "center";
    for (let tick = Math.ceil(first / step) * step; tick <= last; tick += step) {
      const half = pen.measureText(count(tick)).width / 2;
      pen.fillText(count(tick), Math.min(this.x(tick + 0.5), this.width - half), TOP + TALL + 15);
    }
  }

  /** Where bars share a pixel, it has the tallest. */
  #columns() {
    const { ticks_a_bar: each, first_tick: first } = this.data;
    /** @type {Map<number, { left: number, width: number, bar: Bar }>} */
    const columns = new Map();
    for (const bar of this.bars) {
      const start = bar.tick - ((bar.tick - first) % each);
      const left = Math.max(LEFT, Math.floor(this.x(start)));
      const room = Math.min(this.width - RIGHT, Math.floor(this.x(start + each))) - left;
      const other = columns.get(left);
      const width = Math.max(1, room > 5 ? room - 1 : room, other?.width ?? 0);
      const isTaller = !other || this.measure.total(bar) > this.measure.total(other.bar);
      columns.set(left, { left, width, bar: isTaller ? bar : other.bar });
    }
    return [...columns.values()];
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} left @param {number} width @param {Bar} bar */
  #drawBar(pen, left, width, bar) {
    const [floor, top] = [this.#y(0), this.#y(this.measure.total(bar))];
    [pen.fillStyle, pen.globalAlpha] = [color("faint"), 0.35];
    pen.fillRect(left, top, width, floor - top);
    pen.globalAlpha = 1;
    // Layers keep their proportions, also in a bar that reaches the logarithmic part.
    const parts = this.measure.parts(bar);
    const sum = parts.reduce((sum, part) => sum + part, 0);
    let y = floor;
    for (const [layer, part] of sum > 0 ? parts.entries() : []) {
      const height = ((floor - this.#y(sum)) * part) / sum;
      y -= height;
      pen.fillStyle = color(HUES[layer]);
      pen.fillRect(left, y, width, height);
    }
  }

  /** Of the bars that stand out, as many as have room. @param {CanvasRenderingContext2D} pen @param {{ left: number, width: number, bar: Bar }[]} columns */
  #drawValues(pen, columns) {
    const { total, words } = this.measure;
    const tallest = columns.toSorted((a, b) => total(b.bar) - total(a.bar));
    /** @type {number[]} */
    const taken = [];
    for (const { left, width, bar } of tallest.filter(
      (it, nth) => nth === 0 || total(it.bar) > this.even,
    )) {
      const x = Math.max(LEFT + 24, Math.min(this.width - 28, left + width / 2));
      if (taken.some((other) => Math.abs(other - x) < 54)) continue;
      taken.push(x);
      drawLabel(pen, words(total(bar)), x, this.#y(total(bar)) - 8, "center");
    }
  }

  /** It never sets the scale. @param {CanvasRenderingContext2D} pen */
  #drawBudget(pen) {
    const { budget = Infinity, words } = this.measure;
    if (budget > this.most) return;
    const [y, right] = [this.#y(budget), this.width - RIGHT];
    [pen.strokeStyle, pen.lineWidth] = [color("ink"), 1.5];
    pen.setLineDash([6, 4]);
    pen.beginPath();
    traceLine(pen, [LEFT, y], [right, y]);
    pen.stroke();
    pen.setLineDash([]);
    drawLabel(pen, `budget ${words(budget)}`, right - 4, y - 9, "right");
  }

  /** The more of it a tick has, the stronger its mark. @param {CanvasRenderingContext2D} pen @param {number} mark @param {number} top */
  #drawLane(pen, mark, top) {
    const name = this.data.marks[mark];
    [pen.fillStyle, pen.textAlign] = [color("faint"), "right"];
    pen.fillText(name, LEFT - 6, top + LANE / 2 - 1);
    /** @type {Map<number, number>} */
    const pixels = new Map();
    const width = Math.max(3, Math.floor(this.x(1) - this.x(0)));
    for (const { tick, marks } of this.bars.filter((bar) => bar.marks[mark] > 0)) {
      const left = Math.floor(this.x(tick + 0.5) - width / 2);
      for (let x = left; x < left + width; x++)
        pixels.set(x, Math.max(pixels.get(x) ?? 0, marks[mark]));
    }
    const most = Math.max(...pixels.values());
    pen.fillStyle = color(
      name === "death" ? "bad" : name === "hit" ? "orange" : outcomeColor(name),
    );
    for (const [x, amount] of pixels) {
      pen.globalAlpha = 0.25 + (0.75 * amount) / most;
      pen.fillRect(x, top + 1, 1, LANE - 4);
    }
    pen.globalAlpha = 1;
  }
}
