// Shows the simulator's playing of the action against dummies.

import { ask } from "#web/editor/store.js";
import { lengthOf } from "#web/editor/windows.js";
import { crowdOf, drawCrowd } from "#web/shared/crowd.js";
import { el, fill } from "#web/shared/dom.js";
import { drawGrid, drawOutline, extent, RADIANS } from "#web/shared/shapes.js";
import { factionColors } from "#web/shared/theme.js";
import { Viewport } from "#web/shared/viewport.js";

/** @import { Store } from "#web/editor/store.js" */
/** @import { Bounds } from "#web/shared/camera.js" */
/** @import { Outline } from "#web/shared/shapes.js" */
/** @import { View } from "#web/shared/viewport.js" */
/**
 * @typedef {object} Picture
 * @property {any[]} bodies
 * @property {{ boxes: Outline[], sweep: [number, number] | null }[]} attacks
 * @property {{ body: number }[]} impacts
 */
/**
 * @typedef {object} Played
 * @property {{ factions: string[], actions: string[] }} scenery
 * @property {Picture[]} pictures
 * @property {any[]} events
 * @property {string | null} stopped
 */

const MOST_LISTED = 200;
const MOST_DUMMIES = 50;
/** For shots and pulses to land. */
const SECONDS_AFTER = 1;

export class Preview {
  tick = 0;
  /** @type {Played | undefined} */
  #played;
  /** The last request, and its action. */
  #asked = { key: "", action: "" };
  #timer = 0;
  #store;
  #onFrame;
  #view = new Viewport("The action against dummies", (view) => this.#paint(view));
  #actor = el("select");
  #dummy = el("select");
  #count = el("input", { type: "number", min: 1, max: MOST_DUMMIES, value: 1 });
  #distance = el("input", { type: "number", min: 0, step: 0.1, value: 1.5 });
  #scrub = el("input", { type: "range", "aria-label": "Tick", max: 0 });
  #play = el("button", { class: "play", click: () => this.#toggle() }, "Play");
  #now = el("span", { class: "now" });
  #log = el("div", { class: "log", role: "log", "aria-label": "What happened" });

