// The list of every definition, by section.

import { create } from "#web/editor/definitions.js";
import { isSection, SECTIONS } from "#web/editor/keys.js";
import { el } from "#web/shared/dom.js";

/** @import { Section } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/** @param {Store} store */
export function library(store) {
  return Object.keys(SECTIONS)
    .filter(isSection)
    .map((section) => shelf(store, section));
}

/** @param {Store} store @param {Section} section */
function shelf(store, section) {
  const what = SECTIONS[section][0];
  const buttons = store.state[section].map(({ name }) => {
    const isFaulty = store.state.errors.some(
      ({ path }) => path?.[0] === section && path[1] === name,
    );
    const attributes = {
      class: isFaulty && "faulty",
      "aria-pressed": String(section === store.section && name === store.name),
      "data-key": `open ${section} ${name}`,
      click: () => store.select(section, name),
    };
    return el("button", attributes, name);
  });
  const click = () => create(store, section);
  const add = el("button", { class: "link", "aria-label": `New ${what}`, click }, "+ new");
  const title = el("div", { class: "row spread" }, el("h3", {}, section), add);
  return el("div", { class: "shelf", role: "group", "aria-label": section }, title, buttons);
}
