// The replay: the field, its controls, the chart and the side panel, kept on one tick.

import { attackPanel, tickPanel } from "#web/report/attack.js";
import { Chart } from "#web/report/chart.js";
import { boundsOf, Field } from "#web/report/field.js";
import { rowOf, unpackDetails, unpackFrame } from "#web/report/frames.js";
import { markIcon } from "#web/report/marks.js";
import { link, note, swatch, toggle } from "#web/report/parts.js";
import { Player } from "#web/report/player.js";
import { explanationOf, unitPanel } from "#web/report/unit.js";
import { count, plural } from "#web/report/words.js";
import { pickUnit } from "#web/shared/crowd.js";
import { el, fill } from "#web/shared/dom.js";
import { color } from "#web/shared/theme.js";
import { Viewport } from "#web/shared/viewport.js";

/** @import { Contact, Data, Details, Frame } from "#web/report/data.d.ts" */
/** @import { Scene } from "#web/report/unit.js" */
/** @import { Point } from "#web/shared/camera.js" */
/** @import { View } from "#web/shared/viewport.js" */

const KEYS =
  "Keys: Space plays, comma and period step, Esc clears the panel. On the field: arrows pan, " +
  "+ and - zoom, 0 fits, Enter picks the unit in the middle.";

/** Details that take more characters than this wait until the replay has rested for so many ms. */
const [LIGHT_DETAILS, REST] = [10_000, 200];