  /** @param {Store} store @param {(frame: number) => void} onFrame -1 outside the action. */
  constructor(store, onFrame) {
    this.#store = store;
    this.#onFrame = onFrame;
    this.#scrub.addEventListener("input", () => this.seek(this.#scrub.valueAsNumber));
    const settings = {
      Actor: this.#actor,
      Dummy: this.#dummy,
      Count: this.#count,
      Distance: this.#distance,
    };
    const labels = Object.entries(settings).map(([name, input]) => el("label", {}, name, input));
    this.element = el(
      "section",
      { class: "card preview" },
      el("h2", {}, "Preview"),
      el("div", { class: "row", change: () => this.update() }, labels),
      this.#view.canvas,
      el("div", { class: "row" }, this.#play, this.#scrub, this.#now),
      this.#log,
    );
  }

  /** Plays again, unless nothing that matters has changed. */
  async update() {
    const { state, action } = this.#store;
    const name = action?.name ?? "";
    if (name !== this.#asked.action) this.#offerUnits(name);
    const call = { call: "preview", action: name, ...this.#setup() };
    const key = JSON.stringify([call, state.revision]);
    if (key === this.#asked.key) return;
    this.#asked = { key, action: name };
    const answer = state.errors.length
      ? { refusal: "No preview while the scenario has errors." }
      : await ask(call).catch((error) => ({ refusal: error.message }));
    if (key !== this.#asked.key) return;
    this.#played = answer.refusal ? undefined : answer;
    this.#scrub.max = String((this.#played?.pictures.length ?? 1) - 1);
    fill(
      this.#log,
      answer.refusal ? el("p", { class: "bad" }, answer.refusal) : this.#list(answer),
    );
    this.#view.fit(boundsOf(this.#played?.pictures ?? []));
    const live = this.#played?.pictures.findIndex((picture) => picture.attacks.length > 0);
    this.seek(Math.max(0, live ?? 0));
  }

  /** @param {string} action */
  #offerUnits(action) {
    const { units } = this.#store.state;
    const user = units.find(({ value }) => [value.idle, value.actions].flat().includes(action));
    for (const select of [this.#actor, this.#dummy]) {
      const chosen = (select === this.#actor && user?.name) || select.value;
      const option = (/** @type {string} */ name) =>
        el("option", { value: name, selected: name === chosen }, name || "(plain)");
      fill(select, ["", ...units.map((unit) => unit.name)].map(option));
    }
  }

  /** The dummies stand in a ring, the first straight ahead, and face the actor. */
  #setup() {
    const length = Math.min(MOST_DUMMIES, Math.max(1, Math.floor(Number(this.#count.value))));
    this.#count.value = String(length);
    const distance = Number(this.#distance.value);
    const places = Array.from({ length }, (_, nth) => {
      const angle = (360 * nth) / length;
      const [x, y] = [Math.cos(angle * RADIANS), Math.sin(angle * RADIANS)];
      return [distance * x, distance * y, (angle + 180) % 360];
    });
    const ticks = lengthOf(this.#store) + SECONDS_AFTER * this.#store.state.tick_rate;
    return { actor: this.#actor.value || null, dummy: this.#dummy.value || null, places, ticks };
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = Math.min(tick, Number(this.#scrub.max));
    this.#scrub.value = String(this.tick);
    const { action, frame } = this.#actorOn(this.tick);
    fill(this.#now, `tick ${this.tick}`, action && `: ${action}, frame ${frame}`);
    this.#onFrame(action === this.#asked.action ? frame : -1);
    this.#view.redraw();
  }

  /** Hit stop makes a frame come later than the tick of its number. @param {number} frame */
  seekFrame(frame) {
    const tick = this.#played?.pictures.findIndex((_, tick) => this.#actorOn(tick).frame === frame);
    this.seek(Math.max(0, tick ?? 0));
  }

  /** @param {number} tick */
  #actorOn(tick) {
    const body = this.#played?.pictures[tick]?.bodies.find((it) => it.id === 0);
    return { action: this.#played?.scenery.actions[body?.action], frame: body?.frame };
  }

  #toggle() {
    const wasPlaying = this.#timer !== 0;
    clearInterval(this.#timer);
    const step = () => this.seek((this.tick + 1) % (Number(this.#scrub.max) + 1));
    this.#timer = wasPlaying ? 0 : window.setInterval(step, 1000 / this.#store.state.tick_rate);
    this.#play.textContent = wasPlaying ? "Play" : "Pause";
  }

  /** @param {Played} played */
  #list({ events, stopped }) {
    const told = events.filter((event) => event.event !== "spawn");
    const line = (/** @type {any} */ event) => {
      const click = () => this.seek(event.tick);
      const link = el("button", { class: "link", click }, `tick ${event.tick}`);
      return el("p", {}, link, ` ${describe(event, Number(this.#count.value))}`);
    };
    const notes = [
      told.length > MOST_LISTED && `${told.length - MOST_LISTED} more events are not listed.`,
      !told.some((event) => event.event === "contact") && "No attack touches a dummy.",
      stopped,
    ];
    const shown = notes.map((note) => note && el("p", { class: "faint" }, note));
    return [...told.slice(0, MOST_LISTED).map(line), ...shown];
  }

  /** @param {View} view */
  #paint(view) {
    const picture = this.#played?.pictures[this.tick];
    drawGrid(view, 1);
    if (!picture || !this.#played) return;
    const units = picture.bodies.map((it) => ({ ...it, health: it.health / it.max_health }));
    drawCrowd(view, crowdOf(units), factionColors(this.#played.scenery.factions));
    for (const { boxes, sweep } of picture.attacks) {
      for (const box of boxes)
        drawOutline(view, { ...box, sweep }, "orange", { fill: 0.4, width: 2 });
    }
    for (const { body } of picture.impacts) {
      const { position: center, radius } = picture.bodies[body];
      drawOutline(view, { shape: "circle", center, radius, facing: 0 }, "ink", { width: 3 });
    }
  }
}

/** @param {any} event @param {number} dummies */
function describe(event, dummies) {
  const name = (/** @type {number} */ id) =>
    id === 0 ? "the actor" : `${id <= dummies ? "dummy" : "summon"} ${id}`;
  const [source, target] = [name(event.source), name(event.target)];
  const amount = Number(event.amount?.toFixed(2));
  const texts = {
    action: `${source} starts ${event.action}`,
    contact: `${event.attack} meets ${target}: ${event.outcome}`,
    damage: `${target} takes ${amount} ${event.type} damage`,
    death: `${target} dies`,
    heal: `${target} heals ${amount}`,
    stagger: `${target} is staggered`,
    reaction: `${target} reacts with ${event.action}`,
    buff: `${target} has ${event.stacks} of ${event.buff}`,
    trigger: `${source} fires ${event.trigger}`,
    launch: `${source} launches ${event.attack}`,
    taunt: `${source} taunts ${target}`,
    teleport: `${target} is teleported`,
  };
  return Object(texts)[event.event] ?? event.event;
}

/** Around every body, and every box as it first shows. @param {Picture[]} pictures @returns {Bounds} */
function boundsOf(pictures) {
  const bodies = pictures.flatMap((it) => it.bodies.map((body) => [body.position, body.radius]));
  const attacks = pictures.find((it) => it.attacks.length > 0)?.attacks ?? [];
  const boxes = attacks.flatMap((it) => it.boxes.map((box) => [box.center, extent(box)]));
  let [left, right, reach] = [-1.5, 1.5, 1.5];
  for (const [[x, y], radius] of [...bodies, ...boxes]) {
    [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
    reach = Math.max(reach, Math.abs(y) + radius);
  }
  return [
    [left, -reach],
    [right, reach],
  ];
}
