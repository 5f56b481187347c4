// Where a run's time and work went: by content, through the funnel, and by stage.

import { outcomeColor } from "#web/report/marks.js";
import { card, meter, note, swatch, table } from "#web/report/parts.js";
import { count, figure, percent, time } from "#web/report/words.js";
import { el } from "#web/shared/dom.js";
import { HUES } from "#web/shared/theme.js";

/** @import { Data } from "#web/report/data.d.ts" */

const COUNTS = [
  "unit_ticks",
  "queries",
  "hits",
  "buffs",
  "pulses",
  "triggers",
  "thinks",
  "path_steps",
  "cells_searched",
  "deaths",
];

/** @param {Data} data */
export function contentCard({ content, content_left_out: more, totals }) {
  if (content.length === 0) return card("Cost by content", note("No content did any work."));
  const shown = COUNTS.filter((name) => totals[name] > 0);
  const rows = content.map(({ kind, name, file, line, tick_share, estimated_ns, counts }) => [
    [el("span", { class: "faint" }, `${kind} `), name],
    el("span", { class: "faint" }, line === null ? "" : `${file?.split(/[/\\]/).at(-1)}:${line}`),
    meter(tick_share / Math.max(content[0].tick_share, Number.MIN_VALUE)),
    percent(tick_share),
    `~${time(estimated_ns)}`,
    ...shown.map((name) => (counts[name] ? count(counts[name]) : "")),
  ]);
  const heads = ["content", "where", "", ">of the tick", ">a tick"];
  return card(
    "Cost by content",
    table([...heads, ...shown.map((name) => `>${name.replace("_", " ")}`)], rows),
    more > 0 && note(`${count(more)} more are left out; fracas profile --json has them all.`),
    note("Counts are exact, for the whole run. Shares and times are estimated from the counts."),
  );
}

/** @param {Data} data */
export function funnelCard({ totals, outcomes }) {
  const { queries, tested, candidates } = totals;
  if (queries === 0) return card("Hit funnel", note("No attack made a query."));
  const widest = Math.max(queries, tested);
  const ends = ["duplicate", "capped", ...outcomes.toReversed()].flatMap((outcome) => {
    const amount = totals[outcome === "hit" ? "hits" : outcome];
    const hue = outcomes.includes(outcome) ? outcomeColor(outcome) : "wall";
    const label = el("span", { class: "indented" }, outcome);
    const share = `${percent(amount / candidates)} of candidates`;
    return amount ? [[label, meter(amount / widest, hue), count(amount), share]] : [];
  });
  const overlapping = `${percent(candidates / Math.max(1, tested))} of tested`;
  const rows = [
    ["queries", meter(queries / widest), count(queries), ""],
    ["tested", meter(tested / widest), count(tested), `${figure(tested / queries)} a query`],
    ["candidates", meter(candidates / widest), count(candidates), overlapping],
  ];
  return card("Hit funnel", table(["step", "", ">count", ">"], [...rows, ...ends]));
}

/** @param {Data} data */
export function stageCard({ run, profile }) {
  const rows = Object.entries(run.stages).map(([stage, { mean_ns, p99_ns }], nth) => {
    const share = mean_ns / Math.max(1, run.tick_ns.mean);
    const threads = run.threads > 1 && profile?.[0][nth].parallelism;
    return [
      el("span", { class: "number" }, swatch(HUES[nth]), stage),
      meter(share, HUES[nth]),
      percent(share),
      time(mean_ns),
      time(p99_ns),
      ...(threads ? [percent(threads.efficiency), percent(threads.serial_share)] : []),
    ];
  });
  const heads = ["stage", "", ">share", ">mean", ">p99", ">efficiency", ">serial"];
  return card("Stages", table(heads.slice(0, rows[0].length), rows));
}
