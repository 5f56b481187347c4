// Stage times stacked over ticks, with the budget line.

import { swatch } from "#web/report/parts.js";
import { count, plural, roundValues, time } from "#web/report/words.js";
import { el, fill } from "#web/shared/dom.js";
import { traceLine } from "#web/shared/shapes.js";
import { Surface } from "#web/shared/surface.js";
import { color, HUES } from "#web/shared/theme.js";

/** @import { Bar, Data } from "#web/report/data.d.ts" */

const [LEFT, RIGHT, TOP, BOTTOM] = [58, 8, 20, 26];
/** A click this many pixels from a spike means the spike. */
const SNAP = 4;
/** The axis ends at so many times the usual tick, so that one stall does not flatten the rest. */
const HEADROOM = 5;

export class Chart {
  /** An element, so that a step of the replay paints no bars. */
  #cursor = el("div", { class: "cursor", style: `top: ${TOP - 2}px; bottom: ${BOTTOM - 8}px` });
  #top;

  /** @param {Data} data @param {(tick: number) => void} go */
  constructor(data, go) {
    this.data = data;
    const sorted = data.bars.map((bar) => bar.ns).sort((a, b) => a - b);
    const usual = sorted[Math.floor(0.9 * (sorted.length - 1))];
    const top = Math.min(data.run.tick_ns.max, HEADROOM * usual);
    this.#top = 1.04 * Math.max(1, top, data.budget_ns < 4 * top ? data.budget_ns : 0);

    const readout = el("span", { class: "faint readout" });
    const canvas = el("canvas", {
      class: "chart",
      role: "img",
      "aria-label": "Stage times by tick",
      click: (event) => go(this.#barAt(event.offsetX).tick),
      pointermove: (event) => fill(readout, describe(this.#barAt(event.offsetX))),
      pointerleave: () => fill(readout),
    });
    this.surface = new Surface(canvas, (pen) => this.#paint(pen));
    const stages = Object.keys(data.run.stages);
    const legend = stages.map((stage, nth) => el("span", {}, swatch(HUES[nth]), stage));
    const caption = el(
      "div",
      { class: "row small" },
      "Each tick's time, by stage:",
      legend,
      readout,
    );
    this.element = el("div", {}, el("div", { class: "timeline" }, canvas, this.#cursor), caption);
  }

  /** @param {number} tick */
  show(tick) {
    const share = (tick + 0.5 - this.data.first_tick) / this.data.ticks;
    this.#cursor.style.left = `calc(${LEFT - 1}px + (100% - ${LEFT + RIGHT}px) * ${share})`;
  }

  /** @param {number} tick */
  #x(tick) {
    return (
      LEFT + ((this.surface.width - LEFT - RIGHT) * (tick - this.data.first_tick)) / this.data.ticks
    );
  }

  /** @param {number} ns */
  #y(ns) {
    return TOP + (this.surface.height - TOP - BOTTOM) * Math.max(0, 1 - ns / this.#top);
  }

  /** The tallest bar close to `x`, or else the closest. @param {number} x */
  #barAt(x) {
    const gap = (/** @type {Bar} */ bar) => Math.max(SNAP, Math.abs(this.#x(bar.tick + 0.5) - x));
    return this.data.bars.reduce((a, b) => ((gap(b) - gap(a) || a.ns - b.ns) < 0 ? b : a));
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paint(pen) {
    this.#drawAxes(pen);
    this.#drawBars(pen);
    this.#drawBudget(pen);
    const floor = this.#y(0);
    if (this.data.frames.length < this.data.ticks) {
      pen.fillStyle = color("faint");
      for (const { tick } of this.data.frames) pen.fillRect(this.#x(tick + 0.5), floor + 2, 1, 5);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawAxes(pen) {
    const { width, height } = this.surface;
    [pen.fillStyle, pen.strokeStyle] = [color("faint"), color("line")];
    [pen.textAlign, pen.textBaseline] = ["right", "middle"];
    pen.beginPath();
    for (const ns of roundValues(this.#top, 5)) {
      traceLine(pen, [LEFT, this.#y(ns)], [width - RIGHT, this.#y(ns)]);
      pen.fillText(ns ? time(ns) : "0", LEFT - 6, this.#y(ns));
    }
    pen.stroke();
    pen.textAlign = "center";
    for (const nth of roundValues(this.data.ticks - 1, width / 100).filter(Number.isInteger)) {
      const tick = this.data.first_tick + nth;
      pen.fillText(`${nth ? "" : "tick "}${count(tick)}`, this.#x(tick + 0.5), height - 9);
    }
  }

  /** Where bars share a pixel, it shows the slowest. @param {CanvasRenderingContext2D} pen */
  #drawBars(pen) {
    const { bars, ticks_a_bar: each, first_tick: first, ticks } = this.data;
    /** @type {Map<number, Bar>} */
    const columns = new Map();
    bars.forEach((bar, nth) => {
      const left = Math.floor(this.#x(first + nth * each));
      if (bar.ns >= (columns.get(left)?.ns ?? 0)) columns.set(left, bar);
    });
    const edges = [...columns.keys(), this.#x(first + ticks)];
    [...columns].forEach(([left, bar], nth) => {
      const room = edges[nth + 1] - left;
      const width = room > 5 ? room - 1 : room;
      let sum = 0;
      bar.stage_ns.forEach((ns, stage) => {
        pen.fillStyle = color(HUES[stage]);
        pen.fillRect(left, this.#y(sum), width, this.#y(sum + ns) - this.#y(sum));
        sum += ns;
      });
      if (bar.ns <= this.#top) return;
      pen.fillStyle = color("bad");
      pen.fill(new Path2D(`M${left + width / 2} ${TOP - 7}l4 6h-8Z`));
    });
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawBudget(pen) {
    const [budget, right] = [this.data.budget_ns, this.surface.width - RIGHT];
    const y = this.#y(budget);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [color("ink"), color("ink"), 1.5];
    pen.setLineDash([6, 4]);
    pen.beginPath();
    traceLine(pen, [LEFT, y], [right, y]);
    if (budget <= this.#top) pen.stroke();
    pen.setLineDash([]);
    const label = `budget ${time(budget)}${budget > this.#top ? ", above this scale" : ""}`;
    [pen.textAlign, pen.strokeStyle, pen.lineWidth] = ["right", color("card"), 4];
    pen.lineJoin = "round";
    pen.strokeText(label, right - 4, y - 11);
    pen.fillText(label, right - 4, y - 11);
  }
}

/** @param {Bar} bar */
export function describe({ tick, ns, alive, hits }) {
  return `Tick ${count(tick)}: ${time(ns)}, ${plural(hits, "hit")}, ${count(alive)} left`;
}