export class Replay {
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Details | null | undefined} Undefined until they are unpacked. */
  #details;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resting;
  /** @type {number | undefined} */
  #selected;
  /** @type {{ contact: Contact, step: number } | undefined} */
  #followed;
  /** @type {number | undefined} A tick that was asked for and not kept. */
  #asked;
  #loading = false;

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.field = new Field(data);
    const paint = (/** @type {View} */ view) => this.#paint(view);
    this.viewport = new Viewport("The field", paint, (pixel) => this.#pick(pixel));
    for (const event of ["focus", "blur"]) {
      this.viewport.canvas.addEventListener(event, () => this.viewport.redraw());
    }
    this.player = new Player(data, (asked) => {
      this.#asked = asked;
      this.#load();
    });
    this.chart = new Chart(data, (tick) => this.player.goTo(tick));
    this.status = el("p", { class: "status small" });
    this.legend = el("div", { class: "row small legend" });
    this.panel = el("aside", { tabindex: 0, "aria-label": "Details" });
    const stage = el("div", { class: "stage" }, this.viewport.canvas, this.status);
    this.element = el(
      "section",
      { class: "card", "aria-label": "Replay" },
      this.#toolbar(),
      el("div", { class: "replay" }, el("div", {}, stage, this.legend), this.panel),
      this.player.element,
      this.chart.element,
      this.#worstTicks(),
      note(leftOut(data)),
      note(KEYS),
    );
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Opens on the kept tick with the most hits. */
  async start() {
    await this.field.load();
    const kept = new Set(this.data.frames.map((frame) => frame.tick));
    const bars = this.data.bars.filter((bar) => kept.has(bar.tick));
    this.player.goTo(bars.sort((a, b) => b.hits - a.hits)[0]?.tick ?? 0);
  }

  #toolbar() {
    const { layers } = this.field;
    const layer = (/** @type {string} */ label, /** @type {keyof typeof layers} */ name) =>
      toggle(
        label,
        (on) => {
          layers[name] = on;
          this.viewport.redraw();
        },
        layers[name],
      );
    const isometric = toggle("Isometric", (on) => {
      this.viewport.camera.isometric = on;
      this.viewport.redraw();
    });
    const fit = () => this.#frame && this.viewport.fit(boundsOf(this.#frame));
    /** @type {HTMLInputElement} */
    const finder = el("input", {
      type: "text",
      placeholder: "Find a unit: name or id",
      "aria-label": "Find a unit",
      input: () => finder.setCustomValidity(""),
      keydown: (event) => event.key === "Enter" && this.#find(finder),
    });
    return el(
      "div",
      { class: "row toolbar" },
      el("h2", {}, "Replay"),
      isometric,
      layer("Attack boxes", "boxes"),
      layer("Hits", "hits"),
      layer("Grid cells", "cells"),
      layer("Query load", "load"),
      el("button", { type: "button", click: fit }, "Fit"),
      finder,
    );
  }

  #worstTicks() {
    const links = this.data.worst_ticks.map((tick) =>
      link(count(tick), () => this.player.goTo(tick)),
    );
    return el("p", { class: "row small" }, "Slowest and busiest ticks:", links);
  }

  /** Unpacks one frame at a time, and skips those that the player has passed meanwhile. */
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    for (let shown = -1; shown !== this.player.index; ) {
      shown = this.player.index;
      const [packed, start] = [this.data.frames[shown], performance.now()];
      const eager = this.#selected !== undefined || packed.details.length <= LIGHT_DETAILS;
      clearTimeout(this.#resting);
      const [frame, details] = await Promise.all([
        unpackFrame(packed),
        eager ? unpackDetails(packed) : undefined,
      ]);
      measure("unpack", start);
      if (!this.#frame) this.viewport.fit(boundsOf(frame));
      [this.#frame, this.#details, this.#followed] = [frame, details, undefined];
      this.chart.show(frame.tick);
      this.#fillLegend(frame);
      this.#refresh();
    }
    this.#loading = false;
    if (this.#details === undefined) this.#resting = setTimeout(() => this.#loadDetails(), REST);
  }

  async #loadDetails() {
    const frame = this.#frame;
    if (!frame || this.#details !== undefined) return;
    const details = await unpackDetails(frame);
    if (frame !== this.#frame) return;
    this.#details = details;
    this.#refresh();
  }

  /** @param {Frame} frame */
  #fillLegend({ bodies, impacts }) {
    const { scenery, outcomes } = this.data;
    const factions = tally(bodies.faction, scenery.factions).map(([nth, text]) =>
      el("span", {}, swatch(this.field.colors[nth]), text),
    );
    const marks = tally(impacts.outcome, outcomes).map(([nth, text]) =>
      el("span", {}, markIcon(outcomes[nth]), text),
    );
    fill(this.legend, factions, marks);
  }

  #refresh() {
    if (!this.#frame) return;
    /** @type {Scene} */
    const scene = {
      data: this.data,
      frame: this.#frame,
      details: this.#details,
      select: (id) => (this.#frame?.explains_all ? this.#select(id) : this.#reveal(id)),
      follow: (contact, step = 0) => {
        this.#followed = { contact, step };
        this.#refresh();
      },
    };
    const { content, focus } = this.#subject(scene);
    const hadFocus = this.panel.contains(document.activeElement);
    const isTick = this.#selected === undefined && !this.#followed;
    fill(this.panel, !isTick && link("Back to the tick", () => this.#select(undefined)), content);
    const pressed = /** @type {HTMLElement | null} */ (
      this.panel.querySelector("[aria-pressed=true]")
    );
    if (hadFocus) (pressed ?? this.panel).focus({ preventScroll: true });
    this.field.focus = focus;
    this.viewport.redraw();
  }

  /** @param {Scene} scene */
  #subject(scene) {
    const id = this.#selected;
    if (this.#followed) return attackPanel(scene, this.#followed.contact, this.#followed.step);
    if (id === undefined) return { content: tickPanel(scene), focus: { units: [], outlines: [] } };
    const outlines = explanationOf(scene, id)?.state.hurtboxes.filter((it) => it.layers.length > 0);
    return { content: unitPanel(scene, id), focus: { units: [id], outlines: outlines ?? [] } };
  }

  /** @param {number | undefined} id */
  #select(id) {
    [this.#selected, this.#followed] = [id, undefined];
    this.#refresh();
    this.panel.scrollTop = 0;
    this.#loadDetails();
  }

  /** @param {Point} pixel */
  #pick(pixel) {
    const bodies = this.#frame?.bodies;
    const row = bodies && pickUnit(this.viewport.camera, bodies, pixel);
    this.#select(row === undefined ? undefined : bodies?.id[row]);
  }

  /** By name or id. @param {HTMLInputElement} input */
  #find(input) {
    const named = Object.entries(this.data.names).find(([, name]) => name === input.value);
    const text = named?.[0] ?? input.value.trim();
    if (!/^\d+$/.test(text) || Number(text) >= this.data.run.units.spawned) {
      input.setCustomValidity("No unit has this name or id.");
      input.reportValidity();
      return;
    }
    this.#reveal(Number(text));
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
    if (event.ctrlKey || event.metaKey || event.altKey || on("[type=text], select")) return;
    if (event.key === " " && !on("button, summary, [type=checkbox]")) this.player.toggle();
    else if (event.key === ",") this.player.step(-1);
    else if (event.key === ".") this.player.step(1);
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

/**
 * Each name that occurs, by its place, with how often.
 * @param {Float64Array} places @param {string[]} names @returns {[number, string][]}
 */
function tally(places, names) {
  const counts = new Uint32Array(names.length);
  for (let row = 0; row < places.length; row++) counts[places[row]]++;
  return names.flatMap((name, nth) =>
    counts[nth] ? [[nth, `${name} ${count(counts[nth])}`]] : [],
  );
}

/** @param {Data} data */
function leftOut({ frames, ticks, ticks_a_bar }) {
  const thinned = frames.filter((frame) => frame.one_in > 1).length;
  const sentences = [
    frames.length < ticks &&
      `To stay small, the replay keeps ${count(frames.length)} of ${count(ticks)} ticks, ` +
        "marked under the chart: the worst, and the slowest of each stretch.",
    thinned > 0 && `On ${plural(thinned, "tick")} it keeps only some of the units and attacks.`,
    frames.some((frame) => !frame.explains_all) && "Only a sample of the units has reasons.",
    ticks_a_bar > 1 && `Each bar of the chart is the slowest of ${count(ticks_a_bar)} ticks.`,
  ];
  return (
    sentences.filter(Boolean).join(" ") || "The replay has every tick and explains every unit."
  );
}
