// The replay: the field, its controls, the chart and the side panel, kept on one tick.

import { readAddress, writeAddress } from "#web/report/address.js";
import { Chart } from "#web/report/chart.js";
import { boundsOf, Field } from "#web/report/field.js";
import { rowOf, unpackDetails, unpackFrame } from "#web/report/frames.js";
import { Legend } from "#web/report/legend.js";
import { Panel } from "#web/report/panel.js";
import { note } from "#web/report/parts.js";
import { Player } from "#web/report/player.js";
import { Seeker } from "#web/report/seeker.js";
import { finder, switches } from "#web/report/toolbar.js";
import { count, plural } from "#web/report/words.js";
import { el, fill } from "#web/shared/dom.js";
import { color } from "#web/shared/theme.js";
import { Viewport } from "#web/shared/viewport.js";

/** @import { Data, Details, Frame } from "#web/report/data.d.ts" */
/** @import { Scene } from "#web/report/unit.js" */
/** @import { View } from "#web/shared/viewport.js" */

const KEYS =
  "Keys: Space plays, comma and period step, N and P go to the next and the previous contact, F " +
  "enlarges, Esc clears the panel. On the field: arrows pan, + and - zoom, 0 fits, Enter picks the " +
  "unit in the middle. In the chart, drag over a range to zoom in on it.";

/** Details that take more characters than this wait until the replay has rested for so many ms. */
const [LIGHT_DETAILS, REST] = [10_000, 200];
/** While it plays, the panel and the legend are filled only so often, in ms. */
const PANEL_EVERY = 250;

