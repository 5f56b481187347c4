// What needs the user's eye: refusals, clashes with the disk, errors and warnings.

import { isSection, keyOf } from "#web/editor/keys.js";
import { el, prose } from "#web/shared/dom.js";

/** @import { Clash, Path, Problem } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */

/** @param {Store} store */
export function alerts(store) {
  const { unkept, unreadable, clashes, can_restore, errors, warnings } = store.state;
  const risk = unkept && `The unsaved edits will not outlast the command: ${unkept}`;
  const texts = [...new Set([store.silence, store.refusal, risk, ...unreadable])];
  return [
    ...texts.flatMap((text) => (text ? [el("p", { class: "bad" }, prose(text))] : [])),
    ...(can_restore ? [discarded(store)] : []),
    ...clashes.map((it) => clash(store, it)),
    ...errors.map((it) => problem(store, "error", it)),
    ...warnings.map((it) => problem(store, "warning", it)),
  ];
}

/** @param {Store} store */
function discarded(store) {
  const button = (/** @type {string} */ text, /** @type {boolean} */ wanted) =>
    el("button", { click: () => store.call("restore", { wanted }) }, text);
  const buttons = [button("Bring them back", true), button("Forget them", false)];
  return el("div", { class: "row" }, "The unsaved edits of all tabs were discarded.", buttons);
}

/** @param {Store} store @param {Clash} clash */
function clash(store, clash) {
  const side = (/** @type {"mine" | "theirs"} */ side, /** @type {string} */ text) => {
    const click = () => store.call("choose", { clash, side });
    return el("div", {}, el("button", { click }, text), el("code", {}, clash[side] ?? "(removed)"));
  };
  const what = prose(`\`${clash.path.join(".")}\` has also changed in ${clash.file}.`);
  const sides = [side("mine", "Keep mine"), side("theirs", "Take the file's")];
  return el("div", { class: "clash" }, el("p", {}, what), sides);
}

/** @param {Store} store @param {string} kind @param {Problem} problem */
function problem(store, kind, { file, line, message, path }) {
  const place = [file, line].filter(Boolean).join(":");
  const click = () => path && goTo(store, path);
  const lead =
    path && path.length > 1 && isSection(String(path[0]))
      ? el("button", { class: "link", title: place, click }, path.join("."))
      : place;
  return el(
    "p",
    { class: kind === "error" && "bad" },
    `${kind}: `,
    lead,
    place && ": ",
    prose(message),
  );
}

/** @param {Store} store @param {Path} path */
function goTo(store, path) {
  const [section, name, key, nth] = path;
  const sort = String(section);
  store.wanted = keyOf(path);
  if (isSection(sort))
    store.select(sort, String(name), key === "windows" ? Number(nth ?? 0) : undefined);
}

/**
 * Marks the field of each error and warning, or else the nearest part that holds it.
 * @param {Store} store @param {Element} within
 */
export function markProblems(store, within) {
  const { errors, warnings } = store.state;
  const all = /** @type {HTMLElement[]} */ ([...within.querySelectorAll("[data-key], [data-row]")]);
  for (const problem of [...errors, ...warnings]) {
    const [path, isError] = [problem.path ?? [], errors.includes(problem)];
    // An action's form does not hold its windows.
    const least = path[2] === "windows" ? 4 : 2;
    const keys = path.map((_, nth) => keyOf(path.slice(0, path.length - nth))).slice(0, 1 - least);
    const row = keys.map((key) => all.find((it) => it.dataset.row === key)).find(Boolean);
    if (!row) continue;
    const message = el(
      "p",
      { class: isError ? "problem bad" : "problem faint" },
      prose(problem.message),
    );
    if (row.matches(".form")) row.prepend(message);
    else row.append(message);
    const field = all.find((it) => it.dataset.key === keys[0]);
    if (isError) field?.setAttribute("aria-invalid", "true");
  }
}
