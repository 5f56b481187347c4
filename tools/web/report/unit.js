// The side panel for one unit.

import { lowerBound, rowOf } from "#web/report/frames.js";
import { markIcon } from "#web/report/marks.js";
import { link, list, note, table, titled } from "#web/report/parts.js";
import { count, figure, plural } from "#web/report/words.js";
import { el, prose } from "#web/shared/dom.js";

/** @import { Attribute, Blow, Contact, Data, Details, Effect, Explanation, Frame, Modifier } from "#web/report/data.d.ts" */
/**
 * What a panel shows, and where it can lead.
 * @typedef {object} Scene
 * @property {Data} data
 * @property {Frame} frame
 * @property {Details | null | undefined} details Null where they were left out; undefined for now.
 * @property {(id: number) => void} select
 * @property {(contact: Contact, step?: number) => void} follow
 */

const MOST_LISTED = 40;

/** @param {Scene} scene @param {number} id */
export function nameOf({ data }, id) {
  return data.names[id] ?? `unit ${id}`;
}

/** @param {Scene} scene @param {number} id */
export function unitLink(scene, id) {
  return link(nameOf(scene, id), () => scene.select(id));
}

/** @param {Scene} scene @param {number} id */
export function explanationOf({ details }, id) {
  return details?.explanations.find((explanation) => explanation.target === id);
}

/**
 * A list that says how many it leaves out.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => import("#web/shared/dom.js").Child[]} show
 */
export function shortList(items, show) {
  const more = items.length - MOST_LISTED;
  return list([...items.slice(0, MOST_LISTED).map(show), more > 0 && `and ${count(more)} more`]);
}

/** @param {Scene} scene @param {number} id */
export function unitPanel(scene, id) {
  const { data, frame, details } = scene;
  const [row, title] = [rowOf(frame, id), el("h2", {}, nameOf(scene, id))];
  if (row === undefined) {
    const thinned = frame.one_in > 1 ? ", or not among the units that it keeps" : "";
    return [title, note(`It is not alive on this tick${thinned}.`)];
  }
  if (details === undefined) return [title];
  const { bodies } = frame;
  const { units, factions, actions } = data.scenery;
  const [told, condition] = [
    explanationOf(scene, id),
    details?.conditions?.[bodies.condition[row]],
  ];
  const cut = details?.cut[id] ?? 0;
  const after = told?.alive ? figure(told.health) : "dead";
  const facts = list([
    `${units[bodies.unit[row]]} of ${factions[bodies.faction[row]]}, id ${id}`,
    `Action ${actions[bodies.action[row]]}, frame ${bodies.frame[row]}`,
    told
      ? `Health ${figure(told.state.health)} → ${after}`
      : `Health ${count(100 * bodies.health[row])}%`,
    condition?.statuses.length ? `Statuses: ${condition.statuses.join(", ")}` : "",
  ]);
  const buffs = told
    ? told.state.buffs.map((held) => heldBuff(scene, held))
    : (condition?.buffs ?? []).map(([buff, stacks]) => `${buff}, ${plural(stacks, "stack")}`);
  return [
    title,
    facts,
    ...(told ? explained(scene, told) : unexplained(scene, row)),
    cut > 0 && note(`${plural(cut, "more line")} did not fit in this page.`),
    details?.conditions === null && note("This tick's attributes were too many to keep."),
    ...titled("Buffs", list(buffs)),
    ...titled("Attributes", list((condition?.attributes ?? []).map(attribute))),
    ...titled("In a terminal", command(scene, id)),
  ];
}

