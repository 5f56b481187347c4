// The table of keys: which ones an entry takes, in which order, and what they name.

import { pageData } from "#web/shared/dom.js";

/** @import { Path, Row, Section, Shape, State, Table } from "#web/editor/api.d.ts" */

/** @type {Record<string, Row[]>} */
const TABLES = pageData();

/** Each section's table of keys, and what a new definition holds. @type {Record<Section, [string, Table]>} */
export const SECTIONS = {
  actions: ["action", { frames: 30 }],
  attacks: ["attack", { boxes: [{ circle: 0.5 }], on_hit: [{ damage: 10 }] }],
  buffs: ["buff", { duration: "3s", period: "1s", on_pulse: [{ damage: 5 }] }],
  triggers: ["trigger", { on: "hit", do: [{ damage: 5 }] }],
  units: ["unit", { attributes: { max_health: 100 } }],
};

/** Keys in the order in which they take effect. The others follow. @type {Record<string, string>} */
const ORDER = {
  action: "extends commands when cost cooldown charges cancels frames rate hold next",
  attack:
    "extends boxes speed range homing homing_range ray jumps jump_range follow orbit duration " +
    "targets max_targets max_hits hit_interval on_hit on_end",
  buff: "extends on_apply duration max_stacks modifiers grants period on_pulse on_expire",
  trigger: "extends on below terrain when chance cooldown do",
  effect: "type amount duration magnitude over at toward count spread",
  unit: "extends attributes actions buffs triggers brain",
};

/** Those that show even while they are absent. @type {Record<string, string>} */
const USUAL = {
  action: "cooldown",
  attack: "speed range duration max_targets on_hit on_end",
  buff: "duration modifiers period on_pulse",
  trigger: "when chance cooldown",
  effect: "type",
  modifier: "flat increased",
  box: "offset",
  unit: "attributes actions buffs triggers brain",
};

/** @param {string | null | undefined} name @returns {name is Section} */
export function isSection(name) {
  return Object.hasOwn(SECTIONS, name ?? "");
}

/** The keys of which an entry has exactly one. @param {string} table */
export function kindRows(table) {
  return TABLES[table].filter((row) => row.sample);
}

/** Those that it takes, and any that it has all the same. @param {string} table @param {Table} value */
export function rowsOf(table, value) {
  const kind = kindRows(table).find((row) => row.key in value)?.key ?? "";
  const fits = (/** @type {Row} */ row) =>
    row.sample ? row.key === kind : row.beside.length === 0 || row.beside.includes(kind);
  const fitting = TABLES[table].filter(fits);
  const stray = TABLES[table].filter((row) => row.key in value);
  const all = [...fitting, ...stray.map((row) => ({ ...row, required: false, sample: null }))];
  const order = [kind, ...(ORDER[table]?.split(" ") ?? [])];
  const place = (/** @type {Row} */ row) =>
    order.includes(row.key) ? order.indexOf(row.key) : order.length;
  const once = all.filter((row, nth) => all.findIndex((it) => it.key === row.key) === nth);
  return once.sort((a, b) => place(a) - place(b));
}

/** @param {string} table @param {Row} row */
export function isUsual(table, row) {
  return row.required || (USUAL[table] ?? "").split(" ").includes(row.key);
}

/** What a new entry holds. @param {Shape} shape @returns {unknown} */
export function fresh(shape) {
  if (shape.is === "pair") return [0, 0];
  if (shape.is === "list") return [];
  if (shape.is !== "table") return { text: "", word: shape.words?.[0] }[String(shape.is)] ?? 1;
  const required = TABLES[shape.table].filter((row) => row.required && row.beside.length === 0);
  return Object.fromEntries(required.map((row) => [row.key, fresh(row.takes)]));
}

/** @param {State} state @param {string} sort */
export function namesOf(state, sort) {
  if (isSection(sort)) return state[sort].map((it) => it.name);
  const { attributes = [], damage_types: types = [] } = state.names;
  if (sort === "modified") return [...attributes, "damage", ...types.map((it) => `damage_${it}`)];
  return state.names[sort] ?? [];
}

/** The definitions that an entry names. @param {string} table @param {Table} value @returns {[Section, string][]} */
export function mentions(table, value) {
  /** @param {Row} row @param {Shape} shape @param {any} held @returns {[Section, string][]} */
  const within = (row, shape, held) => {
    if (typeof held === "string") return isSection(row.names) ? [[row.names, held]] : [];
    if (typeof held !== "object") return [];
    if (shape.is === "table") return mentions(shape.table, held);
    return "item" in shape ? Object.values(held).flatMap((it) => within(row, shape.item, it)) : [];
  };
  return rowsOf(table, value).flatMap((row) => within(row, row.takes, value[row.key]));
}

/** What the element of a value is known by. @param {Path} path */
export function keyOf(path) {
  return JSON.stringify(path);
}

/** @param {unknown} value @returns {value is Table} */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
