// Play, pause, step and scrub, over the frames that were kept.

import { lowerBound } from "#web/report/frames.js";
import { count } from "#web/report/words.js";
import { el, fill } from "#web/shared/dom.js";

/** @import { Data } from "#web/report/data.d.ts" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export class Player {
  index = 0;
  /** The animation frame that is asked for, while it plays. */
  #playing = 0;
  #data;
  #ticks;
  #changed;

  /** @param {Data} data @param {(asked?: number) => void} changed Told of a tick that was not kept. */
  constructor(data, changed) {
    this.#data = data;
    this.#changed = changed;
    this.#ticks = data.frames.map((frame) => frame.tick);
    const button = (/** @type {string} */ text, /** @type {() => void} */ click) =>
      el("button", { type: "button", click }, text);
    this.button = button("Play", () => this.toggle());
    this.button.className = "primary play";
    this.slider = el("input", {
      type: "range",
      max: this.#ticks.length - 1,
      "aria-label": "Tick",
      input: () => this.step(this.slider.valueAsNumber - this.index),
    });
    const speeds = SPEEDS.map((value) =>
      el("option", { value, selected: value === 1 }, `${value}×`),
    );
    this.speed = el("select", { "aria-label": "Speed" }, speeds);
    this.position = el("span", { class: "position" });
    const steps = [button("Back", () => this.step(-1)), button("Forward", () => this.step(1))];
    const parts = [this.button, ...steps, this.speed, this.slider, this.position];
    this.element = el("div", { class: "row transport" }, parts);
  }

  get tick() {
    return this.#ticks[this.index];
  }

  get isPlaying() {
    return this.#playing !== 0;
  }

  /** @param {number} frames */
  step(frames) {
    this.pause();
    this.#show(this.index + frames);
  }

  /** Goes to the nearest frame. @param {number} tick */
  goTo(tick) {
    const after = lowerBound(this.#ticks, tick);
    const ahead = (this.#ticks[after] ?? Infinity) - tick;
    this.pause();
    this.#show(tick - this.#ticks[after - 1] < ahead ? after - 1 : after, ahead ? tick : undefined);
  }

  toggle() {
    if (this.#playing) return this.pause();
    const last = this.#ticks.length - 1;
    if (this.index === last) this.#show(0);
    let [tick, then] = [this.#ticks[this.index], performance.now()];
    const advance = () => {
      const now = performance.now();
      tick += ((now - then) / 1000) * this.#data.tick_rate * Number(this.speed.value);
      then = now;
      const index = lowerBound(this.#ticks, Math.floor(tick) + 1) - 1;
      if (index !== this.index) this.#show(index);
      if (index === last) this.pause();
      else this.#playing = requestAnimationFrame(advance);
    };
    fill(this.button, "Pause");
    advance();
  }

  pause() {
    cancelAnimationFrame(this.#playing);
    this.#playing = 0;
    fill(this.button, "Play");
  }

  /** @param {number} index @param {number} [asked] */
  #show(index, asked) {
    this.index = Math.max(0, Math.min(this.#ticks.length - 1, index));
    const text = `tick ${count(this.#ticks[this.index])}`;
    this.slider.valueAsNumber = this.index;
    this.slider.setAttribute("aria-valuetext", text);
    fill(this.position, text);
    this.#changed(asked);
  }
}