/** @param {Scene} scene @param {Explanation} told */
function explained(scene, told) {
  const contacts = shortList(told.contacts, (contact) => [
    markIcon(contact.outcome),
    el("strong", {}, contact.outcome),
    ": ",
    unitLink(scene, contact.source),
    `'s ${contact.attack}`,
    el("p", { class: "reason" }, prose(contact.reason)),
    ...consequences(contact.effects, contact.blows),
    scene.frame.explains_all && link("Step through this attack", () => scene.follow(contact)),
  ]);
  const effects = shortList(told.effects, (effect) => [
    unitLink(scene, effect.source),
    `'s ${effect.name ?? ""} ${effect.from}`,
    ...consequences([effect], effect.blows),
  ]);
  const requests = told.requests.map((it) => prose(`${it.action}: ${it.result}: ${it.reason}`));
  const committed = shortList(told.committed, (change) => prose(change.text));
  return [
    ...titled("Contacts", contacts || note("No attack came near it.")),
    ...titled("Other effects", effects),
    ...titled("Action requests", list(requests)),
    ...titled("Committed", committed),
  ];
}

/** @param {Scene} scene @param {number} row */
function unexplained(scene, row) {
  const { impacts, attacks } = scene.frame;
  const [first, end] = [lowerBound(impacts.body, row), lowerBound(impacts.body, row + 1)];
  const own = Array.from({ length: end - first }, (_, nth) => first + nth);
  const contacts = shortList(own, (nth) => {
    const [outcome, instance] = [scene.data.outcomes[impacts.outcome[nth]], impacts.instance[nth]];
    return [
      markIcon(outcome),
      el("strong", {}, impacts.crit[nth] ? `critical ${outcome}` : outcome),
      ": ",
      unitLink(scene, attacks.source[instance]),
      `'s ${scene.data.scenery.attacks[attacks.attack[instance]]}`,
      impacts.damage[nth] > 0 && `, about ${figure(impacts.damage[nth])} damage`,
    ];
  });
  const why = scene.data.explain
    ? ""
    : ", and `fracas explain` cannot play a run that has players or was resumed";
  return [
    ...titled("Contacts", contacts || note("None on this tick.")),
    note(prose(`This page has reasons only for named units and a sample of the others${why}.`)),
  ];
}

/** That of `fracas explain`, for this tick and unit. @param {Scene} scene @param {number} id */
function command({ data, frame }, id) {
  // A name wins over an id that reads the same.
  let target = String(id);
  while (Object.values(data.names).includes(target)) target = `0${target}`;
  const text = `${data.explain} --tick ${frame.tick} --target ${target}`;
  const where = note("It gives every reason. Run it in the folder where this report was made.");
  return data.explain !== null && el("div", {}, el("pre", { class: "command" }, text), where);
}

/** @param {Effect[]} effects @param {Blow[]} blows */
export function consequences(effects, blows) {
  const texts = effects.map((it) => it.effect + (it.dropped ? ` (dropped: ${it.dropped})` : ""));
  return [texts.length > 0 && note(prose(texts.join("; "))), ...blows.map(arithmetic)];
}

/** @param {Blow} blow */
function arithmetic({ amount, type, steps }) {
  const rows = steps.map(({ step, value, detail, modifiers }) => [
    step,
    figure(value),
    [...prose(detail), list(modifiers.map(modifier))],
  ]);
  const summary = el("summary", {}, `${figure(amount)} ${type} damage`);
  return el("details", {}, summary, table(["step", ">after it", "from"], rows));
}

/** @param {Scene} scene @param {Explanation["state"]["buffs"][number]} held */
function heldBuff(scene, { buff, stacks, source, until, waiting }) {
  const notes = `${until === null ? "" : `, to tick ${until}`}${waiting ? ", waiting" : ""}`;
  return [`${buff}, ${plural(stacks, "stack")}${notes}, from `, unitLink(scene, source)];
}

/** @param {Attribute} attribute */
function attribute({ name, base, value, modifiers }) {
  const sources = [`base ${figure(base)}`, ...modifiers.map(modifier)];
  return [`${name} = ${figure(value)}`, modifiers.length > 0 && list(sources)];
}

/** @param {Modifier} modifier */
function modifier({ source, operation, value, stacks }) {
  const isShare = ["increased", "more", "convert"].includes(operation);
  const amount = isShare ? `${figure(100 * value)}%` : figure(value);
  return `${source}: ${operation} ${amount}${stacks === 1 ? "" : `, ${stacks} stacks`}`;
}