export class Replay {
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Details | null | undefined} Undefined until they are unpacked. */
  #details;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resting;
  /** @type {number | undefined} A tick that was asked for and not kept. */
  #asked;
  #loading = false;
  /** When the panel was last filled, and for which tick. */
  #filled = 0;
  #told = 0;

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.field = new Field(data);
    const paint = (/** @type {View} */ view) => this.#paint(view);
    this.viewport = new Viewport("The field", paint, (pixel) =>
      this.#select(this.#frame && this.field.pick(this.viewport.camera, this.#frame, pixel)),
    );
    for (const event of ["focus", "blur"]) {
      this.viewport.canvas.addEventListener(event, () => this.viewport.redraw());
    }
    this.player = new Player(data, (asked) => {
      this.#asked = asked;
      this.#load();
    });
    this.seeker = new Seeker(data, this.player);
    this.player.element.append(this.seeker.element);
    this.chart = new Chart(data, (tick) => this.player.goTo(tick));
    this.status = el("p", { class: "status small" });
    this.legend = new Legend(this.field);
    const stay = () => this.player.isPlaying && this.player.goTo(this.#told);
    this.panel = new Panel(stay, () => this.#refresh());
    const fit = () => this.#frame && this.viewport.fit(boundsOf(this.#frame));
    this.larger = el(
      "button",
      { type: "button", title: "F", click: () => this.#enlarge() },
      "Enlarge",
    );
    const toolbar = el(
      "div",
      { class: "row toolbar" },
      el("h2", {}, "Replay"),
      switches(this.field, this.viewport),
      el("button", { type: "button", click: fit }, "Fit"),
      this.larger,
      finder(this.field, (id) => this.#reveal(id)),
    );
    const stage = el("div", { class: "stage" }, this.viewport.canvas, this.status);
    const parts = [stage, this.legend.element, this.player.element, this.panel.element];
    this.element = el(
      "section",
      { class: "card", "aria-label": "Replay" },
      toolbar,
      el("div", { class: "replay" }, parts, this.chart.element, this.chart.worst),
      note(leftOut(data)),
      note(KEYS),
    );
    document.addEventListener("keydown", (event) => this.#key(event));
    addEventListener("hashchange", () => this.#followAddress());
  }

  async start() {
    await this.field.ground.load();
    this.#followAddress();
  }

  /** Without one, it opens on the kept tick with the most hits. */
  #followAddress() {
    const { tick, unit } = readAddress();
    const kept = new Set(this.data.frames.map((frame) => frame.tick));
    const bars = this.data.bars.filter((bar) => kept.has(bar.tick));
    this.panel.selected = unit;
    this.player.goTo(tick ?? bars.sort((a, b) => b.hits - a.hits)[0]?.tick ?? 0);
  }

  #enlarge() {
    fill(this.larger, this.element.classList.toggle("large") ? "Shrink" : "Enlarge");
  }

  /** Unpacks one frame at a time, and skips those that the player has passed meanwhile. */
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    for (let shown = -1; shown !== this.player.index; ) {
      shown = this.player.index;
      const [packed, start] = [this.data.frames[shown], performance.now()];
      const isDue = !this.player.isPlaying || start - this.#filled > PANEL_EVERY;
      const isLight = packed.details.length <= LIGHT_DETAILS;
      const eager = isDue && (this.panel.selected !== undefined || isLight);
      clearTimeout(this.#resting);
      const [frame, details] = await Promise.all([
        unpackFrame(packed),
        eager ? unpackDetails(packed) : undefined,
      ]);
      measure("unpack", start);
      if (!this.#frame) this.viewport.fit(boundsOf(frame));
      if (isDue && frame.tick !== this.#told) this.panel.followed = undefined;
      [this.#frame, this.#details] = [frame, details];
      this.chart.show(frame.tick);
      this.seeker.update();
      if (isDue) this.#refresh();
      else this.#moveOn();
    }
    this.#loading = false;
    if (this.#details === undefined) this.#resting = setTimeout(() => this.#loadDetails(), REST);
  }

  async #loadDetails() {
    const frame = this.#frame;
    if (!frame || this.#details !== undefined) return;
    const details = await unpackDetails(frame);
    if (frame !== this.#frame || this.#loading) return;
    this.#details = details;
    this.#refresh();
  }

  /** Draws the field alone. The panel's outlines are of an earlier tick. */
  #moveOn() {
    const { selected } = this.panel;
    this.field.focus = { units: selected === undefined ? [] : [selected], outlines: [] };
    // Playback is inside an animation frame already. Asking for the next would halve its rate.
    this.viewport.surface.draw();
  }

  #refresh() {
    if (!this.#frame) return;
    this.#filled = performance.now();
    if (!this.panel.isPressed) this.#told = this.#frame.tick;
    this.legend.show(this.#frame);
    /** @type {Scene} */
    const scene = {
      data: this.data,
      frame: this.#frame,
      details: this.#details,
      select: (id) => (this.#frame?.explains_all ? this.#select(id) : this.#reveal(id)),
      follow: (contact, step = 0) => {
        this.panel.followed = { contact, step };
        this.#refresh();
      },
    };
    this.field.focus = this.panel.show(scene, () => this.#select(undefined));
    if (this.player.isPlaying) this.field.focus.outlines = [];
    this.viewport.redraw();
    writeAddress({ tick: this.#frame.tick, unit: this.panel.selected });
  }

  /** @param {number | undefined} id */
  #select(id) {
    [this.panel.selected, this.panel.followed] = [id, undefined];
    this.#refresh();
    this.panel.element.scrollTop = 0;
    this.#loadDetails();
  }

  /** Selects a unit, and puts it in the middle. @param {number} id */
  #reveal(id) {
    this.#select(id);
    const [frame, row] = [this.#frame, this.#frame && rowOf(this.#frame, id)];
    if (!frame || row === undefined) return;
    this.viewport.move((camera) => {
      camera.center = [frame.bodies.x[row], frame.bodies.y[row]];
      camera.zoom(Math.max(1, 20 / camera.scale));
    });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const on = (/** @type {string} */ kinds) =>
      /** @type {Element} */ (event.target).matches(kinds);
    if (event.ctrlKey || event.metaKey || event.altKey || on("[type=text], [type=number], select"))
      return;
    if (event.key === " " && !on("button, summary, [type=checkbox]")) this.player.toggle();
    else if (event.key === ",") this.player.step(-1);
    else if (event.key === ".") this.player.step(1);
    else if (event.key === "n") this.seeker.go(1);
    else if (event.key === "p") this.seeker.go(-1);
    else if (event.key === "f") this.#enlarge();
    else if (event.key === "Escape") this.#select(undefined);
    else return;
    event.preventDefault();
  }

  /** @param {View} view */
  #paint(view) {
    const [frame, start] = [this.#frame, performance.now()];
    if (!frame) return;
    const notes = this.field.paint(view, frame);
    if (frame.one_in > 1) notes.unshift(`One in ${frame.one_in} units and attacks is kept.`);
    if (this.#asked !== undefined) {
      notes.unshift(`Tick ${count(this.#asked)} was not kept; this is the nearest.`);
    }
    fill(this.status, notes.join(" "));
    if (this.viewport.canvas.matches(":focus-visible")) {
      const [x, y] = [view.camera.width / 2, view.camera.height / 2];
      view.pen.fillStyle = color("ink");
      view.pen.fillRect(x - 8, y - 1, 16, 2);
      view.pen.fillRect(x - 1, y - 8, 2, 16);
    }
    this.viewport.canvas.dataset.tick = String(frame.tick);
    measure("draw", start);
  }
}

/** Leaves the last such span for the browser's profiler. @param {string} name @param {number} start */
function measure(name, start) {
  performance.clearMeasures(name);
  performance.measure(name, { start });
}

/** @param {Data} data */
function leftOut({ frames, ticks, ticks_a_bar }) {
  const thinned = frames.filter((frame) => frame.one_in > 1).length;
  const sentences = [
    frames.length < ticks &&
      `To stay small and quick, the replay keeps ${count(frames.length)} of ${count(ticks)} ticks, ` +
        "marked under the chart: the worst, and the slowest of each stretch.",
    thinned > 0 && `On ${plural(thinned, "tick")} it keeps only some of the units and attacks.`,
    frames.some((frame) => !frame.explains_all) &&
      "Only named units and a sample of the others have reasons.",
    ticks_a_bar > 1 &&
      `Each bar of the chart, with its marks, is the slowest of ${count(ticks_a_bar)} ticks.`,
  ];
  return (
    sentences.filter(Boolean).join(" ") || "The replay has every tick and explains every unit."
  );
}
