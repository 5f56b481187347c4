// What the timeline can show of a tick: its time by stage, or its work by sort.

import { count, plural, time } from "#web/report/words.js";

/** @import { Bar, Data } from "#web/report/data.d.ts" */
/**
 * What the layers leave of the total is no content's doing.
 * @typedef {object} Measure
 * @property {"time" | "work"} name
 * @property {string[]} layers
 * @property {(bar: Bar) => number} total
 * @property {(bar: Bar) => number[]} parts
 * @property {(value: number) => string} words
 * @property {number} [budget]
 */

export const WHY = { work: "work", start_up: "start-up", stall: "stall" };
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {Bar} bar */
export function effortOf(bar) {
  return bar.work.reduce((sum, part) => sum + part, 0);
}

/** @param {Data} data @returns {Measure[]} */
export function measuresOf(data) {
  const parts = (/** @type {Bar} */ { why, stage_ns, cost_ns, ns }) => {
    const share = { work: 1, start_up: 0, stall: cost_ns / Math.max(1, ns) }[why];
    return stage_ns.map((part) => part * share);
  };
  const [layers, budget] = [Object.keys(data.run.stages), data.budget_ns];
  return [
    { name: "time", layers, total: (bar) => bar.ns, parts, words: time, budget },
    {
      name: "work",
      layers: data.work,
      total: effortOf,
      parts: (bar) => bar.work,
      words: SHORT.format,
    },
  ];
}

/** @param {Bar} bar */
export function describe({ tick, ns, why, alive, hits }) {
  const cause = why === "work" ? "" : ` (${WHY[why]})`;
  return `Tick ${count(tick)}: ${time(ns)}${cause}, ${plural(hits, "hit")}, ${count(alive)} left`;
}
