// What a sweep found, in words.

import { count, plural } from "#web/report/words.js";

/** @import { Line } from "#web/report/sweep.js" */

const MOST_LINES = 12;

/** Whether a line's cost differs from its base's: -1, 0 or 1. One seed cannot tell. @param {Line} line */
function direction({ against_base: ratio }) {
  if (!ratio || ratio.samples < 2) return 0;
  return ratio.high < 1 ? -1 : ratio.low > 1 ? 1 : 0;
}

/** @param {number} ratio */
function moreOrLess(ratio) {
  return `${count(100 * Math.abs(ratio - 1))}% ${ratio < 1 ? "less" : "more"}`;
}

/** @param {Line} line @param {Line} base */
function sentence(line, base) {
  const { median = 1, samples = 0 } = line.against_base ?? {};
  const unsure =
    samples < 2 ? `seems to cost ${moreOrLess(median)}` : "makes no clear difference in cost";
  const cost = direction(line) === 0 ? unsure : `costs ${moreOrLess(median)}`;
  const damage =
    base.damage === 0
      ? "damage where there was none"
      : `${moreOrLess(line.damage / base.damage)} damage`;
  const wins =
    line.outcomes === base.outcomes ? "" : ` Wins go from ${base.outcomes} to ${line.outcomes}.`;
  const deals = line.damage === base.damage ? "the same damage" : damage;
  return `\`${line.title}\` ${cost}, and deals ${deals}, against \`${base.label}\`.${wins}`;
}

/** A title, and a sentence for each comparison, the cheapest first. @param {Line[]} lines @returns {[string, ...string[]]} */
export function findings(lines) {
  const compared = lines.filter((line) => line.against_base && line.configuration !== line.base);
  compared.sort((a, b) => (a.against_base?.median ?? 1) - (b.against_base?.median ?? 1));
  if (compared.length === 0) return growth(lines);
  const sentences = compared.slice(0, MOST_LINES).flatMap((line) => {
    const base = lines.find((it) => it.configuration === line.base && it.host === line.host);
    return base ? [sentence(line, base)] : [];
  });
  if (compared.length > MOST_LINES)
    sentences.push(`The table has ${count(compared.length - MOST_LINES)} more.`);
  const clear =
    compared.find((it) => direction(it) < 0) ?? compared.findLast((it) => direction(it) > 0);
  if (clear)
    return [`${clear.title} costs ${moreOrLess(clear.against_base?.median ?? 1)}`, ...sentences];
  const isLone = compared.every((line) => line.against_base?.samples === 1);
  return [
    isLone ? "One seed cannot tell; --seeds 1-6 can" : "No clear difference in cost",
    ...sentences,
  ];
}

/** Where only the scale varies. @param {Line[]} lines @returns {[string, ...string[]]} */
function growth(lines) {
  const own = lines.filter((line) => line.host === lines[0].host).sort((a, b) => a.units - b.units);
  const [least, most] = [own[0], own[own.length - 1]];
  if (least.units === 0 || least.units === most.units) return ["Nothing to compare"];
  const [units, cost] = [
    most.units / least.units,
    most.cost_ns.mean.median / least.cost_ns.mean.median,
  ];
  const span = `From ${count(least.units)} to ${plural(most.units, "unit")}.`;
  return [`${units.toFixed(1)} times the units cost ${cost.toFixed(1)} times as much`, span];
}
