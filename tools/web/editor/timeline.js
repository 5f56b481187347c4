// An action's windows as bars over its frames.

import {
  framesOf,
  kindsOf,
  lengthOf,
  moveWindow,
  removeWindow,
  shifted,
  summary,
} from "#web/editor/windows.js";
import { el } from "#web/shared/dom.js";

/** @import { Store } from "#web/editor/store.js" */
/** @import { Frames } from "#web/editor/windows.js" */

const MOST_LABELS = 30;

/** @param {Store} store @param {(frame: number) => void} seek */
export function timeline(store, seek) {
  const length = lengthOf(store);
  const steps = [1, 2, 5].map((n) => n * 10 ** Math.floor(Math.log10(Math.ceil(length / 30))));
  const step = steps.find((n) => length / n <= MOST_LABELS) ?? steps[0] * 10;
  const labels = Array.from({ length: Math.ceil(length / step) }, (_, nth) =>
    el("span", { style: `--first: ${nth * step}` }, nth * step),
  );
  const click = (/** @type {MouseEvent} */ event) => {
    const { left, width } = ruler.getBoundingClientRect();
    seek(Math.floor(((event.clientX - left) / width) * length));
  };
  const ruler = el("div", { class: "track ruler", click }, labels, el("i", { class: "playhead" }));
  return el(
    "div",
    { class: "timeline", style: `--length: ${length}; --step: ${step}` },
    el("span", { class: "faint" }, "frame"),
    ruler,
    store.windows.flatMap((_, nth) => lane(store, nth)),
  );
}

/** @param {Store} store @param {number} nth */
function lane(store, nth) {
  const window = Object(store.windows[nth]);
  const kinds = kindsOf(window);
  const [kind, text] = [kinds.join(" + ") || "empty", summary(window)];
  const range = el("span");
  const bar = el(
    "button",
    {
      class: `bar ${kinds[0] ?? ""}`,
      "data-key": `window ${nth}`,
      "aria-current": String(nth === store.selected),
      "data-repeats": true,
      "aria-describedby": "keys",
      click: () => store.select("actions", store.name, nth),
      keydown: (event) => onKey(store, nth, event),
    },
    el("span", { class: "grip", "data-part": "first" }),
    range,
    el("span", { class: "grip", "data-part": "last" }),
  );
  const place = (/** @type {Frames} */ [first, last]) => {
    bar.style.cssText = `--first: ${first}; --last: ${last}`;
    bar.ariaLabel = bar.title = `${kind} ${text}, frames ${first} to ${last}`;
    range.textContent = first === last ? `${first}` : `${first}–${last}`;
  };
  place(framesOf(store, nth));
  followDrag(store, nth, bar, place);
  return [
    el("span", { class: "lane", title: text }, el("strong", {}, kind), ` ${text}`),
    el("div", { class: "track" }, bar, el("i", { class: "playhead" })),
  ];
}

/** @param {Store} store @param {number} nth @param {KeyboardEvent} event */
function onKey(store, nth, event) {
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 }[event.key];
  const removes = ["Delete", "Backspace"].includes(event.key) && !event.repeat;
  if (!(by || removes) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  store.selected = nth;
  const sideways = ["ArrowLeft", "ArrowRight"].includes(event.key);
  if (by) moveWindow(store, nth, sideways ? (event.shiftKey ? "last" : "all") : "first", by);
  else removeWindow(store, nth);
}

/** @param {Store} store @param {number} nth @param {HTMLElement} bar @param {(frames: Frames) => void} place */
function followDrag(store, nth, bar, place) {
  /** @type {{ x: number, part: string, by: number } | undefined} */
  let drag;
  bar.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const part = /** @type {HTMLElement} */ (event.target).dataset.part ?? "all";
    drag = { x: event.clientX, part, by: 0 };
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener("pointermove", (event) => {
    if (!drag || !bar.parentElement) return;
    const length = lengthOf(store);
    drag.by = Math.round(((event.clientX - drag.x) / bar.parentElement.clientWidth) * length);
    place(shifted(framesOf(store, nth), drag.part, drag.by, length));
  });
  bar.addEventListener("pointerup", () => {
    if (drag?.by) moveWindow(store, nth, drag.part, drag.by);
    drag = undefined;
  });
  bar.addEventListener("pointercancel", () => {
    drag = undefined;
    place(framesOf(store, nth));
  });
}
