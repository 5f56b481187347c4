import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FIGHT, FILE, logs, NAME, save, withEditor } from "#web/tests/editing.js";
import { fracas } from "#web/tests/support.js";

function hitTicks() {
  const lines = fracas(["run", FILE, "--events", "-"]).trim().split("\n");
  const events = lines.map((line) => JSON.parse(line));
  return events.filter((event) => event.outcome === "hit").map((event) => event.tick);
}

test("a dragged window is saved, and moves the hit of a run", () =>
  withEditor(async (page) => {
    assert.deepEqual(hitTicks(), [4]);
    const bar = await page.getByRole("button", { name: "frames 4 to 6" }).boundingBox();
    assert.ok(bar);
    const [x, y] = [bar.x + bar.width / 2, bar.y + bar.height / 2];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + (5 * bar.width) / 3, y, { steps: 3 });
    await page.mouse.up();
    await logs(page, "tick 9 jab meets dummy 1: hit");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("All saved").waitFor();
    assert.equal(readFileSync(FILE, "utf8"), FIGHT.replace("[4, 6]", "[9, 11]"));
    assert.deepEqual(hitTicks(), [9]);

    await logs(page, `the actor starts ${NAME}`);
    assert.equal(
      await page.getByRole("navigation").getByRole("button", { pressed: true }).textContent(),
      NAME,
    );
    assert.equal(await page.getByLabel("Actor").inputValue(), NAME);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("the keyboard moves, resizes, undoes and types", () =>
  withEditor(async (page) => {
    await page.getByRole("button", { name: "frames 4 to 6" }).focus();
    const keys = ["ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowDown", "Delete"];
    for (const key of [...keys, "Control+z"]) await page.keyboard.press(key);
    await logs(page, "tick 5 jab meets");
    await page.getByRole("textbox", { name: "boxes 0 circle" }).fill("2.5");
    await page.getByRole("textbox", { name: "on_hit 0 damage" }).fill("12");
    await page.keyboard.press("Enter");
    await logs(page, "tick 5 dummy 1 takes 12 physical damage");
    const expected = FIGHT.replace("[4, 6]", "[5, 9]").replace("= 2 }", "= 2.5 }");
    assert.equal(await save(page), expected.replace("= 8", "= 12"));
  }));

test("every kind of window can be added and removed, and errors show", () =>
  withEditor(async (page) => {
    for (const kind of ["cancel", "status", "motion", "effect", "attack"]) {
      await page.getByRole("button", { name: `Add ${kind} window` }).click();
      await page.locator(`.bar.${kind}[aria-current=true]`).waitFor();
    }
    await logs(page, `${NAME} meets dummy 1: hit`);
    await save(page);
    assert.deepEqual(hitTicks(), [4, 4]);
    await page.getByRole("button", { name: "Remove window" }).click();
    await save(page);
    assert.deepEqual(hitTicks(), [4]);

    await page.getByRole("textbox", { name: `${NAME} frames` }).fill("2");
    await page.keyboard.press("Control+s");
    await page.getByRole("alert").getByText("nothing was saved").waitFor();
    // The text was sent once, so leaving its field neither edits again nor clears the refusal.
    await page.getByRole("textbox", { name: `${NAME} frames` }).blur();
    await page.waitForTimeout(300);
    assert.match(await page.getByRole("alert").innerText(), /nothing was saved/);
  }));

test("effects and boxes are added from samples", () =>
  withEditor(async (page) => {
    for (const [list, kind] of [
      ["on_hit", "open_cancel"],
      ["boxes", "sector"],
    ]) {
      await page.getByLabel(`Add to attacks jab ${list}`, { exact: true }).click();
      await page.getByRole("button", { name: kind, exact: true }).click();
      await page.getByLabel(`attacks jab ${list} 1 ${kind}`, { exact: true }).waitFor();
    }
    const saved = await save(page);
    assert.match(saved, /open_cancel = "combo", duration = 10/);
    assert.match(saved, /sector = 2, angle = 90/);
  }));
