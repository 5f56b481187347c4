// The page of `fracas run` and `fracas profile`.

import { contentCard, funnelCard, stageCard } from "#web/report/costs.js";
import { card, header, headline, note, verdict } from "#web/report/parts.js";
import { Replay } from "#web/report/replay.js";
import { count, figure, plural, time } from "#web/report/words.js";
import { el, pageData } from "#web/shared/dom.js";

/** @type {import("#web/report/data.d.ts").Data} */
const data = pageData();
const { run, ticks_over_budget: over } = data;

/** @type {Parameters<typeof headline>[0]} */
const figures = [
  ["Median tick", time(run.tick_ns.p50), `mean ${time(run.tick_ns.mean)}`],
  ["99th percentile", time(run.tick_ns.p99), `slowest ${time(run.tick_ns.max)}`],
  ["Over budget", plural(over, "tick"), `budget ${time(data.budget_ns)}`, over ? "bad" : "good"],
  ["Units alive, mean", count(run.units.mean_alive), `${count(run.units.spawned)} spawned`],
  ["Hits a tick", rate(data.totals.hits), plural(data.totals.deaths, "death")],
];
if (data.profile) {
  const { allocations_per_tick: allocations, peak_bytes: peak } = data.profile[1];
  const memory = peak === null ? "" : `peak memory ${count(peak / 2 ** 20)} MiB`;
  figures.push(["Allocations a tick", count(allocations.p50), memory]);
}

/** @param {number} total */
function rate(total) {
  const each = total / Math.max(1, data.ticks);
  return each < 100 ? figure(each) : count(each);
}

const setting = [
  plural(data.ticks, "tick") + (data.first_tick ? ` from tick ${count(data.first_tick)}` : ""),
  `seed ${data.seed}`,
  plural(run.threads, "thread"),
  `index ${run.index}`,
  `hash ${run.hash}`,
];
const replay = data.frames.length > 0 ? new Replay(data) : undefined;
document.body.append(
  header(run.scenario, data.description, setting.join(" · ")),
  el(
    "main",
    {},
    data.stopped &&
      verdict(
        "bad",
        `Stopped by a limit on tick ${count(data.first_tick + data.ticks)}`,
        data.stopped,
        "This page has the ticks before it.",
      ),
    data.hollow &&
      !data.stopped &&
      el("p", { class: "bad" }, `These times say little: ${data.hollow}.`),
    headline(figures),
    replay?.element ?? card("Replay", note("The run had no ticks.")),
    contentCard(data),
    el("div", { class: "halves" }, funnelCard(data), stageCard(data)),
  ),
);
await replay?.start();
