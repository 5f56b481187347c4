// The fields of any table of a scenario, made from the table of keys.

import { adder, append, nameList, nameTable, remover } from "#web/editor/entries.js";
import { control, label } from "#web/editor/fields.js";
import { fresh, isTable, isUsual, keyOf, kindRows, rowsOf } from "#web/editor/keys.js";
import { el } from "#web/shared/dom.js";

/** @import { Slot } from "#web/editor/fields.js" */
/** @import { Path, Row, Table } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/**
 * @param {Store} store @param {string} table @param {Path} path @param {Table} value
 * @param {string[]} [skipped] Keys that are edited elsewhere.
 * @returns {HTMLElement}
 */
export function form(store, table, path, value, skipped = []) {
  const rows = rowsOf(table, value).filter((row) => !skipped.includes(row.key));
  const isShown = (/** @type {Row} */ row) =>
    row.key in value || isUsual(table, row) || store.revealed.has(keyOf([...path, row.key]));
  const field = (/** @type {Row} */ row) => {
    const at = [...path, row.key];
    const set = (/** @type {unknown} */ value) => store.edit([{ path: at, value }]);
    const isNeeded = row.required || row.sample !== null;
    const slot = { store, row, path: at, value: value[row.key], set, isNeeded };
    const isNested = ["list", "map", "table"].includes(row.takes.is);
    const hasEntries = isNested && row.takes.is !== "table" && Object.keys(slot.value ?? {}).length;
    return el(
      "div",
      { class: "field", "data-row": keyOf(at) },
      row.sample
        ? kindChoice(store, table, path, value, row)
        : el("span", { title: row.help }, row.key),
      content(slot),
      row.key in value && !isNeeded && !hasEntries && remover(at, () => set(null)),
    );
  };
  const more = adder(
    path,
    "key",
    rows.filter((row) => !isShown(row)),
    (key) => {
      store.wanted = keyOf([...path, key]);
      store.revealed.add(store.wanted);
      store.changed();
    },
  );
  const unknown = Object.keys(value).filter(
    (key) => ![...skipped, ...rows.map((it) => it.key)].includes(key),
  );
  const strays = unknown.map((key) => {
    const remove = remover([...path, key], () =>
      store.edit([{ path: [...path, key], value: null }]),
    );
    const attributes = { class: "field", "data-row": keyOf([...path, key]) };
    return el(
      "div",
      attributes,
      el("span", {}, key),
      el("span", { class: "faint" }, "unknown key"),
      remove,
    );
  });
  const attributes = { class: "form", "data-row": keyOf(path) };
  return el("div", attributes, rows.filter(isShown).map(field), strays, more);
}

/** @param {Slot} slot @returns {HTMLElement} */
function content(slot) {
  const { store, row, path, value, set } = slot;
  const { takes } = row;
  if (takes.is === "map") return nameTable(slot, takes.item);
  if (takes.is === "list") {
    return takes.item.is === "table" ? list(slot, takes.item.table) : nameList(slot, takes.item);
  }
  if (takes.is !== "table") return control(slot, takes);
  if (isTable(value)) return form(store, takes.table, path, value);
  const click = () => set(fresh(takes));
  return el("button", { class: "link", "data-key": keyOf(path), click }, `add ${row.key}`);
}

/** @param {Slot} slot @param {string} table */
function list(slot, table) {
  const { store, path, value } = slot;
  const entries = Array.isArray(value) ? value : [];
  const item = (/** @type {unknown} */ entry, /** @type {number} */ nth) => {
    const at = [...path, nth];
    const remove = remover(at, () => store.edit([{ path: at, value: null }]));
    return el(
      "div",
      { class: "item" },
      form(store, table, at, isTable(entry) ? entry : {}),
      remove,
    );
  };
  const kinds = kindRows(table);
  const add = adder(path, table, kinds.length > 0 ? kinds : [{ key: table, help: "" }], (key) => {
    store.wanted = keyOf([...path, entries.length, key]);
    append(slot, kinds.find((row) => row.key === key)?.sample ?? fresh({ is: "table", table }));
  });
  return el("div", { class: "list" }, entries.map(item), add);
}

/**
 * Turns an entry into another kind, such as a circle into a rect. Keys that both take stay.
 * @param {Store} store @param {string} table @param {Path} path @param {Table} value @param {Row} own
 */
function kindChoice(store, table, path, value, own) {
  const kinds = kindRows(table);
  const change = (/** @type {any} */ { target }) => {
    const sample = kinds[target.selectedIndex].sample ?? {};
    const stay = rowsOf(table, sample).map((row) => row.key);
    const added = Object.entries(sample).filter(([key]) => !(key in value));
    const gone = Object.keys(value).filter((key) => !stay.includes(key));
    const entries = [...added, ...gone.map((key) => /** @type {const} */ ([key, null]))];
    store.edit(entries.map(([key, value]) => ({ path: [...path, key], value })));
  };
  const options = kinds.map(({ key }) => el("option", { selected: key === own.key }, key));
  const attributes = { "aria-label": `Kind of ${label(path)}`, "data-key": `kind ${keyOf(path)}` };
  return el("select", { ...attributes, class: "kind", title: own.help, change }, options);
}
