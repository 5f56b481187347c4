// What the field's colors and marks stand for, with how many of each the tick has.

import { TINT_OPACITY } from "#web/report/ground.js";
import { markIcon } from "#web/report/marks.js";
import { swatch } from "#web/report/parts.js";
import { count, plural } from "#web/report/words.js";
import { el, fill } from "#web/shared/dom.js";
import { drawFace } from "#web/shared/looks.js";
import { onThemeChange } from "#web/shared/theme.js";

/** @import { Frame } from "#web/report/data.d.ts" */
/** @import { Field } from "#web/report/field.js" */

const MOST_KINDS = 16;
/** In the pixels of a sharp screen. */
const ICON = 28;

export class Legend {
  element = el("div", { class: "row small legend" });
  /** By look. @type {HTMLCanvasElement[]} */
  #icons = [];
  #field;

  /** @param {Field} field */
  constructor(field) {
    this.#field = field;
    onThemeChange(() => {
      for (const nth of this.#icons.keys()) this.#icons[nth] && this.#draw(nth);
    });
  }

  /** @param {number} nth */
  #draw(nth) {
    this.#icons[nth] ??= el("canvas", { class: "mark", width: ICON, height: ICON });
    const pen = this.#icons[nth].getContext("2d");
    if (pen) drawFace(pen, this.#field.kinds.looks[nth], ICON);
    return this.#icons[nth];
  }

  /** @param {Frame} frame */
  show(frame) {
    const { data, kinds, ground } = this.#field;
    const { counts } = kinds.of(frame);
    const present = [...kinds.looks.entries()].filter(([nth]) => counts[nth] > 0);
    const units = present
      .sort(([, a], [, b]) => a.faction - b.faction)
      .slice(0, MOST_KINDS)
      .map(([nth, look]) => {
        const text = `${data.scenery.factions[look.faction]} ${data.scenery.units[look.unit]}`;
        return el("span", {}, this.#icons[nth] ?? this.#draw(nth), `${text} ${count(counts[nth])}`);
      });
    const more =
      present.length > MOST_KINDS && `and ${plural(present.length - MOST_KINDS, "more kind")}`;
    const outcomes = new Uint32Array(data.outcomes.length);
    for (const outcome of frame.impacts.outcome) outcomes[outcome]++;
    const marks = data.outcomes.map(
      (name, nth) =>
        outcomes[nth] > 0 && el("span", {}, markIcon(name), `${name} ${count(outcomes[nth])}`),
    );
    const terrains = ground.terrains.map(({ hue, text }) => {
      const tint = swatch(hue);
      tint.style.opacity = String(2 * TINT_OPACITY);
      return el("span", {}, tint, text);
    });
    fill(this.element, units, more, terrains, marks);
  }
}
