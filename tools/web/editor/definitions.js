// Whole definitions: making, copying, renaming and deleting them, and giving them to units.

import { textBox } from "#web/editor/fields.js";
import { isSection, mentions, SECTIONS } from "#web/editor/keys.js";
import { el } from "#web/shared/dom.js";

/** @import { Definition, Edit, Section } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/** @param {Store} store @param {Section} section @param {string} stem */
export function freeName(store, section, stem) {
  let name = stem;
  for (let nth = 2; store.find(section, name); nth++) name = `${stem}_${nth}`;
  return name;
}

/** Opens it, ready to be named. @param {Store} store @param {Section} section @param {Definition} [original] */
export function create(store, section, original) {
  const [what, fresh] = SECTIONS[section];
  const name = freeName(store, section, original?.name ?? `new_${what}`);
  const own = Object.entries(original?.value ?? {}).filter(
    ([key]) => !original?.inherited.includes(key),
  );
  store.edit([{ path: [section, name], value: original ? Object.fromEntries(own) : fresh }], () => {
    store.wanted = "name";
    store.select(section, name);
  });
}

/** The definitions that name this one. @param {Store} store @param {Section} section @param {string} name */
export function usersOf(store, section, name) {
  return Object.keys(SECTIONS)
    .filter(isSection)
    .flatMap((own) => store.state[own].map((it) => ({ section: own, ...it })))
    .filter((it) =>
      mentions(SECTIONS[it.section][0], it.value).some(([a, b]) => a === section && b === name),
    );
}

/** The edits that put a name into a unit's list, or take it out. @param {Definition} unit @param {Section} list @param {string} name @param {boolean} has @returns {Edit[]} */
function giving(unit, list, name, has) {
  const [path, held] = [["units", unit.name, list], unit.value[list]];
  if (!Array.isArray(held)) return has ? [{ path, value: [name] }] : [];
  if (has) return held.includes(name) ? [] : [{ path: [...path, held.length], value: name }];
  const places = [...held.keys()].filter((nth) => held[nth] === name);
  return places.reverse().map((nth) => ({ path: [...path, nth], value: null }));
}

/** Units lose it. Any other use shows as an error. @param {Store} store @param {Section} section @param {string} name */
function remove(store, section, name) {
  const owners = store.state.units.filter(
    (it) => !it.is_imported && !it.inherited.includes(section),
  );
  const taken = owners.flatMap((unit) => giving(unit, section, name, false));
  store.edit([...taken, { path: [section, name], value: null }]);
}

/** The open definition's name, and what can be done with it. @param {Store} store @param {Definition} definition */
export function heading(store, definition) {
  const { section } = store;
  const { name: from, file } = definition;
  const what = SECTIONS[section][0];
  const name = textBox({ value: from, "aria-label": "Name", "data-key": "name" }, (to) => {
    if (to === "") return store.refuse(`a ${what} needs a name`);
    store.call("rename", { rename: { section, from, to } }, () => {
      if (store.section === section && store.name === from)
        store.select(section, to, store.selected);
    });
  });
  const users = usersOf(store, section, from).map((user) => {
    const click = () => store.select(user.section, user.name);
    return el("button", { class: "link", click }, `${SECTIONS[user.section][0]} ${user.name}`);
  });
  // A button's listener knows only what its element shows, so each holds the definition.
  const holds = JSON.stringify([section, definition]);
  return [
    el(
      "div",
      { class: "row title", "data-holds": holds },
      el("h2", {}, what),
      name,
      el("span", { class: "faint file" }, `in ${file}`),
      el("button", { click: () => create(store, section, definition) }, "Copy"),
      el("button", { click: () => remove(store, section, from) }, "Delete"),
    ),
    el("div", { class: "row small" }, owners(store, section, from)),
    el(
      "div",
      { class: "row small" },
      users.length > 0 && el("span", { class: "faint" }, "Used by"),
      users,
    ),
  ];
}

/** @param {Store} store @param {Section} section @param {string} name */
function owners(store, section, name) {
  if (section === "attacks" || section === "units") return [];
  const boxes = store.state.units.map((unit) => {
    const checked = [unit.value[section]].flat().includes(name);
    const change = () => {
      const has = box.checked;
      store.change(() => giving(store.find("units", unit.name) ?? unit, section, name, has));
    };
    const attributes = {
      "aria-label": `Give ${name} to ${unit.name}`,
      "data-key": `give ${unit.name}`,
    };
    const box = el("input", { ...attributes, type: "checkbox", checked, change });
    return el("label", { class: "toggle", "data-holds": section }, box, unit.name);
  });
  return boxes.length > 0 ? [el("span", { class: "faint" }, "Give to"), ...boxes] : [];
}
