// The controls for single values: text, numbers, formulas, flags, words, pairs and names.

import { isSection, keyOf, namesOf, SECTIONS } from "#web/editor/keys.js";
import { el } from "#web/shared/dom.js";

/** @import { Path, Row, Shape } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */
/**
 * A value, and how to change it. Null removes it.
 * @typedef {object} Slot
 * @property {Store} store
 * @property {Row} row
 * @property {Path} path
 * @property {any} value
 * @property {(value: unknown) => void} set
 * @property {boolean} [isNeeded] It may not be removed.
 */

/** @param {Path} path */
export function label(path) {
  return path.join(" ");
}

/** What is no plain number stays text, for the loader to judge. @param {string} text */
function toNumber(text) {
  const isPlain = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text);
  return isPlain && Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * Tells of a text once, though the browser may report it both on Enter and on leaving.
 * @param {import("#web/shared/dom.js").Attributes} attributes @param {(text: string) => void} entered
 */
export function textBox(attributes, entered) {
  const input = el("input", { type: "text", spellcheck: "false", ...attributes });
  input.addEventListener("change", () => {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    entered(input.value.trim());
  });
  return input;
}

/** @param {Store} store @param {string | null} sort @param {string[]} words @param {string} id */
export function suggestions(store, sort, words, id) {
  const names = [...words, ...(sort ? namesOf(store.state, sort) : [])];
  const options = names.map((value) => el("option", { value }));
  return names.length > 0 && el("datalist", { id }, options);
}

/** @param {Slot} slot @param {Shape} shape @returns {HTMLElement} */
export function control(slot, shape) {
  const { row, path, value, set } = slot;
  const common = { "aria-label": label(path), "data-key": keyOf(path), title: row.help };
  if (shape.is === "flag") {
    const change = (/** @type {any} */ event) => set(event.target.checked);
    const checked = (value ?? row.default) === true;
    return el("input", { ...common, type: "checkbox", checked, change });
  }
  if (shape.is === "pair" && !shape.words && (value === undefined || Array.isArray(value))) {
    return pair(slot, shape.labels, shape.item);
  }
  if (shape.is !== "word" && shape.is !== "pair") return text(slot, shape);
  if (Array.isArray(value) && shape.is === "pair") {
    const choice = words({ ...slot, value: POINT }, [...(shape.words ?? []), POINT]);
    return el("div", { class: "list" }, choice, pair(slot, shape.labels, shape.item));
  }
  return words(slot, [...(shape.words ?? []), ...(shape.is === "pair" ? [POINT] : [])]);
}

const POINT = "a point";

/** @param {Slot} slot @param {string[]} choices */
function words({ row, path, value, set }, choices) {
  const all = new Set([...choices, ...(value === undefined ? [] : [String(value)])]);
  const options = [...all].map((word) => el("option", { selected: word === value }, word));
  const usual = value === undefined && el("option", { value: "" }, `(${row.absent})`);
  const change = (/** @type {any} */ { target }) =>
    set(target.value === POINT ? [0, 0] : target.value || null);
  const attributes = { "aria-label": label(path), "data-key": keyOf(path), title: row.help };
  return el("select", { ...attributes, change }, usual, options);
}

/** @param {Slot} slot @param {string[]} labels @param {Shape} item */
function pair(slot, labels, item) {
  const { store, row, path, value, set } = slot;
  const half = (/** @type {string} */ name, /** @type {number} */ nth) => {
    const at = [...path, nth];
    const setHalf = (/** @type {unknown} */ half) =>
      value?.length === 2
        ? store.edit([{ path: at, value: half }])
        : set([value?.[0] ?? 0, value?.[1] ?? 0].with(nth, half));
    const own = { ...slot, row: { ...row, absent: "0" }, path: at, value: value?.[nth] };
    return el("label", {}, name, text({ ...own, set: setHalf, isNeeded: true }, item));
  };
  return el("div", { class: "pair", "data-key": keyOf(path) }, labels.map(half));
}

/** @param {Slot} slot @param {Shape} shape */
function text({ store, row, path, value, set, isNeeded }, shape) {
  const id = `names ${keyOf(path)}`;
  const names = suggestions(store, row.names, shape.words ?? [], id);
  const takes = [shape.hint, shape.formula && "a formula"].filter(Boolean).join(", or ");
  const attributes = {
    "aria-label": label(path),
    "data-key": keyOf(path),
    class: shape.formula && "formula",
    value: typeof value === "object" ? JSON.stringify(value) : value?.toString(),
    placeholder: value === undefined && row.absent,
    title: row.help + (takes && ` It takes ${takes}.`),
    list: names && id,
  };
  const input = textBox(attributes, (text) => {
    if (text === "" && !isNeeded) return value === undefined || set(null);
    set(shape.is === "number" ? toNumber(text) : text);
  });
  const mark = shape.formula && el("i", { title: "It takes a formula" }, "ƒ");
  return el("div", { class: "text" }, input, names, mark, lead(store, row.names, value, path));
}

/**
 * A button that opens the definition of a name, or makes it where there is none.
 * @param {Store} store @param {string | null} sort @param {unknown} name @param {Path} path
 */
export function lead(store, sort, name, path) {
  if (!isSection(sort) || typeof name !== "string" || name === "") return false;
  const [what, value] = SECTIONS[sort];
  if (store.find(sort, name)) {
    const click = () => store.select(sort, name);
    return el("button", { class: "link", "aria-label": `Open ${what} ${name}`, click }, "open");
  }
  const isKnown = (sort === "actions" && name === "idle") || path.includes("immune");
  const click = () => store.edit([{ path: [sort, name], value }]);
  return !isKnown && el("button", { "aria-label": `Create ${what} ${name}`, click }, "Create");
}
