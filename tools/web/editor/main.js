// The editor's page.

import { inspector } from "#web/editor/inspector.js";
import { Preview } from "#web/editor/preview.js";
import { ask, Store } from "#web/editor/store.js";
import { timeline } from "#web/editor/timeline.js";
import { addWindow, KINDS } from "#web/editor/windows.js";
import { el, fill } from "#web/shared/dom.js";

/** @import { Definition, Problem } from "#web/editor/store.js" */

const KEYS =
  "Drag a window or one of its ends. Keys: ← → move it, Shift+← → its end, ↑ ↓ its start; Delete removes it.";

const store = new Store(await ask({ call: "state" }), render);
const status = el("span", { role: "status", class: "faint" });
const buttons = el("div", { class: "row" });
const alerts = el("div", { role: "alert", class: "alerts" });
const actions = el("nav", { class: "card", "aria-label": "Actions" });
const lanes = el("section", { class: "card lanes" });
const fields = el("div", { class: "fields" });
const lists = el("div");
let playhead = -1;
/** While a button is held down, the page stays as it is, so that the click or the drag lands. */
let pressing = false;
let overdue = false;
const preview = new Preview(store, (frame) => {
  playhead = frame;
  lanes.style.setProperty("--frame", String(frame));
  lanes.classList.toggle("over", frame < 0);
});

document.body.append(
  el("header", { class: "row" }, el("h1", {}, store.state.root), status, buttons),
  el("main", {}, actions, lanes, preview.element, fields),
  alerts,
  lists,
);
render();

addEventListener("pointerdown", ({ button, target }) => {
  pressing = button === 0 && target instanceof Element && !!target.closest("button, summary");
});
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    if (overdue) setTimeout(render);
    pressing = false;
  });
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

/** @param {unknown} element @returns {element is HTMLInputElement} */
function isHalfTyped(element) {
  const isText = element instanceof HTMLInputElement && element.type === "text";
  return isText && element.value !== element.defaultValue;
}

/** A part is rebuilt only where it differs, so that what is being typed elsewhere is not lost. */
function render() {
  overdue = pressing;
  if (pressing) return;
  const { state, action } = store;
  const focused = document.activeElement;
  store.selected = Math.max(0, Math.min(store.selected, store.windows.length - 1));
  fill(status, state.unsaved.length ? `Not saved: ${state.unsaved.join(", ")}` : "All saved");
  renew(buttons, toolbar());
  renew(alerts, problems());
  renew(actions, [el("h2", {}, "Actions"), ...state.actions.map(actionButton)]);
  renew(lanes, action ? laneCard(action) : [el("p", {}, "This scenario defines no actions.")]);
  renew(fields, action ? inspector(store, action).filter(Boolean) : []);
  renew(lists, /** @type {const} */ (["actions", "attacks", "units"]).map(suggestions));
  preview.element.hidden = !action;
  if (action) preview.update();
  if (focused instanceof HTMLElement && !focused.isConnected) refocus(focused);
}

/** @param {Element} parent @param {Element[]} children */
function renew(parent, children) {
  for (const [nth, child] of children.entries()) {
    const old = parent.children[nth];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  }
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
}

/** @param {HTMLElement} old */
function refocus(old) {
  const key = old.dataset.then ?? old.dataset.key;
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-key]"));
  const heir = [...all].find((element) => element.dataset.key === key);
  heir?.focus();
  if (!(heir instanceof HTMLInputElement && old instanceof HTMLInputElement)) return;
  if (heir.type !== "text") return;
  if (isHalfTyped(old) && heir.value === old.defaultValue) {
    // The browser sends no change for a value that a script put in.
    heir.value = old.value;
    heir.addEventListener("blur", () => heir.dispatchEvent(new Event("change")), { once: true });
  }
  heir.setSelectionRange(old.selectionStart, old.selectionEnd);
}

function toolbar() {
  const { unsaved, can_undo, can_redo } = store.state;
  const reload = () => {
    if (!store.state.unsaved.length || confirm("Drop the unsaved edits?")) store.call("reload");
  };
  /** @param {string} text @param {string} title @param {boolean} enabled @param {() => void} click */
  const button = (text, title, enabled, click) =>
    el("button", { title, click, "data-key": text, "data-idle": !enabled }, text);
  const save = button("Save", "Ctrl+S", unsaved.length > 0, () => store.call("save"));
  save.classList.add("primary");
  return [
    button("Undo", "Ctrl+Z", can_undo, () => store.call("undo")),
    button("Redo", "Ctrl+Shift+Z", can_redo, () => store.call("redo")),
    button("Reload", "Read the files again", true, reload),
    save,
  ];
}

function problems() {
  const { refusal, errors, warnings } = store.state;
  const line = (/** @type {string} */ kind) => (/** @type {Problem} */ it) =>
    el("p", { class: kind === "error" && "bad" }, `${kind}: ${it.file}:${it.line}: ${it.message}`);
  const refused = refusal ? [el("pre", { class: "bad" }, refusal)] : [];
  return [...refused, ...errors.map(line("error")), ...warnings.map(line("warning"))];
}

/** @param {Definition} action */
function actionButton({ name }) {
  const click = () => store.select(name);
  const pressed = String(name === store.action?.name);
  return el("button", { click, "aria-pressed": pressed, "data-key": `action ${name}` }, name);
}

/** @param {Definition} action */
function laneCard({ name, file }) {
  const adder = (/** @type {string} */ kind) => {
    const click = () => addWindow(store, kind, Math.max(0, playhead));
    const attributes = { click, "data-key": `new ${kind}`, "aria-label": `Add ${kind} window` };
    return el("button", attributes, el("span", { class: `swatch ${kind}` }), `+ ${kind}`);
  };
  const title = el("h2", {}, name, " ", el("small", { class: "faint" }, `in ${file}`));
  const adders = el("div", { class: "row" }, Object.keys(KINDS).map(adder));
  return [
    el("div", { class: "row spread" }, title, adders),
    timeline(store, (frame) => preview.seekFrame(frame)),
    el("p", { id: "keys", class: "faint" }, KEYS),
  ];
}

/** @param {"actions" | "attacks" | "units"} id */
function suggestions(id) {
  const options = store.state[id].map(({ name }) => el("option", { value: name }));
  return el("datalist", { id }, options);
}
