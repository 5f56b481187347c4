// The keys of the open definition, and of all that it sets off, in the order in which they act.

import { boxEditor } from "#web/editor/boxes.js";
import { form } from "#web/editor/form.js";
import { isTable, mentions, SECTIONS } from "#web/editor/keys.js";
import { removeWindow } from "#web/editor/windows.js";
import { el } from "#web/shared/dom.js";

/** @import { Definition, Section } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/** @param {Store} store @param {Definition} open */
export function inspector(store, open) {
  const { section, selected: nth } = store;
  const own = definitionCard(store, section, open);
  const window = store.windows[nth];
  if (section === "units") return [own];
  if (section !== "actions")
    return [own, ...chain(store, mentions(SECTIONS[section][0], open.value))];
  if (!isTable(window)) return [own];
  const click = () => removeWindow(store, nth);
  const remove = el(
    "button",
    { click, "data-then": `window ${Math.max(0, nth - 1)}` },
    "Remove window",
  );
  const keys = form(store, "window", store.pathTo("windows", nth), window);
  return [
    card("Selected window", window, remove, keys),
    ...chain(store, mentions("window", window)),
    own,
  ];
}

/** The attacks, buffs and triggers that these lead to. @param {Store} store @param {[Section, string][]} coming */
function chain(store, coming) {
  const seen = new Set([store.open]);
  const cards = [];
  for (const [section, name] of coming) {
    const found = store.find(section, name);
    if (!found || seen.has(found) || section === "actions" || section === "units") continue;
    seen.add(found);
    cards.push(definitionCard(store, section, found));
    const { extends: _, ...keys } = found.value;
    coming.push(...mentions(SECTIONS[section][0], keys));
  }
  return cards;
}

/** @param {Store} store @param {Section} section @param {Definition} definition */
function definitionCard(store, section, { name, file, value, inherited, is_imported }) {
  const [what, path] = [SECTIONS[section][0], [section, name]];
  const notes = [
    is_imported && `a row of ${file}, to be changed there`,
    inherited.length > 0 && `inherits ${inherited.join(", ")}`,
  ];
  return card(
    `${what[0].toUpperCase()}${what.slice(1)} ${name}`,
    value,
    el("span", { class: "faint" }, notes.filter(Boolean).join("; ")),
    section === "attacks" && boxEditor(store, [...path, "boxes"], value.boxes),
    form(store, what, path, value, section === "actions" ? ["windows"] : []),
  );
}

/** @param {string} title @param {unknown} value What its listeners go by. @param {HTMLElement} aside @param {...(Element | false)} body */
function card(title, value, aside, ...body) {
  const head = el("div", { class: "row spread" }, el("h2", {}, title), aside);
  const attributes = { class: "card", "aria-label": title, "data-holds": JSON.stringify(value) };
  return el("section", attributes, head, body);
}
