// Adding and removing entries, and the lists and tables that hold only names and numbers.

import { control, label, lead, suggestions, textBox } from "#web/editor/fields.js";
import { fresh, isTable, keyOf } from "#web/editor/keys.js";
import { el } from "#web/shared/dom.js";

/** @import { Slot } from "#web/editor/fields.js" */
/** @import { Path, Shape } from "#web/editor/api.d.ts" */

/**
 * A button that opens a choice. Unlike a select, it can be walked through without choosing.
 * @param {Path} path @param {string} what @param {{ key: string, help: string }[]} choices
 * @param {(key: string) => void} chosen
 */
export function adder(path, what, choices, chosen) {
  const attributes = { "data-key": `add ${keyOf(path)}`, "aria-label": `Add to ${label(path)}` };
  const summary = el("summary", attributes, `add ${what}`);
  const buttons = choices.map(({ key, help }) => {
    const click = () => {
      details.open = false;
      summary.focus();
      chosen(key);
    };
    return el("button", { click, title: help }, key);
  });
  const details = el("details", {}, summary, buttons);
  return choices.length > 0 && details;
}

/** @param {Path} path @param {() => void} click */
export function remover(path, click) {
  const [text, next] = [`Remove ${label(path)}`, `add ${keyOf(path.slice(0, -1))}`];
  const attributes = { class: "remove", title: text, "aria-label": text, "data-then": next };
  return el("button", { ...attributes, click }, "×");
}

/** @param {Slot} slot @param {unknown} entry */
export function append({ store, path, value, set }, entry) {
  if (Array.isArray(value)) store.edit([{ path: [...path, value.length], value: entry }]);
  else set([entry]);
}

/** A box that takes one more name. @param {Slot} slot @param {string | null} sort @param {string[]} words @param {(name: string) => void} add */
function nameAdder({ store, row, path, value }, sort, words, add) {
  const id = `names ${keyOf(path)}`;
  const names = suggestions(store, sort, words, id);
  const isPlain = value !== undefined || ["[]", "{}", "required"].includes(row.absent);
  const attributes = {
    "aria-label": `Add to ${label(path)}`,
    "data-key": `add ${keyOf(path)}`,
    placeholder: isPlain ? "add a name" : row.absent,
    list: names && id,
  };
  const input = textBox(attributes, (name) => {
    [input.value, input.defaultValue] = ["", ""];
    if (name) add(name);
  });
  return [input, names];
}

/** @param {Slot} slot @param {Shape} item */
export function nameList(slot, item) {
  const { store, row, path, value } = slot;
  const chips = (Array.isArray(value) ? value : []).map((name, nth) => {
    const at = [...path, nth];
    const remove = remover(at, () => store.edit([{ path: at, value: null }]));
    const attributes = { class: "chip", "data-key": keyOf(at), tabindex: -1 };
    return el("span", attributes, String(name), lead(store, row.names, name, at), remove);
  });
  const more = nameAdder(slot, row.names, item.words ?? [], (name) => append(slot, name));
  return el("div", { class: "chips" }, chips, more);
}

/** Such as `cost`. @param {Slot} slot @param {Shape} item */
export function nameTable(slot, item) {
  const { store, row, path, value, set } = slot;
  const setter = (/** @type {string} */ key) => (/** @type {unknown} */ entry) =>
    isTable(value) ? store.edit([{ path: [...path, key], value: entry }]) : set({ [key]: entry });
  const rows = Object.entries(isTable(value) ? value : {}).map(([key, entry]) => {
    const own = { ...slot, path: [...path, key], value: entry, set: setter(key), isNeeded: true };
    const remove = remover(own.path, () => own.set(null));
    return el("div", { class: "field" }, el("span", {}, key), control(own, item), remove);
  });
  const add = (/** @type {string} */ key) => {
    store.wanted = keyOf([...path, key]);
    if (Object.hasOwn(value ?? {}, key)) store.changed();
    else setter(key)(fresh(item));
  };
  return el("div", { class: "list" }, rows, nameAdder(slot, row.key_names, [], add));
}
