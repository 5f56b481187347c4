// The page of `fracas outcomes`, made of its JSON document.

import { card, header, headline, meter, note, swatch, table, verdict } from "#web/report/parts.js";
import { count, figure, percent, plural } from "#web/report/words.js";
import { el, pageData } from "#web/shared/dom.js";
import { factionColors } from "#web/shared/theme.js";

/** @typedef {Record<"damage" | "overkill" | "healing" | "kills", number>} Dealt */
/** @typedef {{ faction: string, per_second: Dealt }} Output */
/** @typedef {Output & { spawned: number, survivors: number }} Group */
/**
 * @typedef {object} Outcomes
 * @property {string} scenario
 * @property {string} verdict
 * @property {string | null} stopped
 * @property {number} ticks
 * @property {number} tick_rate
 * @property {number} seeds
 * @property {number} draws
 * @property {number} undecided
 * @property {{ least: number, median: number, most: number } | null} seconds_to_clear
 * @property {(Group & { wins: number, win_rate: Record<"share" | "low" | "high", number> })[]} factions
 * @property {(Group & { unit: string, seconds_to_kill: number | null })[]} units
 * @property {(Output & { kind: string, name: string })[]} skills
 * @property {{ faction: string, unit: string, buff: string, uptime: number }[]} buffs
 * @property {{ faction: string, unit: string, action: string, pool: string, per_second: number }[]} refused
 * @property {{ seed: string, winner: string | null, ticks_to_clear: number | null }[]} runs
 */

/** @type {Outcomes} */
const data = pageData();
const MOST_SEEDS = 100;
const RATES = ["damage + healing", ">damage/s", ">overkill/s", ">healing/s", ">kills/s"];
const names = data.factions.map((row) => row.faction);
const colors = factionColors(names);

/** @param {string} faction */
const hueOf = (faction) => colors[names.indexOf(faction)];
/** @param {string} faction */
const side = (faction) => el("span", { class: "number" }, swatch(hueOf(faction)), faction);
/** @param {number | null | undefined} value */
const seconds = (value) => (typeof value === "number" ? `${figure(value)} s` : "-");

/** The bar is for damage and healing together. @param {Output} row @param {Output[]} all */
function rates({ faction, per_second: rate }, all) {
  const sum = (/** @type {Dealt} */ it) => it.damage + it.healing;
  const most = all.reduce((most, it) => Math.max(most, sum(it.per_second)), Number.MIN_VALUE);
  const cells = [rate.damage, rate.overkill, rate.healing, rate.kills];
  return [meter(sum(rate) / most, hueOf(faction)), ...cells.map((it) => (it ? figure(it) : "-"))];
}

function wins() {
  const rows = data.factions.map(
    ({ faction, wins, win_rate: { share, low, high }, spawned, survivors }) => {
      const bar = meter(share, hueOf(faction));
      bar.classList.add("whole");
      bar.append(el("i", { style: `left: ${100 * low}%; width: ${100 * (high - low)}%` }));
      const interval = `${percent(low)} to ${percent(high)}`;
      return [
        side(faction),
        count(wins),
        bar,
        percent(share),
        interval,
        figure(spawned),
        figure(survivors),
      ];
    },
  );
  const heads = [
    "faction",
    ">wins",
    "",
    ">of the fights",
    ">95% interval",
    ">spawned",
    ">survivors",
  ];
  return card("Who wins", table(heads, rows));
}

function units() {
  const rows = data.units.map((row) => [
    side(row.faction),
    row.unit,
    figure(row.spawned),
    figure(row.survivors),
    seconds(row.seconds_to_kill),
    ...rates(row, data.units),
  ]);
  return card(
    "Units",
    table(["faction", "unit", ">spawned", ">survivors", ">killed in", ...RATES], rows),
    note(
      "Counts are means over the seeds. A rate is for all of a row's units, until the fight cleared.",
    ),
  );
}

function skills() {
  const ranked = data.skills.toSorted((a, b) => b.per_second.damage - a.per_second.damage);
  const rows = ranked.map((row) => [
    side(row.faction),
    [el("span", { class: "faint" }, `${row.kind} `), row.name === row.kind ? "" : row.name],
    ...rates(row, ranked),
  ]);
  return rows.length > 0 && card("Skills", table(["faction", "skill", ...RATES], rows));
}

function buffs() {
  const rows = data.buffs.map(({ faction, unit, buff, uptime }) => [
    side(faction),
    unit,
    buff,
    meter(uptime, hueOf(faction)),
    percent(uptime),
  ]);
  return rows.length > 0 && card("Buffs", table(["faction", "unit", "buff", "", ">uptime"], rows));
}

function refused() {
  const rows = data.refused.map((it) => [
    side(it.faction),
    it.unit,
    it.action,
    it.pool,
    figure(it.per_second),
  ]);
  const heads = ["faction", "unit", "action", "lacked", ">refused/s"];
  return rows.length > 0 && card("Refused casts", table(heads, rows));
}

function seeds() {
  const tiles = data.runs.slice(0, MOST_SEEDS).map(({ seed, winner, ticks_to_clear: ticks }) => {
    const ending = winner === null ? (ticks === null ? "undecided" : "draw") : side(winner);
    const time = winner !== null && ticks !== null && ` in ${seconds(ticks / data.tick_rate)}`;
    return el("div", {}, el("span", { class: "faint" }, `${seed}: `), ending, time);
  });
  const more = data.runs.length - MOST_SEEDS;
  const rest = more > 0 && note(`${count(more)} more are left out; --json has them all.`);
  return card("Each seed", el("div", { class: "tiles small" }, tiles), rest);
}

function figures() {
  const clear = data.seconds_to_clear;
  const spread = clear
    ? `from ${seconds(clear.least)} to ${seconds(clear.most)}`
    : "no fight ended";
  return headline([
    ["Time to clear, median", seconds(clear?.median), spread],
    ["Draws", count(data.draws), "fights that left nobody"],
    ["Undecided", count(data.undecided), "fights that did not end"],
  ]);
}

const cards = () => [
  verdict("", `Verdict: ${data.verdict}`),
  figures(),
  wins(),
  units(),
  skills(),
  buffs(),
  refused(),
  seeds(),
];
document.body.append(
  header(data.scenario, `Outcomes: ${plural(data.seeds, "seed")} of ${plural(data.ticks, "tick")}`),
  el(
    "main",
    {},
    data.stopped &&
      verdict("bad", "Stopped by a limit", data.stopped, "The figures are of the seeds before it."),
    data.seeds > 0 && cards(),
  ),
);
