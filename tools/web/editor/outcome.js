// What came of a preview, in words: totals, the work it took, and each event.

import { el, prose } from "#web/shared/dom.js";

/** @import { Played } from "#web/editor/api.d.ts" */
/** @typedef {(id: number) => string} Namer */

const MOST_LISTED = 200;

/** @param {number} amount */
const figure = (amount) => amount.toLocaleString("en-US", { maximumFractionDigits: 2 });
/** @param {number} count @param {string} one @param {string} many */
const plural = (count, one, many) => `${figure(count)} ${count === 1 ? one : many}`;

/** @param {{ ally: boolean }[]} dummies @returns {Namer} */
export function namer(dummies) {
  return (id) => {
    const dummy = dummies[id - 1];
    return id === 0 ? "the actor" : `${dummy ? (dummy.ally ? "ally" : "dummy") : "summon"} ${id}`;
  };
}

/** A line for each source of damage or healing, each buff, and each definition's work. @param {Played} played @param {Namer} name */
export function totals({ events, work, ticks, pictures, unfinished }, name) {
  /** @param {(event: any) => string | false} group */
  const by = (group) => {
    /** @type {Map<string, any[]>} */
    const groups = new Map();
    for (const event of events) {
      const key = group(event);
      if (key && !groups.get(key)?.push(event)) groups.set(key, [event]);
    }
    return [...groups];
  };
  const sum = (/** @type {any[]} */ all) => figure(all.reduce((sum, it) => sum + it.amount, 0));
  const whom = (/** @type {any[]} */ all) => {
    const ids = [...new Set(all.map((it) => it.target))];
    return ids.length > 3 ? `${ids.length} units` : ids.map(name).join(", ");
  };
  const blows = by((it) => it.event === "damage" && `${it.type} from \`${it.name ?? it.from}\``);
  const heals = by((it) => it.event === "heal" && `from \`${it.name ?? it.from}\``);
  const buffs = by((it) => it.event === "buff" && it.stacks > 0 && `\`${it.buff}\``);
  const total = `${sum(blows.flatMap(([, all]) => all))} in all, over ${plural(ticks, "tick", "ticks")}`;
  const parts = {
    Damage: blows.map(
      ([what, all]) =>
        `${sum(all)} ${what}: ${plural(all.length, "blow", "blows")} on ${whom(all)}`,
    ),
    Healing: heals.map(([what, all]) => `${sum(all)} ${what}, on ${whom(all)}`),
    Buffs: buffs.map(([what, all]) => `${what} on ${whom(all)}, from tick ${all[0].tick}`),
    Work: work.map((it) => `${it.kind} \`${it.name}\`: ${it.counts} (effort ${figure(it.effort)})`),
  };
  if (blows.length > 0) parts.Damage.unshift(total);
  const isIdle = !events.some((it) => ["contact", "damage", "heal", "buff"].includes(it.event));
  const notes = [
    isIdle && (unfinished ? "Nothing has touched a dummy yet." : "Nothing touches a dummy."),
    unfinished,
    pictures.length < ticks && `Only the first ${figure(pictures.length)} ticks are drawn.`,
  ];
  const shown = Object.entries(parts).filter(([, lines]) => lines.length > 0);
  const rows = shown.flatMap(([title, lines]) => [
    el("dt", {}, title),
    el(
      "dd",
      {},
      lines.map((line) => el("div", {}, prose(line))),
    ),
  ]);
  return [el("dl", {}, rows), ...notes.map((note) => note && el("p", { class: "faint" }, note))];
}

/** @param {Played} played @param {Namer} name @param {(tick: number) => void} seek */
export function log({ events }, name, seek) {
  const told = events.filter((event) => event.event !== "spawn" || event.source !== null);
  const line = (/** @type {any} */ event) => {
    const link = el(
      "button",
      { class: "link", click: () => seek(event.tick) },
      `tick ${event.tick}`,
    );
    return el("p", {}, link, ` ${describe(event, name)}`);
  };
  const more = told.length - MOST_LISTED;
  const note =
    more > 0 && el("p", { class: "faint" }, `${figure(more)} more events are not listed.`);
  return [...told.slice(0, MOST_LISTED).map(line), note];
}

/** @param {any} event @param {Namer} name */
function describe(event, name) {
  const [source, target, amount] = [
    name(event.source),
    name(event.target),
    figure(event.amount ?? 0),
  ];
  const texts = {
    spawn: `${source} summons ${event.unit}`,
    action: `${source} starts ${event.action}`,
    contact: `${event.attack} meets ${target}: ${event.outcome}`,
    damage: `${target} takes ${amount} ${event.type} damage`,
    death: `${target} dies`,
    heal: `${target} heals ${amount}`,
    stagger: `${target} is staggered`,
    reaction: `${target} reacts with ${event.action}`,
    buff: event.stacks
      ? `${target} has ${event.stacks} of ${event.buff}`
      : `${target} loses ${event.buff}`,
    trigger: `${source} fires ${event.trigger}`,
    launch: `${source} launches ${event.attack}`,
    taunt: `${source} taunts ${target}`,
    teleport: `${target} is teleported`,
    cost: `${source} pays ${amount} ${event.pool}`,
    refused: `${source} lacks the ${event.pool} for ${event.action}`,
    gain: `${target} gains ${amount} ${event.pool}`,
  };
  return Object(texts)[event.event] ?? event.event;
}
