// The page of `fracas gate`, made of its JSON document.

import { card, header, list, note, table, titled, verdict } from "#web/report/parts.js";
import { change, count, plural, time } from "#web/report/words.js";
import { el, pageData, prose, svg } from "#web/shared/dom.js";

/**
 * @typedef {object} Measure
 * @property {string} verdict
 * @property {number} base_ns
 * @property {number} head_ns
 * @property {number} change_percent
 * @property {number | null} lower_percent
 * @property {number | null} upper_percent
 * @property {number} threshold_percent
 * @property {number[]} pair_percents
 * @property {{ stage: string, change_percent: number }[]} stages
 */
/** @typedef {{ name: string, base: number, head: number }} Count */
/** @typedef {{ base: number | null, head: number }} Effort */
/** @typedef {{ noise_percent: number, undecided_percent: number, detectable_percent: number | null }} Sensitivity */
/**
 * @typedef {object} Content
 * @property {number[]} seeds
 * @property {Effort} mean_tick
 * @property {Effort} worst_tick
 * @property {{ kind: string, name: string, file: string | null, line: number | null, mean_tick: Effort }[]} definitions
 */
/**
 * @typedef {object} Gated
 * @property {string} scenario
 * @property {number} ticks
 * @property {number} threads
 * @property {string} verdict
 * @property {{ verdict: string, message: string, file: string | null, line: number | null }[]} findings
 * @property {{ first_differing_tick: number | null, base_hash: string, head_hash: string }} outcome
 * @property {Count[]} work
 * @property {Content | null} content
 * @property {{ pairs: number, median: Measure, tail: Measure } | null} timing
 * @property {Count | null} instructions
 * @property {{ median: Sensitivity, tail: Sensitivity } | null} calibration
 * @property {string} reproduce
 */

/** @type {{ base: string, head: string, verdict: string, scenarios: Gated[] }} */
const report = pageData();
const GRAVITY = ["pass", "undecided", "slower", "more_work", "over_budget", "outcome_changed"];
const KINDS = /** @type {const} */ (["median", "tail"]);

/** @param {string} verdict */
function badge(verdict) {
  const tone = { pass: "good", undecided: "faint" }[verdict] ?? "bad";
  return el("span", { class: `badge ${tone}` }, verdict.replaceAll("_", " "));
}

/** The upper bound needs fewer pairs, and a pass needs no other. @param {Measure} measure */
function interval({ lower_percent: lower, upper_percent: upper }) {
  if (upper === null) return "too few pairs";
  return lower === null ? `at most ${change(upper)}` : `${change(lower)} to ${change(upper)}`;
}

/** Each pair as a dot, over the interval and beside the threshold. @param {Measure} measure */
function strip(measure) {
  const { pair_percents: pairs, threshold_percent: threshold } = measure;
  const [least, most] = [Math.min(...pairs, -threshold), Math.max(...pairs, threshold)];
  const [lower, upper] = [measure.lower_percent ?? least, measure.upper_percent ?? most];
  const x = (/** @type {number} */ value) => 30 + (340 * (value - least)) / (most - least || 1);
  const rule = (/** @type {number} */ at, /** @type {string} */ kind) =>
    svg("line", { class: kind, x1: x(at), x2: x(at), y1: 0, y2: 28 });
  const label = (/** @type {number} */ at) => svg("text", { x: x(at), y: 41 }, change(at));
  const width = Math.max(2, x(upper) - x(lower));
  return svg(
    "svg",
    { class: "plot strip", viewBox: "0 0 400 44", role: "img", "aria-label": "The pairs' changes" },
    svg("rect", { x: x(lower), y: 2, width, height: 24, fill: "var(--sky)", opacity: 0.45 }),
    rule(0, "axis"),
    rule(threshold, "limit"),
    pairs.map((pair, nth) =>
      svg("circle", { cx: x(pair), cy: 7 + (nth % 5) * 3.5, r: 2.2, fill: "var(--accent)" }),
    ),
    label(least),
    label(most),
  );
}

/** @param {NonNullable<Gated["timing"]>} timing */
function timingPart(timing) {
  const rows = KINDS.map((kind) => {
    const measure = timing[kind];
    return [
      `${kind} tick`,
      badge(measure.verdict),
      time(measure.base_ns),
      time(measure.head_ns),
      change(measure.change_percent),
      interval(measure),
      change(measure.threshold_percent),
      strip(measure),
    ];
  });
  const heads = ["", "verdict", ">base", ">head", ">change", ">interval", ">threshold", "pairs"];
  return [
    el("h3", {}, `Time, from ${plural(timing.pairs, "pair")}`),
    table(heads, rows),
    note("A dot is a pair, the band is the interval, and the dashed line is the threshold."),
  ];
}

/** @param {NonNullable<Gated["timing"]>} timing */
function stageTable({ median, tail }) {
  const rows = median.stages.map(({ stage, change_percent }) => {
    const late = tail.stages.find((other) => other.stage === stage);
    return [stage, change(change_percent), late && change(late.change_percent)];
  });
  return rows.length > 0 && table(["stage", ">median tick", ">tail tick"], rows);
}

