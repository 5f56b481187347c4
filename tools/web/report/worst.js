// What stands out in a range of ticks.

import { effortOf, WHY } from "#web/report/measures.js";
import { link, table } from "#web/report/parts.js";
import { count, plural, time } from "#web/report/words.js";
import { el } from "#web/shared/dom.js";

/** @import { Plot } from "#web/report/plot.js" */

/** As many as the replay is sure to keep. */
const LISTED = 5;

/** @param {Plot} plot @param {(tick: number) => void} go */
export function worstTicks({ bars, measure, data }, go) {
  const ranked = bars.toSorted((a, b) => measure.total(b) - measure.total(a)).slice(0, LISTED);
  const rows = ranked.map((bar) => {
    const cause =
      bar.why === "work"
        ? `work: ${data.work[bar.work.indexOf(Math.max(...bar.work))]}`
        : WHY[bar.why];
    const tone = bar.ns > data.budget_ns && "bad";
    return [
      link(count(bar.tick), () => go(bar.tick)),
      el("span", { class: tone }, time(bar.ns)),
      count(effortOf(bar)),
      el("span", { class: bar.why !== "work" && "faint" }, cause),
    ];
  });
  const title = measure.name === "time" ? "Slowest ticks" : "Ticks with the most work";
  return [el("h3", {}, title), table(["tick", ">time", ">work", "mostly"], rows)];
}

/** @param {Plot} plot */
export function rangeInWords({ bars, measure, data, range }) {
  if (bars.length === 0) return "No tick of this range was kept.";
  const sorted = bars.map(measure.total).sort((a, b) => a - b);
  const [median, most] = [sorted[sorted.length >> 1], sorted[sorted.length - 1]].map((it) =>
    measure.words(it),
  );
  const over = bars.filter((bar) => bar.ns > data.budget_ns).length;
  const isWhole = bars.length === range[1] + 1 - range[0];
  const ticks = isWhole ? plural(bars.length, "tick") : `The ${count(bars.length)} charted ticks`;
  return `${ticks}: median ${median}, most ${most}; ${count(over)} over the budget of ${time(data.budget_ns)}.`;
}
