// Numbers as text.

const GROUPED = new Intl.NumberFormat("en-US");

/** @param {number} number */
export function count(number) {
  return GROUPED.format(Math.round(number));
}

/** @param {number} number @param {string} one @param {string} [many] */
export function plural(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/** Without needless digits. @param {number} number */
export function figure(number) {
  const small = Math.abs(number) < 1;
  const digits = small ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
  return number.toLocaleString("en-US", digits);
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/** @param {number} percents */
export function change(percents) {
  if (!Number.isFinite(percents)) return "new";
  const size = Math.abs(percents).toFixed(1);
  return `${size === "0.0" ? "" : percents > 0 ? "+" : "-"}${size}%`;
}

/** @param {number} ns */
export function time(ns) {
  const power = [0, 1, 2].find((power) => ns < 999.5 * 1000 ** power) ?? 3;
  return `${Number((ns / 1000 ** power).toPrecision(3))} ${["ns", "µs", "ms", "s"][power]}`;
}

/** Round values from 0 up to `most`, for an axis. @param {number} most @param {number} about How many. */
export function roundValues(most, about) {
  if (!(most > 0)) return [0];
  const power = 10 ** Math.floor(Math.log10(most / about));
  const step = power * ([1, 2, 5].find((factor) => factor * power * about >= most) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, nth) => nth * step);
}
