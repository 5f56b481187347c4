// The editor makes skills.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  edited,
  enter,
  FIGHT,
  FILE,
  field,
  logs,
  save,
  shows,
  withEditor,
} from "#web/tests/editing.js";
import { button, fracas } from "#web/tests/support.js";

/** @import { Locator, Page } from "playwright-core" */

const BARE = `format = 2
ticks = 400
spawn = [
  { unit = "mage", faction = "red" },
  { unit = "orc", faction = "blue", at = [6, 0] },
]
units = { mage.brain = "chase", orc = {} }
`;

/** @param {Page} page @param {string} name */
const press = (page, name) => edited(page, () => button(page, name).click());

/** @param {Page} page @param {string} list @param {string} kind */
async function add(page, list, kind) {
  await field(page, `Add to ${list}`).click();
  await press(page, kind);
}

/** @param {Page} page @param {string} text */
const totals = (page, text) => page.getByLabel("Totals").getByText(text).waitFor();

/** @param {Page} page @param {Locator} what @param {number} dx */
async function drag(page, what, dx) {
  await what.hover();
  const box = await what.boundingBox();
  assert.ok(box);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + dx, box.y + box.height / 2, { steps: 2 });
  await edited(page, () => page.mouse.up());
}

test("a fireball that flies, bursts and burns is built, given to a unit and seen to work", () =>
  withEditor(async (page) => {
    await press(page, "New action");
    await enter(page, "Name", "fireball");
    await press(page, "Add shot window");
    await enter(page, "attacks fireball on_hit 0 type", "fire");
    await add(page, "attacks fireball on_end", "launch");
    await enter(page, "attacks fireball on_end 0 launch", "burst");
    await press(page, "Create attack burst");
    await enter(page, "attacks burst boxes 0 circle", "3");
    await enter(page, "attacks burst on_hit 0 damage", "20 + max_health / 100");
    await add(page, "attacks burst on_hit", "buff");
    await enter(page, "attacks burst on_hit 1 buff", "burn");
    await press(page, "Create buff burn");
    await edited(page, () => field(page, "Give fireball to mage").click());
    assert.equal(await field(page, "Actor").inputValue(), "mage");

    // The shot takes longer than the action and a second.
    await enter(page, "attacks fireball speed", "5");
    await field(page, "Count").fill("3");
    await field(page, "Distance").fill("12");
    await page.keyboard.press("Enter");
    await totals(page, "10 fire from fireball: 1 blow on dummy 1");
    await totals(page, "63 physical from burst: 3 blows");
    await totals(page, "45 physical from burn: 9 blows");
    await totals(page, "attack burst: 1 query, 3 hits");
    await logs(page, "dummy 3 loses burn");
    await field(page, "Side").selectOption("allies");
    await totals(page, "Nothing touches a dummy.");
    await field(page, "Add to attacks fireball").click();
    await button(page, "targets").click();
    await enter(page, "Add to attacks fireball targets", "ally");
    await logs(page, "fireball meets ally 1: hit");
    await press(page, "Undo");

    await save(page);
    const events = fracas(["run", FILE, "--events", "-"])
      .trim()
      .split("\n")
      .map((it) => JSON.parse(it));
    const blows = events.filter((event) => event.event === "damage");
    assert.deepEqual([...new Set(blows.map((it) => it.name))], ["fireball", "burst", "burn"]);
  }, BARE));

test("definitions are made, copied, renamed with their uses, and deleted", () =>
  withEditor(async (page) => {
    await button(page, "Open attack jab").click();
    await enter(page, "Name", "poke");
    assert.equal(await save(page), FIGHT.replaceAll("jab", "poke"));
    await press(page, "Copy");
    await logs(page, "poke_2 meets dummy 1: hit");
    await field(page, "Name").fill("poke");
    await page.keyboard.press("Enter");
    await page.getByText("there is already a poke").waitFor();
    await shows(page, "Name", "poke_2");
    await press(page, "Delete");
    await page.getByText("All saved").waitFor();

    await press(page, "New buff");
    await totals(page, "15 physical from new_buff");
    await press(page, "Delete");
    await press(page, "New trigger");
    await logs(page, "the actor fires new_trigger");
    await edited(page, () => page.getByLabel("Give new_trigger to").click());
    await enter(page, "triggers new_trigger when", "health < 0");
    assert.match(await save(page), /triggers = \["new_trigger"\][\s\S]*when = "health < 0"/);
    await press(page, "Delete");
    assert.doesNotMatch(await save(page), /new_trigger/);
  }));

test("a box is dragged, sized and reshaped", () =>
  withEditor(async (page) => {
    await drag(page, page.locator(".handle.size"), -30);
    await drag(page, page.locator(".shape"), 30);
    const [, radius, forward] =
      /circle = ([\d.]+), offset = \[([\d.]+), 0\]/.exec(await save(page)) ?? [];
    assert.ok(Number(radius) < 1.5 && Number(forward) > 0.3, `${radius} at ${forward}`);
    await edited(page, () => field(page, "Kind of attacks jab boxes 0").selectOption("sector"));
    await edited(page, () => field(page, "Kind of attacks jab boxes 0").selectOption("rect"));
    assert.match(
      await page.locator(".item").first().innerText(),
      /length\s+width[\s\S]*forward\s+left/,
    );
    assert.match(await save(page), /boxes = \[\{ offset = \[[\d.]+, 0\], rect = \[1, 1\] \}\]/);
  }));

test("an error marks its field and leads to it, and names are on offer", () =>
  withEditor(async (page) => {
    const type = field(page, "attacks jab on_hit 0 type");
    const offered = await type.evaluate((/** @type {any} */ it) =>
      [...it.list.options].map((o) => o.value),
    );
    assert.ok(offered.includes("fire"));
    await enter(page, "attacks jab on_hit 0 type", "fier");
    await press(page, "New buff");
    await page
      .getByRole("alert")
      .getByRole("button", { name: "attacks.jab.on_hit.0.type" })
      .click();
    await type.and(page.locator(":focus[aria-invalid=true]")).waitFor();
    assert.match(await page.locator(".problem").innerText(), /fier/);
    const keys = await page.locator(".card > .form > .field > span").allInnerTexts();
    assert.deepEqual(keys, [
      "boxes",
      "speed",
      "range",
      "duration",
      "max_targets",
      "on_hit",
      "on_end",
    ]);
  }));
