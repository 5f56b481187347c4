// The side panel for a whole tick: why it took its time, by stage and by cause.

import { describe, effortOf } from "#web/report/measures.js";
import { meter, note, table, titled } from "#web/report/parts.js";
import { attackLinks } from "#web/report/steps.js";
import { shortList, unitLink } from "#web/report/unit.js";
import { count, percent, time } from "#web/report/words.js";
import { el, prose } from "#web/shared/dom.js";
import { HUES } from "#web/shared/theme.js";

/** @import { Bar, Data, Details } from "#web/report/data.d.ts" */
/** @import { Scene } from "#web/report/unit.js" */

/** @param {Scene} scene */
export function tickPanel(scene) {
  const { data, frame, details } = scene;
  const bar = data.bars.find((bar) => bar.tick === frame.tick);
  if (!bar) return [];
  const touched = (details?.explanations ?? []).filter(
    ({ target, contacts }) =>
      target in data.names || contacts.some((it) => data.outcomes.includes(it.outcome)),
  );
  const sample = shortList(touched, ({ target }) => [unitLink(scene, target)]);
  if (sample) sample.className = "row";
  return [
    el("h2", {}, describe(bar)),
    verdict(bar),
    details === null && note("This tick's buffs, attributes and reasons were too large to keep."),
    ...(frame.explains_all
      ? titled("Step through an attack", attackLinks(scene))
      : titled("Units with reasons to show", sample)),
    ...titled("Time, by stage", stages(data, bar)),
    ...titled(`Work, by cause: ${count(effortOf(bar))} in all`, details && causes(details, bar)),
    note("Click a unit to see its state and why it was or was not hit."),
  ];
}

/** @param {Bar} bar */
function verdict({ why, ns, cost_ns }) {
  const text = {
    work: "",
    start_up:
      "Start-up: the index and the stages get their memory on the first ticks. The work below does not explain this time.",
    stall: `A stall: played again, this tick took ${time(cost_ns)}. The other ${time(ns - cost_ns)} were the machine's doing, not that of the work below.`,
  }[why];
  return text && el("p", { class: "callout" }, text);
}

/** @param {Data} data @param {Bar} bar */
function stages({ run }, { stage_ns, ns }) {
  const rows = Object.entries(run.stages).map(([stage, { mean_ns }], nth) => {
    const share = stage_ns[nth] / Math.max(1, ns);
    return [stage, meter(share, HUES[nth]), percent(share), time(stage_ns[nth]), time(mean_ns)];
  });
  return table(["stage", "", ">share", ">time", ">mean"], rows);
}

/** @param {Details} details @param {Bar} bar */
function causes({ causes }, bar) {
  const rows = causes.map(({ text, effort }) => [
    effort !== null && percent(effort / Math.max(1, effortOf(bar))),
    el("div", { style: `padding-left: ${Math.min(8, text.search(/\S/))}ch` }, prose(text.trim())),
  ]);
  return rows.length > 0 && table([">share", "cause, with all that it set off"], rows);
}
