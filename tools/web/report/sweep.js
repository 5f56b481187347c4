// The page of `fracas sweep` and `fracas merge`.

import { card, header, list, meter, note, swatch, table, verdict } from "#web/report/parts.js";
import { findings } from "#web/report/verdicts.js";
import { count, figure, percent, plural, roundValues, time } from "#web/report/words.js";
import { el, pageData, svg } from "#web/shared/dom.js";
import { HUES } from "#web/shared/theme.js";

/** @typedef {{ median: number, low: number, high: number, samples: number }} Estimate */
/** @typedef {{ host: number, cost_ns: { mean: Estimate, p99: Estimate }, against_base: Estimate | null, noise: number | null }} Cost */
/**
 * @typedef {Record<"configuration" | "base" | "units" | "hits" | "deaths" | "damage", number> & {
 *   label: string, settings: Record<string, string>, ticks_to_clear: number | null, costs: Cost[],
 *   outcomes: string | null, sets: string[]
 * }} Row
 */
/** @typedef {Row & Cost & { title: string }} Line */

/** @type {{ scenario: string, rows: Row[], sets: string[], hosts: string[], points: number, missing: number, stopped: string[] }} */
const sweep = pageData();
const lines = sweep.rows.flatMap((row) =>
  row.costs.map((cost) => ({ ...row, ...cost, title: row.label + onHost(cost) })),
);
const PLOT = {
  width: Math.min(1200, innerWidth - 70),
  height: 340,
  left: 70,
  right: 30,
  top: 14,
  bottom: 40,
};
const DASHES = ["none", "7 4", "2 3"];

/** @param {(line: Line) => number} measure */
function most(measure) {
  return lines.reduce((most, line) => Math.max(most, measure(line)), Number.MIN_VALUE);
}

/** @param {Cost} line */
function onHost(line) {
  return sweep.hosts.length > 1 ? ` on host ${line.host}` : "";
}

/** @param {Line} line */
function relative({ configuration, base, against_base: ratio }) {
  if (!ratio) return "";
  if (configuration === base) return "1";
  const range = ratio.samples > 1 && ` (${figure(ratio.low)} to ${figure(ratio.high)})`;
  const isUnclear = ratio.samples > 1 && ratio.low <= 1 && 1 <= ratio.high;
  const words = isUnclear ? "no clear difference" : ratio.median.toFixed(2);
  return [words, el("div", { class: "faint small" }, range)];
}

function comparison() {
  const [slowest, heaviest] = [most((it) => it.cost_ns.mean.median), most((it) => it.damage)];
  const rows = lines.map((line) => [
    line.title,
    line.cost_ns.mean.samples,
    count(line.units),
    time(line.cost_ns.mean.median),
    meter(line.cost_ns.mean.median / slowest),
    time(line.cost_ns.p99.median),
    line.noise === null ? "-" : percent(line.noise),
    relative(line),
    count(line.damage),
    meter(line.damage / heaviest, "orange"),
    count(line.hits),
    count(line.deaths),
    line.ticks_to_clear === null ? "-" : count(line.ticks_to_clear),
    line.outcomes ?? "-",
  ]);
  const costs = [">mean tick", "", ">p99", ">noise", ">cost"];
  const outcomes = [">damage", "", ">hits", ">deaths", ">ticks to clear", "wins"];
  const section = card(
    "Cost beside outcome",
    table(["configuration", ">seeds", ">units", ...costs, ...outcomes], rows),
    note(
      "Each tick has its best time. Times are medians over the seeds, and outcomes are means. Cost is a multiple of the base's mean tick at the same scale and on the same seed, with its interval.",
    ),
  );
  section.classList.add("comparison");
  return section;
}

function changes() {
  const variants = new Map(sweep.rows.map((row) => [row.settings.variant, row]));
  const rows = [...variants].map(([name, { sets, settings }]) => {
    // The varied values are in each row's label.
    const own = sets.filter(
      (set) => !Object.entries(settings).some((pair) => pair.join("=") === set),
    );
    return [
      name,
      own.length > 0 ? own.map((set) => el("div", {}, el("code", {}, set))) : "nothing",
    ];
  });
  if (sweep.sets.length > 0)
    rows.push(["all", sweep.sets.map((set) => el("div", {}, el("code", {}, set)))]);
  return rows.length > 1 && card("What each variant changes", table(["variant", "changes"], rows));
}

/** The lines that differ only in scale, by what sets them apart from the others. */
function series() {
  const varies = (/** @type {string} */ axis) =>
    axis !== "scale" && lines.some((line) => line.settings[axis] !== lines[0].settings[axis]);
  const axes = Object.keys(lines[0].settings).filter(varies);
  /** @type {Map<string, Line[]>} */
  const groups = new Map();
  for (const line of lines.toSorted((a, b) => a.units - b.units)) {
    const name = axes.map((axis) => `${axis}=${line.settings[axis]}`).join(" ") + onHost(line);
    groups.set(name, [...(groups.get(name) ?? []), line]);
  }
  return [...groups];
}

function scaling() {
  const { width, height, left, right, top, bottom } = PLOT;
  const [units, ns] = [most((it) => it.units), most((it) => it.cost_ns.mean.high)];
  const x = (/** @type {number} */ value) => left + ((width - left - right) * value) / units;
  const y = (/** @type {number} */ value) => top + (height - top - bottom) * (1 - value / ns);
  const rules = roundValues(ns, 5).flatMap((value) => [
    svg("line", { class: "rule", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
    svg("text", { class: "end", x: left - 8, y: y(value) + 4 }, value ? time(value) : "0"),
  ]);
  const labels = roundValues(units, width / 140)
    .filter(Number.isInteger)
    .map((value) => svg("text", { x: x(value), y: y(0) + 20 }, value ? count(value) : "0 units"));
  const groups = series();
  const curves = groups.flatMap(([, group], nth) => {
    const stroke = `var(--${HUES[nth % HUES.length]})`;
    const points = group.map((line) => `${x(line.units)},${y(line.cost_ns.mean.median)}`).join(" ");
    const dashes = DASHES[Math.floor(nth / HUES.length) % DASHES.length];
    const marks = group.flatMap(({ units, cost_ns: { mean } }) => [
      svg("line", { x1: x(units), x2: x(units), y1: y(mean.low), y2: y(mean.high), stroke }),
      svg("circle", { cx: x(units), cy: y(mean.median), r: 4, fill: stroke }),
    ]);
    const style = { fill: "none", stroke, "stroke-width": 2, "stroke-dasharray": dashes };
    return [svg("polyline", { points, ...style }), ...marks];
  });
  const legend = groups.map(
    ([name], nth) => name && el("span", {}, swatch(HUES[nth % HUES.length]), name),
  );
  const frame = {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": "Mean tick by units",
  };
  return card(
    "Mean tick by units",
    svg("svg", { class: "plot", ...frame }, rules, labels, curves),
    el("div", { class: "row small" }, legend),
  );
}

const size = `Sweep: ${plural(sweep.rows.length, "configuration")}, ${plural(sweep.points, "point")}`;
document.body.append(
  header(sweep.scenario, size, ...sweep.hosts.map((host, nth) => `host ${nth}: ${host}`)),
  el(
    "main",
    {},
    sweep.missing > 0 && el("p", { class: "bad" }, `Missing: ${plural(sweep.missing, "point")}.`),
    sweep.stopped.length > 0 && card("Stopped by a limit", list(sweep.stopped)),
    lines.length > 0 && [verdict("", ...findings(lines)), changes(), comparison()],
    new Set(lines.map((line) => line.settings.scale)).size > 1 && scaling(),
  ),
);
