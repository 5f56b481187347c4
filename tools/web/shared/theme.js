// The style sheet's colors, for canvases.

/** @typedef {typeof HUES[number] | "ink" | "faint" | "line" | "wall" | "ground" | "card" | "accent" | "bad" | "good"} Color */

/** In the order in which to hand them out. */
export const HUES = /** @type {const} */ ([
  "blue",
  "vermilion",
  "green",
  "pink",
  "orange",
  "sky",
  "yellow",
  "gray",
]);

const dark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<Color, string>} */
const known = new Map();
dark.addEventListener("change", () => known.clear());

/** @param {Color} name */
export function color(name) {
  const value =
    known.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  known.set(name, value);
  return value;
}

/** @param {() => void} redraw */
export function onThemeChange(redraw) {
  dark.addEventListener("change", redraw);
}

/** @type {Map<string, Color>} */
const NAMED_FACTIONS = new Map([
  ["red", "vermilion"],
  ["blue", "blue"],
  ["green", "green"],
  ["neutral", "gray"],
]);

/**
 * A hue for each faction. One that is named after a color gets that color.
 * @param {string[]} factions
 * @returns {Color[]}
 */
export function factionColors(factions) {
  const free = HUES.filter((hue) => !factions.some((name) => NAMED_FACTIONS.get(name) === hue));
  let next = 0;
  return factions.map((name) => NAMED_FACTIONS.get(name) ?? free[next++ % free.length]);
}
