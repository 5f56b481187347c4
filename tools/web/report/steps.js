// The side panel for one attack on its way through the rules.

import { markIcon } from "#web/report/marks.js";
import { link, note, titled } from "#web/report/parts.js";
import { consequences, nameOf, shortList, unitLink } from "#web/report/unit.js";
import { plural } from "#web/report/words.js";
import { el, prose } from "#web/shared/dom.js";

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
export function attackLinks(scene) {
  const instances = new Map(meetings(scene).map((contact) => [instanceOf(contact), contact]));
  return shortList([...instances.values()], (contact) => [
    link(`${nameOf(scene, contact.source)}'s ${contact.attack}`, () => scene.follow(contact)),
  ]);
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
