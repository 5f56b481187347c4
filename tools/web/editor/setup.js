// Who takes part in the preview, and where they stand.

import { lengthOf } from "#web/editor/windows.js";
import { el, fill } from "#web/shared/dom.js";
import { RADIANS } from "#web/shared/shapes.js";

/** @import { Store } from "#web/editor/store.js" */

const MOST_DUMMIES = 50;
const FARTHEST = 10_000;
/** Between the dummies of a group. */
const SPACING = 1.25;

export class Setup {
  #actor = el("select");
  #dummy = el("select");
  #side = el(
    "select",
    {},
    ["enemies", "allies", "both"].map((side) => el("option", {}, side)),
  );
  #layout = el(
    "select",
    {},
    ["group", "ring", "line"].map((layout) => el("option", {}, layout)),
  );
  #count = el("input", { type: "number", min: 1, max: MOST_DUMMIES, value: 1 });
  #distance = el("input", { type: "number", min: 0, max: FARTHEST, step: 0.5, value: 1.5 });
  /** What the units on offer were chosen for. */
  #offered = { units: "", owner: "" };
  #store;

  /** @param {Store} store @param {() => void} change */
  constructor(store, change) {
    this.#store = store;
    const settings = {
      Actor: this.#actor,
      Dummy: this.#dummy,
      Side: this.#side,
      Count: this.#count,
      Layout: this.#layout,
      Distance: this.#distance,
    };
    const labels = Object.entries(settings).map(([name, input]) => {
      input.ariaLabel = name;
      return el("label", {}, name, input);
    });
    this.element = el("div", { class: "row setup", change }, labels);
  }

  /** The actor becomes a unit that has what is open, as soon as there is one. */
  #offerUnits() {
    const { state, section, name } = this.#store;
    const has = (/** @type {any} */ { value }) =>
      [section === "actions" && value.idle, section !== "buffs" && value[section]]
        .flat()
        .includes(name);
    const owner = section === "units" ? name : state.units.find(has)?.name;
    const names = ["", ...state.units.map((unit) => unit.name)];
    const offered = { units: JSON.stringify(names), owner: JSON.stringify([section, name, owner]) };
    const isNew = offered.owner !== this.#offered.owner;
    this.#actor.disabled = section === "units";
    if (!isNew && offered.units === this.#offered.units) return;
    this.#offered = offered;
    for (const select of [this.#actor, this.#dummy]) {
      const chosen = (select === this.#actor && isNew && owner) || select.value;
      const option = (/** @type {string} */ name) =>
        el("option", { value: name, selected: name === chosen }, name || "(plain)");
      fill(select, names.map(option));
    }
  }

  /** The first dummy stands straight ahead, and all face the actor. */
  request() {
    this.#offerUnits();
    const [length, distance] = [Math.floor(held(this.#count)), held(this.#distance)];
    const dummies = Array.from({ length }, (_, nth) => {
      const [x, y] = place(this.#layout.value, nth, length, distance);
      const ally = this.#side.value === "both" ? nth % 2 === 1 : this.#side.value === "allies";
      return { at: [x, y], facing: Math.atan2(-y, -x) / RADIANS, ally };
    });
    const { section, name, state } = this.#store;
    const [actor, dummy] = [this.#actor.value || null, this.#dummy.value || null];
    return { section, name, actor, dummy, dummies, hold: lengthOf(this.#store) + state.tick_rate };
  }
}

/** Its number, which is put back within its range. @param {HTMLInputElement} input */
function held(input) {
  const number = Math.min(Number(input.max), Math.max(Number(input.min), Number(input.value)));
  if (input.value === "" || number !== Number(input.value)) input.value = String(number);
  return number;
}

/** @param {string} layout @param {number} nth @param {number} count @param {number} distance */
function place(layout, nth, count, distance) {
  const angle = (2 * Math.PI * nth) / count;
  if (layout === "ring") return [distance * Math.cos(angle), distance * Math.sin(angle)];
  const abreast = layout === "line" ? 1 : Math.ceil(Math.sqrt(count)) | 1;
  const file = nth % abreast;
  return [
    distance + SPACING * Math.floor(nth / abreast),
    SPACING * Math.ceil(file / 2) * (file % 2 ? 1 : -1),
  ];
}
