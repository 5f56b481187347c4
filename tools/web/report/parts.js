// The pieces that every report is made of.

import { el, prose } from "#web/shared/dom.js";

/** @import { Child } from "#web/shared/dom.js" */
/** @import { Color } from "#web/shared/theme.js" */

/** @param {string} title @param {...string} lines */
export function header(title, ...lines) {
  const rest = lines.map((line) => line && el("p", { class: "faint" }, line));
  return el("header", {}, el("h1", {}, title), rest);
}

/** @param {string} title @param {...(Child | Child[])} children */
export function card(title, ...children) {
  return el("section", { class: "card", "aria-label": title }, el("h2", {}, title), ...children);
}

/** What the page comes to, above all else. @param {string} tone @param {string} title @param {...(string | HTMLElement)} lines */
export function verdict(tone, title, ...lines) {
  const rest = lines.map((line) => (typeof line === "string" ? el("p", {}, prose(line)) : line));
  return el(
    "section",
    { class: `card verdict ${tone}`, "aria-label": "Verdict" },
    el("h2", {}, title),
    rest,
  );
}

/** @param {[label: string, value: string, note?: string, tone?: string][]} figures */
export function headline(figures) {
  const tiles = figures.map(([label, value, note, tone]) =>
    el(
      "div",
      { class: "card" },
      el("dt", { class: "faint" }, label),
      el("dd", { class: `value ${tone ?? ""}` }, value),
      el("dd", { class: "faint" }, note),
    ),
  );
  return el("dl", { class: "headline" }, tiles);
}

/**
 * @param {string[]} heads One that begins with `>` heads a column of numbers.
 * @param {(Child | Child[])[][]} rows
 */
export function table(heads, rows) {
  const style = (/** @type {number} */ nth) => ({ class: heads[nth].startsWith(">") && "number" });
  const titles = heads.map((head, nth) => el("th", style(nth), head.replace(/^>/, "")));
  const lines = rows.map((row) => row.map((cell, nth) => el("td", style(nth), cell)));
  const body = lines.map((cells) => el("tr", {}, cells));
  const head = el("thead", {}, el("tr", {}, titles));
  return el("div", { class: "scrolls" }, el("table", {}, head, el("tbody", {}, body)));
}

/** @param {Color} hue */
export function swatch(hue) {
  return el("span", { class: "swatch", style: `background: var(--${hue})` });
}

/** @param {number} share From 0 to 1. @param {Color} [hue] */
export function meter(share, hue = "blue") {
  const style = `width: ${100 * Math.min(1, share)}%; background: var(--${hue})`;
  return el("div", { class: "meter" }, share > 0 && el("div", { style }));
}

/** @param {Child | Child[]} text */
export function note(text) {
  return el("p", { class: "faint small" }, text);
}

/** @param {(Child | Child[])[]} items */
export function list(items) {
  const present = items.filter(Boolean).map((item) => el("li", {}, item));
  return present.length > 0 && el("ul", {}, present);
}

/** A heading and its content, or nothing where there is none. @param {string} title @param {Child} content */
export function titled(title, content) {
  return content ? [el("h3", {}, title), content] : [];
}

/** @param {Child | Child[]} text @param {() => void} click */
export function link(text, click) {
  return el("button", { type: "button", class: "link", click }, text);
}

/** @param {string} label @param {(on: boolean) => void} changed @param {boolean} [checked] */
export function toggle(label, changed, checked = false) {
  const box = el("input", { type: "checkbox", checked, change: () => changed(box.checked) });
  return el("label", { class: "toggle" }, box, label);
}
