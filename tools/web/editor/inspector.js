// The numbers of the action, of its selected window, and of the attacks that the window uses.

import { form, TABLES } from "#web/editor/form.js";
import { removeWindow } from "#web/editor/windows.js";
import { el } from "#web/shared/dom.js";

/** @import { Definition, Store } from "#web/editor/store.js" */

/** @param {Store} store @param {Definition} action */
export function inspector(store, action) {
  const nth = store.selected;
  const window = store.windows[nth];
  const click = () => removeWindow(store, nth);
  const own = form(store, TABLES.action, store.pathTo(), action.value, ["windows"]);
  return [
    window &&
      card(
        "Selected window",
        el("button", { click, "data-then": `window ${Math.max(0, nth - 1)}` }, "Remove window"),
        form(store, TABLES.window, store.pathTo("windows", nth), window),
      ),
    ...attacksOf(store, window).map((attack) =>
      card(
        `Attack ${attack.name}`,
        source(attack),
        form(store, TABLES.attack, ["attacks", attack.name], attack.value),
      ),
    ),
    card(`Action ${action.name}`, source(action), own),
  ];
}

/** Its file, and the keys that come from its bases. @param {Definition} definition */
function source({ file, inherited }) {
  const note = inherited.length > 0 ? `; inherits ${inherited.join(", ")}` : "";
  return el("span", { class: "faint" }, file + note);
}

/** Its own attack, and all that it or they launch. @param {Store} store @param {any} window */
function attacksOf(store, window) {
  const names = new Set([window?.attack, ...launches(window?.do)]);
  const found = [];
  for (const name of names) {
    const attack = store.state.attacks.find((it) => it.name === name);
    if (!attack) continue;
    found.push(attack);
    for (const next of [attack.value.on_hit, attack.value.on_end].flatMap(launches))
      names.add(next);
  }
  return found;
}

/** @param {{ launch?: string }[] | undefined} effects */
function launches(effects) {
  return (effects ?? []).flatMap((effect) => effect.launch ?? []);
}

/** @param {string} title @param {HTMLElement} aside @param {HTMLElement} body */
function card(title, aside, body) {
  const head = el("div", { class: "row spread" }, el("h2", {}, title), aside);
  return el("section", { class: "card" }, head, body);
}
