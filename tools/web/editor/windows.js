// What a window is for, where it lies, and the edits that add, move and remove one.

/** @import { Edit, Store } from "#web/editor/store.js" */
/** @typedef {[number, number]} Frames */

/** Each kind of window, with the keys that make it one. */
export const KINDS = {
  attack: ["attack"],
  cancel: ["cancel"],
  status: ["grants", "invulnerable_to", "hurtboxes_on", "hurtboxes_off", "hurtbox_priority"],
  motion: ["root_motion", "move_rate"],
  effect: ["do"],
};

/** @param {object} window */
export function kindsOf(window) {
  const kinds = Object.entries(KINDS).filter(([, keys]) => keys.some((key) => key in window));
  return kinds.map(([kind]) => kind);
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
  return Math.max(1, ticks(store, store.action?.value.frames));
}

/** @param {Store} store @param {number} nth @returns {Frames} */
export function framesOf(store, nth) {
  const [first, last] = store.windows[nth]?.frames ?? [];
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
  const path = store.pathTo("windows", nth, "frames");
  store.edit(() => {
    const old = framesOf(store, nth);
    return shifted(old, part, by, lengthOf(store)).flatMap((value, end) =>
      value === old[end] ? [] : [{ path: [...path, end], value }],
    );
  });
}

/** @param {Store} store @param {number} nth */
export function removeWindow(store, nth) {
  store.edit(() => [{ path: store.pathTo("windows", nth), value: null }]);
}

/** An attack window comes with a new attack. @param {Store} store @param {string} kind @param {number} frame */
export function addWindow(store, kind, frame) {
  store.edit(() => {
    const last = lengthOf(store) - 1;
    const attack = freeAttackName(store);
    const keys = {
      attack: { attack },
      cancel: { cancel: ["combo"] },
      status: { grants: ["super_armor"] },
      motion: { root_motion: [3, 0] },
      effect: { do: [{ heal: 10 }] },
    }[kind];
    const window = { frames: [Math.min(frame, last), Math.min(frame + 2, last)], ...keys };
    store.selected = store.windows.length;
    /** @type {Edit[]} */
    const edits = store.action?.value.windows
      ? [{ path: store.pathTo("windows", store.selected), value: window }]
      : [{ path: store.pathTo("windows"), value: [window] }];
    const value = { boxes: [{ circle: 0.6, offset: [0.8, 0] }], on_hit: [{ damage: 10 }] };
    return kind === "attack" ? [...edits, { path: ["attacks", attack], value }] : edits;
  });
}

/** @param {Store} store */
function freeAttackName(store) {
  const taken = new Set(store.state.attacks.map((it) => it.name));
  let name = store.chosen;
  for (let nth = 2; taken.has(name); nth++) name = `${store.chosen}_${nth}`;
  return name;
}
