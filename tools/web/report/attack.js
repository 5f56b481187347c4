// The side panel for a whole tick, and for one attack on its way through the rules.

import { describe } from "#web/report/chart.js";
import { markIcon } from "#web/report/marks.js";
import { link, note, prose, titled } from "#web/report/parts.js";
import { consequences, nameOf, shortList, unitLink } from "#web/report/unit.js";
import { count, plural } from "#web/report/words.js";
import { el } from "#web/shared/dom.js";

/** @import { Contact } from "#web/report/data.d.ts" */
/** @import { Scene } from "#web/report/unit.js" */

/** Each step, what it asks, and the outcomes that it settles. */
const STEPS = /** @type {[string, string, string[]][]} */ ([
  ["Candidates", "Whose hurtboxes do its boxes touch?", ["missed"]],
  ["Filter", "Which of them may it target?", ["invalid", "filtered"]],
  ["Dedupe", "Whom has it not struck yet, and is there room for them?", ["duplicate", "capped"]],
  ["Defense", "Who stops it?", ["invulnerable", "countered", "guarded", "clashed", "evaded"]],
  ["Damage", "What does it do to the rest, and through a guard?", []],
]);

/** @param {Contact} contact */
function instanceOf({ attack, source, instance }) {
  return `${source} ${instance.born} ${instance.number} ${attack}`;
}

/** @param {Scene} scene */
function meetings({ details }) {
  const all = details?.explanations ?? [];
  return all.flatMap(({ target, contacts }) => contacts.map((contact) => ({ target, ...contact })));
}

/** @param {Scene} scene */
export function tickPanel(scene) {
  const { data, frame, details } = scene;
  const bar = data.bars.find((bar) => bar.tick === frame.tick);
  const causes = details?.causes.map((line) =>
    el("p", { style: `padding-left: ${Math.min(8, line.search(/\S/))}ch` }, prose(line.trim())),
  );
  const instances = new Map(meetings(scene).map((contact) => [instanceOf(contact), contact]));
  const attacks = shortList([...instances.values()], (contact) => [
    link(`${nameOf(scene, contact.source)}'s ${contact.attack}`, () => scene.follow(contact)),
  ]);
  const touched = (details?.explanations ?? []).filter(({ contacts }) =>
    contacts.some(({ outcome }) => data.outcomes.includes(outcome)),
  );
  const sample = shortList(touched, ({ target }) => [unitLink(scene, target)]);
  if (sample) sample.className = "row";
  return [
    el("h2", {}, bar ? describe(bar) : `Tick ${count(frame.tick)}`),
    note("Click a unit to see its state and why it was or was not hit."),
    details === null && note("This tick's buffs, attributes and reasons were too large to keep."),
    ...titled("Work, by cause", Boolean(causes?.length) && el("div", {}, causes)),
    ...(frame.explains_all
      ? titled("Step through an attack", attacks)
      : titled("Sampled units with contacts", sample)),
  ];
}

/** @param {Scene} scene @param {Contact} followed @param {number} step */
export function attackPanel(scene, followed, step) {
  const all = meetings(scene).filter((contact) => instanceOf(contact) === instanceOf(followed));
  const [, question, settled] = STEPS[step];
  const gone = STEPS.slice(0, step + 1).flatMap((step) => step[2]);
  const isLast = step === STEPS.length - 1;
  const going = all.filter((it) => !gone.includes(it.outcome) || (isLast && it.blows.length > 0));
  const stopped = all.filter((contact) => settled.includes(contact.outcome));

  const buttons = STEPS.map(([name], nth) => {
    const click = () => scene.follow(followed, nth);
    return el("button", { type: "button", "aria-pressed": String(nth === step), click }, name);
  });
  const goers = shortList(going, (contact) => [
    unitLink(scene, contact.target),
    ...(isLast ? consequences(contact.effects, contact.blows) : []),
  ]);
  if (goers) for (const details of goers.querySelectorAll("details")) details.open = true;
  const stops = shortList(stopped, ({ target, outcome, reason }) => [
    markIcon(outcome),
    el("strong", {}, outcome),
    ": ",
    unitLink(scene, target),
    el("p", { class: "reason" }, prose(reason)),
  ]);
  const content = [
    el("h2", {}, `${nameOf(scene, followed.source)}'s ${followed.attack}`),
    el("div", { class: "row steps" }, buttons),
    note(question),
    el("h3", {}, `${isLast ? "Struck" : "Going on"}: ${plural(going.length, "unit")}`),
    goers,
    ...titled(step === 0 ? "Near misses" : "Stopped here", stops),
  ];
  const outlines = followed.boxes.map((box) => ({ ...box, sweep: followed.sweep }));
  return { content, focus: { units: going.map((contact) => contact.target), outlines } };
}
