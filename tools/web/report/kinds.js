// Gives each kind of unit in each faction a look of its own, as it first shows.

import { factionColors } from "#web/shared/theme.js";

/** @import { Data, Frame } from "#web/report/data.d.ts" */
/** @import { Look } from "#web/shared/looks.js" */

export class Kinds {
  /** @type {(Look & { faction: number, unit: number })[]} */
  looks = [];
  /** Places in `looks`. @type {Map<number, number>} */
  #places = new Map();
  /** @type {{ frame: Frame, look: Uint32Array, counts: number[] } | undefined} */
  #last;

  /** @param {Data} data */
  constructor({ scenery }) {
    this.colors = factionColors(scenery.factions);
    this.count = scenery.units.length;
  }

  /** Each body's look, and how many have each. @param {Frame} frame */
  of(frame) {
    if (this.#last?.frame === frame) return this.#last;
    const { faction, unit } = frame.bodies;
    const [look, counts] = [new Uint32Array(unit.length), this.looks.map(() => 0)];
    for (let row = 0; row < unit.length; row++) {
      const isLikeLast = unit[row] === unit[row - 1] && faction[row] === faction[row - 1];
      look[row] = isLikeLast ? look[row - 1] : this.#place(faction[row], unit[row]);
      counts[look[row]] = (counts[look[row]] ?? 0) + 1;
    }
    this.#last = { frame, look, counts };
    return this.#last;
  }

  /** @param {number} faction @param {number} unit */
  #place(faction, unit) {
    const key = faction * this.count + unit;
    const known = this.#places.get(key);
    if (known !== undefined) return known;
    const variant = this.looks.filter((it) => it.faction === faction).length;
    this.#places.set(key, this.looks.length);
    return this.looks.push({ hue: this.colors[faction], variant, faction, unit }) - 1;
  }
}
