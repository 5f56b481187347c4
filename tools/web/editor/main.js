// The editor's page.

import { alerts, markProblems } from "#web/editor/alerts.js";
import { heading } from "#web/editor/definitions.js";
import { inspector } from "#web/editor/inspector.js";
import { library } from "#web/editor/library.js";
import { ask } from "#web/editor/line.js";
import { Preview } from "#web/editor/preview.js";
import { isHalfTyped, lead, refocus, renew } from "#web/editor/renew.js";
import { Store } from "#web/editor/store.js";
import { timeline } from "#web/editor/timeline.js";
import { addWindow, KINDS } from "#web/editor/windows.js";
import { el, fill } from "#web/shared/dom.js";

const KEYS =
  "Drag a window or one of its ends. Keys: ← → move it, Shift+← → its end, ↑ ↓ its start; Delete removes it.";
/** How often the page looks at the disk and the other tabs, in ms. */
const LOOK_EVERY = 500;

const store = new Store(await ask({ call: "state" }), render);
const status = el("span", { role: "status", class: "faint" });
const buttons = el("div", { class: "row" });
const notices = el("div", { role: "alert", class: "alerts" });
const shelves = el("nav", { class: "card", "aria-label": "Definitions" });
const top = el("section", { class: "card lanes" });
const fields = el("div", { class: "fields" });
let playhead = -1;
/** While a button is held down, the page stays as it is, so that the click or the drag lands. */
let pressing = false;
let overdue = false;
const preview = new Preview(store, (frame) => {
  playhead = frame;
  top.style.setProperty("--frame", String(frame));
  top.classList.toggle("over", frame < 0);
});

const main = el("main", {}, shelves, top, preview.element, fields);

document.body.append(
  el("header", { class: "row" }, el("h1", {}, store.state.root), status, buttons),
  main,
  notices,
);
render();
keepLooking();
addEventListener("focus", () => store.look());

async function keepLooking() {
  if (!document.hidden && !pressing) await store.look();
  setTimeout(keepLooking, store.silence ? 10 * LOOK_EVERY : LOOK_EVERY);
}

addEventListener("pointerdown", ({ button, target }) => {
  const held = target instanceof Element && target.closest("button, summary, svg, .toggle");
  pressing = button === 0 && Boolean(held);
});
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    if (overdue) setTimeout(render);
    pressing = false;
  });
}

// After a first click, another entry's button may have moved under the pointer, or taken the focus.
addEventListener("click", (event) => event.detail > 1 && holdBack(event), true);
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && holdBack(event),
  true,
);

/** @param {Event} event */
function holdBack(event) {
  if (!(event.target instanceof Element && event.target.closest("button:not([data-repeats])")))
    return;
  event.stopPropagation();
  event.preventDefault();
}

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey)) return;
  const key = event.key.toLowerCase();
  const typing = isHalfTyped(event.target);
  if (key === "s") {
    if (typing) event.target?.dispatchEvent(new Event("change"));
    store.call("save");
  } else if (["y", "z"].includes(key) && !typing) {
    store.call(key === "y" || event.shiftKey ? "redo" : "undo");
  } else return;
  event.preventDefault();
});

function render() {
  overdue = pressing;
  if (pressing) return;
  const { state, open } = store;
  const focused = document.activeElement;
  store.shown = state.revision;
  main.dataset.revision = String(state.revision);
  store.selected = Math.max(0, Math.min(store.selected, store.windows.length - 1));
  fill(status, state.unsaved.length ? `Not saved: ${state.unsaved.join(", ")}` : "All saved");
  renew(buttons, toolbar());
  renew(notices, alerts(store));
  renew(shelves, library(store));
  const empty = el("p", {}, "Nothing is open. Begin with “+ new” in the list.");
  renew(top, open ? [...heading(store, open), ...lanes()] : [empty]);
  const cards = el("div", {}, open && inspector(store, open));
  markProblems(store, cards);
  renew(fields, [...cards.children]);
  preview.element.hidden = !open;
  if (open) preview.update();
  if (focused instanceof HTMLElement && !focused.isConnected) refocus(focused);
  if (store.wanted && store.isIdle) {
    lead(store.wanted);
    store.wanted = "";
  }
}

function toolbar() {
  const { unsaved, can_undo, can_redo } = store.state;
  /** @param {string} text @param {string} title @param {boolean} enabled */
  const button = (text, title, enabled) => {
    const click = () => store.call(text.toLowerCase());
    const attributes = {
      "data-key": text,
      "data-idle": !enabled,
      "data-repeats": text.endsWith("do"),
    };
    return el("button", { ...attributes, class: text === "Save" && "primary", title, click }, text);
  };
  return [
    button("Undo", "Ctrl+Z", can_undo),
    button("Redo", "Ctrl+Shift+Z", can_redo),
    button("Discard", "Go back to what is on disk, in all tabs", unsaved.length > 0),
    button("Save", "Ctrl+S", unsaved.length > 0),
  ];
}

function lanes() {
  if (store.section !== "actions") return [];
  const adder = (/** @type {string} */ kind) => {
    const click = () => addWindow(store, kind, Math.max(0, playhead));
    const attributes = { click, "data-key": `new ${kind}`, "aria-label": `Add ${kind} window` };
    return el("button", attributes, el("span", { class: `swatch ${kind}` }), `+ ${kind}`);
  };
  return [
    timeline(store, (frame) => preview.seekFrame(frame)),
    el("div", { class: "row adders" }, Object.keys(KINDS).map(adder)),
    el("p", { id: "keys", class: "faint small" }, KEYS),
  ];
}
