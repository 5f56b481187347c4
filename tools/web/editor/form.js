// Fields for any table of a scenario, made from the schema that `fracas schema` prints.

import { el, pageData } from "#web/shared/dom.js";

/** @import { Edit, Path, Store } from "#web/editor/store.js" */
/** @typedef {Record<string, any>} Schema */

/** @type {Record<string, Schema>} */
export const TABLES = pageData().definitions;

/**
 * The keys of which a table has exactly one, each with what a new table then holds.
 * @param {Schema} schema @returns {Record<string, object> | undefined}
 */
function variantsOf(schema) {
  const snippets = /** @type {Schema[] | undefined} */ (schema.defaultSnippets);
  return snippets && Object.fromEntries(snippets.map(({ label, body }) => [label, body]));
}

/** @param {Schema} schema @returns {Schema} */
function resolve(schema) {
  const reference = (schema.allOf?.[0] ?? schema).$ref;
  return reference ? TABLES[reference.split("/").pop()] : schema;
}

/** What a key holds when it is added. @param {Schema} unresolved @returns {unknown} */
function fresh(unresolved) {
  const schema = resolve(unresolved);
  if (schema.anyOf) return fresh(schema.anyOf[0]);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return schema.minItems === 2 ? [0, 0] : [];
  if (schema.type !== "object") return { string: "", boolean: true }[String(schema.type)] ?? 1;
  const required = /** @type {string[]} */ (schema.required ?? []);
  return Object.fromEntries(required.map((key) => [key, fresh(schema.properties[key])]));
}

/**
 * @param {Store} store @param {Schema} schema @param {Path} path @param {Record<string, any>} table
 * @param {string[]} [skipped] Keys that are edited elsewhere.
 * @returns {HTMLElement}
 */
export function form(store, schema, path, table, skipped = []) {
  const variants = Object.keys(variantsOf(schema) ?? {});
  const fixed = [...(schema.required ?? schema["x-required"]), ...variants];
  const keys = [...new Set([...fixed, ...Object.keys(schema.properties)])].filter(
    (key) => !skipped.includes(key),
  );
  const row = (/** @type {string} */ key) => {
    const [inner, at] = [schema.properties[key], [...path, key]];
    const hasItems = inner.items?.$ref && table[key].length > 0;
    return el(
      "div",
      { class: "field" },
      el("span", { title: inner.description }, key),
      field(store, resolve(inner), at, table[key]),
      !fixed.includes(key) && !hasItems && remover(store, at),
    );
  };
  const absent = keys.filter((key) => !(key in table) && !variants.includes(key));
  const add = adder(store, path, "key", absent, (key) => ({
    path: [...path, key],
    value: fresh(schema.properties[key]),
  }));
  return el("div", { class: "form" }, keys.filter((key) => key in table).map(row), add);
}

/** @param {Store} store @param {Schema} schema @param {Path} path @param {any} value @returns {HTMLElement} */
function field(store, schema, path, value) {
  const set = (/** @type {unknown} */ value) => store.edit(() => [{ path, value }]);
  const common = { "aria-label": label(path), "data-key": JSON.stringify(path) };
  if (schema.properties) return form(store, schema, path, value);
  if (schema.items?.$ref) return list(store, resolve(schema.items), path, value);
  if (schema.minItems === 2) {
    const ends = [0, 1].map((nth) => field(store, schema.items, [...path, nth], value[nth]));
    return el("div", { class: "pair" }, ends);
  }
  if (schema.type === "boolean") {
    const change = (/** @type {any} */ event) => set(event.target.checked);
    return el("input", { ...common, type: "checkbox", checked: value === true, change });
  }
  if (schema.enum) {
    const words = /** @type {string[]} */ (schema.enum);
    const options = words.map((word) => el("option", { selected: word === value }, word));
    return el("select", { ...common, change: (event) => set(event.target.value) }, options);
  }
  const names = schema.type === "array";
  const plain = typeof value === "string" ? value : JSON.stringify(value);
  return el("input", {
    ...common,
    type: "text",
    value: names ? value.join(", ") : plain,
    placeholder: names ? "names, with commas" : undefined,
    title: schema.description,
    list: schema["x-names"],
    spellcheck: "false",
    change: ({ target }) => {
      // Saving sends the text, and the browser reports it again as the field loses the focus.
      if (target.value === target.defaultValue) return;
      target.defaultValue = target.value;
      set(parse(schema, target.value));
    },
  });
}

/** What is no number stays text, for the loader to judge. @param {Schema} schema @param {string} text */
function parse(schema, text) {
  if (schema.type === "string") return text;
  if (schema.type === "array") return text.split(",").flatMap((name) => name.trim() || []);
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

/** @param {Store} store @param {Schema} schema @param {Path} path @param {any[]} items */
function list(store, schema, path, items) {
  const what = Object.keys(TABLES).find((name) => TABLES[name] === schema) ?? "entry";
  const variants = variantsOf(schema) ?? { [what]: fresh(schema) };
  const item = (/** @type {any} */ value, /** @type {number} */ nth) => {
    const at = [...path, nth];
    return el("div", { class: "item" }, form(store, schema, at, value), remover(store, at));
  };
  const add = adder(store, path, what, Object.keys(variants), (name) => ({
    path: [...path, items.length],
    value: Object(variants)[name],
  }));
  return el("div", { class: "list" }, items.map(item), add);
}

/**
 * A button that opens a choice. Unlike a select, it can be walked through without choosing.
 * @param {Store} store @param {Path} path @param {string} what @param {string[]} names
 * @param {(name: string) => Edit} edit
 */
function adder(store, path, what, names, edit) {
  const key = `add ${JSON.stringify(path)}`;
  const summary = el("summary", { "data-key": key, "aria-label": `Add to ${label(path)}` });
  summary.append(`add ${what}`);
  const choice = (/** @type {string} */ name) => {
    const click = () => {
      summary.focus();
      store.edit(() => [edit(name)]);
    };
    return el("button", { click }, name);
  };
  return names.length > 0 && el("details", {}, summary, names.map(choice));
}

/** @param {Store} store @param {Path} path */
function remover(store, path) {
  const [text, key] = [`Remove ${label(path)}`, `add ${JSON.stringify(path.slice(0, -1))}`];
  const click = () => store.edit(() => [{ path, value: null }]);
  const attributes = { class: "remove", title: text, "aria-label": text, "data-then": key, click };
  return el("button", attributes, "×");
}

/** @param {Path} path */
function label(path) {
  return path.join(" ");
}
