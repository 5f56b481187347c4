// What a window is for, where it lies, and the edits that add, move and remove one.

import { freeName } from "#web/editor/definitions.js";

/** @import { Edit } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */
/** @typedef {[number, number]} Frames */

/** Each kind of window, with the keys that make it one. */
export const KINDS = {
  attack: ["attack"],
  shot: [],
  cancel: ["cancel"],
  status: ["grants", "invulnerable_to", "hurtboxes_on", "hurtboxes_off", "hurtbox_priority"],
  motion: ["root_motion", "move_rate"],
  effect: ["do"],
};

/** @param {Record<string, any>} window */
export function kindsOf(window) {
  const kinds = Object.entries(KINDS).filter(([, keys]) => keys.some((key) => key in window));
  const launches = [window.do].flat().some((effect) => effect?.launch);
  return kinds.map(([kind]) => (kind === "effect" && launches ? "shot" : kind));
}

/** In a few words. @param {Record<string, any>} window */
export function summary(window) {
  const keys = Object.values(KINDS).flat();
  const part = (/** @type {string} */ key) =>
    ["attack", "cancel", "grants", "do"].includes(key)
      ? words(window[key])
      : words({ [key]: window[key] });
  return keys
    .filter((key) => key in window)
    .map(part)
    .join("; ");
}

/** @param {unknown} value @returns {string} */
function words(value) {
  if (Array.isArray(value)) return value.map(words).join(", ");
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${words(inner)}`)
    .join(" ");
}

/** A time in ticks; 0 where it is none. @param {Store} store @param {unknown} time */
export function ticks(store, time) {
  const [, amount, unit] = /^\s*([\d.]+)\s*(ms|s)?\s*$/.exec(String(time)) ?? [];
  const scaled = unit ? Number(amount) * store.state.tick_rate : Number(amount);
  return Math.round(unit === "ms" ? scaled / 1000 : scaled) || 0;
}

/** @param {Store} store */
export function lengthOf(store) {
  return Math.max(1, ticks(store, store.open?.value.frames));
}

/** @param {Store} store @param {number} nth @returns {Frames} */
export function framesOf(store, nth) {
  const [first, last] = [store.windows[nth]?.frames].flat();
  return [ticks(store, first), ticks(store, last)];
}

/**
 * Where a window lies after one end or all of it has moved, as far as the action lets it.
 * @param {Frames} frames @param {string} part @param {number} by @param {number} length
 * @returns {Frames}
 */
export function shifted([first, last], part, by, length) {
  if (part === "first") return [Math.max(0, Math.min(last, first + by)), last];
  if (part === "last") return [first, Math.max(first, Math.min(length - 1, last + by))];
  const step = Math.max(-first, Math.min(length - 1 - last, by));
  return [first + step, last + step];
}

/** An end that stays is left as it is written. @param {Store} store @param {number} nth @param {string} part @param {number} by */
export function moveWindow(store, nth, part, by) {
  const [path, { name }] = [store.pathTo("windows", nth, "frames"), store];
  store.change(() => {
    const { frames, windows } = store.find("actions", name)?.value ?? {};
    const [first, last] = [windows?.[nth]?.frames].flat();
    const old = /** @type {Frames} */ ([ticks(store, first), ticks(store, last)]);
    return shifted(old, part, by, ticks(store, frames)).flatMap((value, end) =>
      value === old[end] ? [] : [{ path: [...path, end], value }],
    );
  });
}

/** @param {Store} store @param {number} nth */
export function removeWindow(store, nth) {
  store.edit([{ path: store.pathTo("windows", nth), value: null }]);
}

/** The attack that comes with a window of each kind. */
const ATTACKS = {
  attack: { boxes: [{ circle: 0.6, offset: [0.8, 0] }], on_hit: [{ damage: 10 }] },
  shot: {
    boxes: [{ circle: 0.25 }],
    speed: 15,
    range: 15,
    max_targets: 1,
    on_hit: [{ damage: 10 }],
  },
};

/** @param {Store} store @param {string} kind @param {number} frame */
export function addWindow(store, kind, frame) {
  const [last, attack] = [lengthOf(store) - 1, freeName(store, "attacks", store.name)];
  const keys = {
    attack: { attack },
    shot: { do: [{ launch: attack }] },
    cancel: { cancel: ["combo"] },
    status: { grants: ["super_armor"] },
    motion: { root_motion: [3, 0] },
    effect: { do: [{ heal: 10 }] },
  }[kind];
  const window = { frames: [Math.min(frame, last), Math.min(frame + 2, last)], ...keys };
  /** @type {Edit[]} */
  const edits = store.open?.value.windows
    ? [{ path: store.pathTo("windows", store.windows.length), value: window }]
    : [{ path: store.pathTo("windows"), value: [window] }];
  if (kind in ATTACKS) edits.push({ path: ["attacks", attack], value: Object(ATTACKS)[kind] });
  store.edit(edits, () => {
    store.selected = store.windows.length - 1;
  });
}
