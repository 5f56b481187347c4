// Goes to the next or the previous tick on which something happens.

import { el } from "#web/shared/dom.js";

/** @import { Bar, Data } from "#web/report/data.d.ts" */
/** @import { Player } from "#web/report/player.js" */

export class Seeker {
  /** For each choice, the kept ticks that have it. */
  #ticks;
  #player;

  /** @param {Data} data @param {Player} player */
  constructor(data, player) {
    this.#player = player;
    const kept = new Set(data.frames.map((frame) => frame.tick));
    const bars = data.bars.filter((bar) => kept.has(bar.tick));
    const has = (/** @type {string[]} */ marks) => (/** @type {Bar} */ bar) =>
      marks.some((mark) => bar.marks[data.marks.indexOf(mark)] > 0);
    const choices = ["contact", ...data.marks].map((name, nth) => {
      const ticks = bars.filter(has(nth === 0 ? data.outcomes : [name])).map((bar) => bar.tick);
      return { name, ticks };
    });
    const present = choices.filter(({ ticks }, nth) => nth === 0 || ticks.length > 0);
    this.#ticks = present.map(({ ticks }) => ticks);
    const options = present.map(({ name }) => el("option", {}, name));
    this.what = el(
      "select",
      { "aria-label": "What to go to", change: () => this.update() },
      options,
    );
    this.back = el("button", { type: "button", title: "P", click: () => this.go(-1) }, "Previous");
    this.on = el("button", { type: "button", title: "N", click: () => this.go(1) }, "Next");
    this.element = el("span", { class: "row seeker" }, this.back, this.what, this.on);
  }

  /** @param {number} direction */
  #find(direction) {
    const [ticks, now] = [this.#ticks[this.what.selectedIndex], this.#player.tick];
    return direction > 0 ? ticks.find((it) => it > now) : ticks.findLast((it) => it < now);
  }

  /** @param {number} direction */
  go(direction) {
    const tick = this.#find(direction);
    if (tick !== undefined) this.#player.goTo(tick);
  }

  update() {
    this.back.ariaDisabled = String(this.#find(-1) === undefined);
    this.on.ariaDisabled = String(this.#find(1) === undefined);
  }
}
