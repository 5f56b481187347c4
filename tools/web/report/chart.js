// The timeline: a plot that can be zoomed and clicked, with the worst ticks of its range beside it.

import { describe, measuresOf } from "#web/report/measures.js";
import { swatch } from "#web/report/parts.js";
import { AXIS, LANE, Plot, TALL, TOP } from "#web/report/plot.js";
import { rangeInWords, worstTicks } from "#web/report/worst.js";
import { el, fill } from "#web/shared/dom.js";
import { Surface } from "#web/shared/surface.js";
import { HUES } from "#web/shared/theme.js";

/** @import { Bar, Data } from "#web/report/data.d.ts" */
/** @import { Range } from "#web/report/plot.js" */

/** A click this many pixels from a spike means the spike, and a press that moves less is a click. */
const SNAP = 4;

export class Chart {
  worst = el("div", { class: "worst", role: "group", "aria-label": "Worst ticks" });
  /** Elements, so that a step of the replay paints no bars. They lie behind the canvas. */
  #cursor = el("div", { class: "cursor", style: `top: ${TOP - 4}px` });
  #band = el("div", { class: "band", hidden: true });
  #legend = el("div", { class: "row small" });
  #readout = el("p", { class: "faint small readout" });
  #ends = ["From tick", "To tick"].map((label) =>
    el("input", { type: "number", "aria-label": label }),
  );
  #tick = 0;
  #plot;
  #go;

  /** @param {Data} data @param {(tick: number) => void} go */
  constructor(data, go) {
    this.data = data;
    this.#go = go;
    /** @type {Range} */
    this.whole = [data.first_tick, data.first_tick + data.ticks - 1];
    const measures = measuresOf(data);
    this.#plot = new Plot(data, measures[0], this.whole, 1);
    const lanes = [...data.marks.keys()].filter((nth) =>
      data.bars.some((bar) => bar.marks[nth] > 0),
    );
    const style = `height: ${TOP + TALL + AXIS + lanes.length * LANE}px`;
    const canvas = el("canvas", { class: "chart", style, role: "img", "aria-label": "Timeline" });
    this.surface = new Surface(canvas, (pen) => {
      this.#plot.width = this.surface.width;
      this.#plot.paint(pen, lanes);
      this.#placeCursor();
    });
    this.#followPointer(canvas);

    const options = ["Time, by stage", "Work, by sort"].map((text) => el("option", {}, text));
    const change = () => this.#set(this.#plot.range, measures[shows.selectedIndex]);
    const shows = el("select", { "aria-label": "The chart shows", change }, options);
    for (const end of this.#ends) {
      end.addEventListener("change", () => {
        const [from, to] = this.#ends.map((it, nth) =>
          it.value ? it.valueAsNumber : this.whole[nth],
        );
        this.#set([Math.min(from, to), Math.max(from, to)]);
      });
    }
    const button = (/** @type {string} */ text, /** @type {() => void} */ click) =>
      el("button", { type: "button", click }, text);
    const controls = el(
      "div",
      { class: "row small range" },
      shows,
      el("span", {}, "ticks ", this.#ends[0], " to ", this.#ends[1]),
      button("Zoom in", () => this.#zoom(0.5, this.#tick + 0.5)),
      button("Zoom out", () => this.#zoom(2, this.#tick + 0.5)),
      button("Whole run", () => this.#set(this.whole)),
    );
    const timeline = el("div", { class: "timeline" }, this.#cursor, this.#band, canvas);
    this.element = el("div", { class: "charted" }, controls, timeline, this.#legend, this.#readout);
    this.#set(this.whole);
  }

  /** The range moves along where the tick leaves it. @param {number} tick */
  show(tick) {
    this.#tick = tick;
    const [first, last] = this.#plot.range;
    const start = tick - Math.floor((last - first) / 2);
    if (tick < first || tick > last) this.#slide(start, last + 1 - first);
    this.#placeCursor();
  }

  #placeCursor() {
    const [left, right] = [this.#plot.x(this.#tick), this.#plot.x(this.#tick + 1)];
    this.#cursor.hidden = this.#tick < this.#plot.range[0] || this.#tick > this.#plot.range[1];
    Object.assign(this.#cursor.style, { left: `${left - 3}px`, width: `${right - left + 6}px` });
  }

  /** @param {Range} range */
  #set(range, measure = this.#plot.measure) {
    const held = range.map((tick) =>
      Math.max(this.whole[0], Math.min(this.whole[1], Math.round(tick))),
    );
    this.#plot = new Plot(this.data, measure, [held[0], held[1]], this.surface.width);
    for (const [nth, end] of this.#ends.entries()) end.value = String(held[nth]);
    const layers = measure.layers.map((name, nth) => el("span", {}, swatch(HUES[nth]), name));
    const noise = el("span", { class: "noise" }, swatch("faint"), "start-up or stall");
    fill(this.#legend, layers, measure.name === "time" && noise);
    fill(this.#readout, rangeInWords(this.#plot));
    fill(this.worst, worstTicks(this.#plot, this.#go));
    this.surface.redraw();
  }

  /** @param {number} start @param {number} length */
  #slide(start, length) {
    const first = Math.max(this.whole[0], Math.min(this.whole[1] + 1 - length, Math.round(start)));
    this.#set([first, first + length - 1]);
  }

  /** @param {number} factor On the range's length. @param {number} tick The one that stays put. */
  #zoom(factor, tick) {
    const [first, last] = this.#plot.range;
    const [old, round] = [last + 1 - first, factor > 1 ? Math.ceil : Math.floor];
    const length = Math.max(4 * this.data.ticks_a_bar, round(old * factor));
    this.#slide(tick - ((tick - first) * length) / old, length);
  }

  /** The tallest bar close to `x`, or else the closest. @param {number} x @returns {Bar | undefined} */
  #barAt(x) {
    const plot = this.#plot;
    const gap = (/** @type {Bar} */ bar) => Math.max(SNAP, Math.abs(plot.x(bar.tick + 0.5) - x));
    const { total } = plot.measure;
    return plot.bars.reduce(
      (a, b) => ((gap(b) - gap(a) || total(a) - total(b)) < 0 ? b : a),
      plot.bars[0],
    );
  }

  /** @param {HTMLCanvasElement} canvas */
  #followPointer(canvas) {
    /** @type {number | undefined} */
    let from;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      from = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ offsetX: x }) => {
      const bar = this.#barAt(x);
      if (bar) fill(this.#readout, describe(bar));
      if (from === undefined) return;
      this.#band.hidden = Math.abs(x - from) <= SNAP;
      this.#band.style.cssText = `left: ${Math.min(x, from)}px; width: ${Math.abs(x - from)}px`;
    });
    canvas.addEventListener("pointerup", ({ offsetX: x }) => {
      if (from === undefined) return;
      const [first, last] = [Math.min(x, from), Math.max(x, from)].map((it) =>
        this.#plot.tickAt(it),
      );
      if (Math.abs(x - from) > SNAP) this.#set([Math.floor(first), Math.floor(last)]);
      else this.#go(this.#barAt(x)?.tick ?? Math.floor(first));
    });
    canvas.addEventListener("lostpointercapture", () => {
      [from, this.#band.hidden] = [undefined, true];
    });
    canvas.addEventListener("pointerleave", () => fill(this.#readout, rangeInWords(this.#plot)));
    const zoom = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      this.#zoom(2 ** (pixels / 300), this.#plot.tickAt(event.offsetX));
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }
}
