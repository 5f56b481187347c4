// Shows the simulator's playing of the open definition against dummies.

import { ask } from "#web/editor/line.js";
import { log, namer, totals } from "#web/editor/outcome.js";
import { boundsOf, paint } from "#web/editor/scene.js";
import { Setup } from "#web/editor/setup.js";
import { el, fill } from "#web/shared/dom.js";
import { Viewport } from "#web/shared/viewport.js";

/** @import { Played, Section } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/** @type {Record<Section, string>} */
const SCRIPTS = {
  actions: "The actor plays it once.",
  attacks: "The actor launches it once.",
  buffs: "The actor puts it on the first dummy.",
  triggers: "The actor has it, and trades blows with the first dummy.",
  units: "It does what its brain and its idle action say.",
};

export class Preview {
  tick = 0;
  /** @type {Played | undefined} */
  #played;
  /** The last request. */
  #asked = "";
  #isWaiting = false;
  #timer = 0;
  #store;
  #onFrame;
  #setup;
  #view = new Viewport("The skill against dummies", (view) => paint(view, this.#played, this.tick));
  #script = el("span", { class: "faint" });
  #scrub = el("input", { type: "range", "aria-label": "Tick", max: 0 });
  #play = el(
    "button",
    { class: "play", "data-repeats": true, click: () => this.#toggle() },
    "Play",
  );
  #now = el("span", { class: "now" });
  #totals = el("div", { class: "totals", role: "group", "aria-label": "Totals" });
  #log = el("div", { class: "log", role: "log", "aria-label": "What happened" });

  /** @param {Store} store @param {(frame: number) => void} onFrame -1 outside the action. */
  constructor(store, onFrame) {
    this.#store = store;
    this.#onFrame = onFrame;
    this.#setup = new Setup(store, () => this.update());
    this.#scrub.addEventListener("input", () => this.seek(this.#scrub.valueAsNumber));
    this.element = el(
      "section",
      { class: "card preview", "aria-label": "Preview" },
      el("div", { class: "row spread" }, el("h2", {}, "Preview"), this.#script),
      this.#setup.element,
      this.#view.canvas,
      el("div", { class: "row" }, this.#play, this.#scrub, this.#now),
      this.#totals,
      this.#log,
    );
  }

  /** Plays again, unless nothing that matters has changed. One request is under way at a time. */
  async update() {
    const { state, section } = this.#store;
    const request = this.#setup.request();
    const key = JSON.stringify([request, state.revision]);
    if (key === this.#asked || this.#isWaiting) return;
    [this.#asked, this.#isWaiting] = [key, true];
    const answer = state.errors.length
      ? { refusal: "No preview while the scenario has errors." }
      : await ask({ call: "preview", ...request }).catch((error) => ({ refusal: error.message }));
    this.#isWaiting = false;
    this.#played = answer.refusal ? undefined : answer;
    const [pictures, name] = [this.#played?.pictures ?? [], namer(request.dummies)];
    this.#scrub.max = String(Math.max(0, pictures.length - 1));
    fill(this.#script, SCRIPTS[section]);
    fill(
      this.#totals,
      answer.refusal ? el("p", { class: "bad" }, answer.refusal) : totals(answer, name),
    );
    fill(this.#log, this.#played && log(answer, name, (tick) => this.seek(tick)));
    this.#view.fit(boundsOf(pictures));
    const lands = pictures.findIndex((picture) => picture.impacts.length > 0);
    this.seek(lands < 0 ? pictures.findIndex((picture) => picture.attacks.length > 0) : lands);
    if (this.#store.open) this.update();
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = Math.max(0, Math.min(tick, Number(this.#scrub.max)));
    this.#scrub.value = String(this.tick);
    const { action, frame } = this.#actorOn(this.tick);
    fill(this.#now, `tick ${this.tick}`, action && `: ${action}, frame ${frame}`);
    this.#onFrame(action === this.#store.name ? frame : -1);
    this.#view.redraw();
  }

  /** Hit stop makes a frame come later than the tick of its number. @param {number} frame */
  seekFrame(frame) {
    this.seek(
      this.#played?.pictures.findIndex((_, tick) => this.#actorOn(tick).frame === frame) ?? 0,
    );
  }

  /** @param {number} tick */
  #actorOn(tick) {
    const body = this.#played?.pictures[tick]?.bodies.find((it) => it.id === 0);
    return { action: this.#played?.scenery.actions[body?.action ?? -1], frame: body?.frame ?? -1 };
  }

  #toggle() {
    const wasPlaying = this.#timer !== 0;
    clearInterval(this.#timer);
    const step = () => this.seek((this.tick + 1) % (Number(this.#scrub.max) + 1));
    this.#timer = wasPlaying ? 0 : window.setInterval(step, 1000 / this.#store.state.tick_rate);
    this.#play.textContent = wasPlaying ? "Play" : "Pause";
  }
}