/** Those that changed come first. @param {Count[]} counts */
function workTable(counts) {
  const isSame = (/** @type {Count} */ it) => Number(it.base === it.head);
  const shown = counts.filter((it) => it.base + it.head > 0).sort((a, b) => isSame(a) - isSame(b));
  const rows = shown.map(({ name, base, head }) => {
    const gain = head === base ? "same" : change((100 * (head - base)) / base);
    return [name, count(base), count(head), el(head === base ? "span" : "strong", {}, gain)];
  });
  return rows.length > 0 && table(["count", ">base", ">head", ">change"], rows);
}

/** @param {Content} content */
function contentTable(content) {
  /** @param {string} name @param {string} place @param {Effort} effort */
  const row = (name, place, { base, head }) => {
    const gain = base === head ? "same" : base ? change((100 * (head - base)) / base) : "new";
    return [name, place, base === null ? "" : count(base), count(head), gain];
  };
  const rows = content.definitions.map(({ kind, name, file, line, mean_tick }) =>
    row(`${kind} ${name}`, line === null ? "" : `${file}:${line}`, mean_tick),
  );
  const whole = [
    row("the whole fight", "", content.mean_tick),
    row("the worst tick", "", content.worst_tick),
  ];
  return table(["", "where", ">base", ">head", ">change"], [...whole, ...rows]);
}

/** @param {NonNullable<Gated["calibration"]>} calibration */
function calibrationTable(calibration) {
  const share = (/** @type {number | null} */ it) => (it === null ? "none" : `${it.toFixed(1)}%`);
  const rows = KINDS.map((kind) => {
    const { noise_percent, undecided_percent, detectable_percent } = calibration[kind];
    return [`${kind} tick`, ...[noise_percent, undecided_percent, detectable_percent].map(share)];
  });
  return table(["", ">noise", ">undecided", ">least slowdown caught"], rows);
}

/** @param {Gated} gated */
function scenarioCard(gated) {
  const { outcome, timing, instructions, calibration, content } = gated;
  const { base_hash: base, head_hash: head } = outcome;
  const hashes = base === head ? `both end in hash ${head}` : `hashes ${base} and ${head}`;
  const facts = [plural(gated.ticks, "tick"), plural(gated.threads, "thread")];
  if (content) facts.push(plural(content.seeds.length, "seed"));
  if (base && head) facts.push(hashes);
  const work = workTable([...gated.work, ...(instructions ? [instructions] : [])]);
  const halves = [
    el("div", {}, titled("Work, where there was any", work)),
    el("div", {}, titled("What each stage added to the tick", timing && stageTable(timing))),
  ];
  const section = card(
    gated.scenario,
    note(facts.join(" · ")),
    list(
      gated.findings.map(({ verdict, message }) => [
        verdict !== "pass" && badge(verdict),
        ...prose(message),
      ]),
    ),
    titled("Effort a tick", content && contentTable(content)),
    timing && timingPart(timing),
    el("div", { class: "halves" }, halves),
    titled("Calibration", calibration && calibrationTable(calibration)),
    titled("Run it again", el("pre", {}, gated.reproduce)),
  );
  section.firstElementChild?.append(" ", badge(gated.verdict));
  return section;
}

/** Each finding that is no pass, so that nobody has to look for it. @param {Gated[]} scenarios */
function summary(scenarios) {
  const faults = scenarios.flatMap(({ scenario, findings }) =>
    findings.filter((it) => it.verdict !== "pass").map((it) => ({ scenario, ...it })),
  );
  const lines = faults
    .sort((a, b) => gravity(b) - gravity(a))
    .map((it) => {
      const at = `${it.file}:${it.line}`;
      const place = it.file !== null && !it.message.includes(at) && ` (${at})`;
      return el(
        "p",
        {},
        badge(it.verdict),
        el("strong", {}, it.scenario),
        place,
        ": ",
        prose(it.message),
      );
    });
  const [all, failed] = [plural(scenarios.length, "scenario"), scenarios.filter(gravity).length];
  if (failed === 0) return verdict("good", `${all} passed`);
  return verdict(
    report.verdict === "undecided" ? "" : "bad",
    `${failed} of ${all} did not pass`,
    ...lines,
  );
}

/** @param {{ verdict: string }} judged */
function gravity(judged) {
  return GRAVITY.indexOf(judged.verdict);
}

/** Beside a failure, what passed is folded away. @param {Gated} gated */
function folded(gated) {
  if (gravity(gated) > 0 || report.verdict === "pass") return scenarioCard(gated);
  const [title, ...rest] = scenarioCard(gated).children;
  return el("details", { class: "card" }, el("summary", {}, title), rest);
}

const top = header("Gate", `base: ${report.base}`, `head: ${report.head}`);
top.firstElementChild?.append(" ", badge(report.verdict));
const gravestFirst = report.scenarios.toSorted((a, b) => gravity(b) - gravity(a));
document.body.append(top, el("main", {}, summary(gravestFirst), gravestFirst.map(folded)));
