import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drawn, FRACAS, folder, fracas, report, withPage } from "#web/tests/support.js";

/** @import { Page } from "playwright-core" */

const ODD = "</script><b>x";
const odd = JSON.stringify(ODD);

/** A nova on tick 3 meets an ally, a ghost and a foe; one more stands clear. The foe is in the middle. */
writeFileSync(
  join(folder, "nova.toml"),
  `format = 1
name = ${odd}
description = ${odd}
ticks = 12
spawn = [
  { name = "mage", unit = "dummy", faction = "red", at = [-2, 0] },
  { name = ${odd}, unit = ${odd}, faction = ${odd} },
  { name = "ally", unit = "dummy", faction = "red", at = [-4, 0] },
  { name = "ghost", unit = "ghost", faction = "blue", at = [-2, 2] },
  { name = "far", unit = "dummy", faction = "blue", at = [4, -2] },
  { name = "behind", unit = "dummy", faction = "red", at = [0.8, 0.8] },
]
script = [{ tick = 3, unit = "mage", do = [{ launch = ${odd} }] }]
units.dummy = {}
units.ghost.buffs = ["ethereal"]
units.${odd}.buffs = [${odd}]
buffs.ethereal.grants = ["invulnerable"]
buffs.${odd}.modifiers = [{ attribute = "damage_taken", more = 0.5 }]
attacks.${odd} = { boxes = [{ circle = 2 }], on_hit = [{ damage = 30 }] }
`,
);

const nova = report(["run", "nova.toml", "--budget", "1ns"]);

/** @param {Page} page */
const panel = (page) => page.locator("aside").innerText();

/** Clicks so many pixels from the field's middle. @param {Page} page */
async function clickField(page, dx = 0, dy = 0) {
  const field = page.getByLabel("The field");
  const box = await field.boundingBox();
  assert.ok(box);
  await field.click({ position: { x: box.width / 2 + dx, y: box.height / 2 + dy } });
}

/** @param {Page} page @param {string} unit */
async function find(page, unit) {
  await page.getByLabel("Find a unit").fill(unit);
  await page.keyboard.press("Enter");
}

/** @param {Page} page */
async function assertNoMarkup(page) {
  assert.equal(await page.locator("b").count(), 0);
  assert.ok((await page.locator("body").innerText()).includes(ODD));
}

test("scrub, click a unit, and read the reason that explain gives", () =>
  withPage(nova.url, async (page) => {
    await drawn(page, 3);
    await page.getByLabel("Tick", { exact: true }).fill("7");
    await drawn(page, 7);
    await clickField(page);
    assert.match(await panel(page), /Health 55 → 55[\s\S]*No attack came near/);
    await page.getByLabel("Tick", { exact: true }).fill("3");
    await drawn(page, 3);
    const told = JSON.parse(fracas(["explain", "nova.toml", "--tick=3", "--target=1", "--json"]));
    const text = await panel(page);
    const source = `buff ${ODD}: more 50%`;
    for (const part of [told.contacts[0].reason, "Health 100 → 55", "frame", source]) {
      assert.ok(text.includes(part), `${part} is not in ${text}`);
    }
  }));

test("a name that looks like markup is text everywhere", () =>
  withPage(nova.url, async (page) => {
    await drawn(page, 3);
    assert.equal(await page.title(), `${ODD} - Fracas report`);
    await find(page, ODD);
    for (const place of ["h1", "aside h2"])
      assert.equal(await page.locator(place).innerText(), ODD);
    for (const place of [page.locator(".legend"), page.getByLabel("Cost by content")]) {
      assert.ok((await place.innerText()).includes(ODD));
    }
    assert.equal(await page.locator("aside li code").last().innerText(), ODD);
    await assertNoMarkup(page);
  }));

test("the figures are those of the run", () =>
  withPage(nova.url, async (page) => {
    assert.ok((await page.locator("header").innerText()).includes(nova.json.hash));
    assert.match(await page.locator(".headline").innerText(), /Over budget\s+12 ticks/);
    const funnel = await page.getByLabel("Hit funnel").innerText();
    assert.match(funnel, /candidates\s+2\s[\s\S]*invulnerable\s+1\s[\s\S]*hit\s+1\s/);
  }));

test("step through one attack", () =>
  withPage(nova.url, async (page) => {
    await drawn(page, 3);
    await page.getByRole("button", { name: `mage's ${ODD}` }).click();
    /** @type {[string, RegExp][]} */
    const steps = [
      ["Candidates", /Going on: 4 units[\s\S]*missed: behind/],
      ["Filter", /Going on: 2 units[\s\S]*filtered: ally/],
      ["Dedupe", /Going on: 2 units/],
      ["Defense", /Going on: 1 unit[\s\S]*invulnerable: ghost/],
      ["Damage", /Struck: 1 unit[\s\S]*45 physical damage[\s\S]*damage_taken/],
    ];
    for (const [name, expected] of steps) {
      await page.getByRole("button", { name, exact: true }).click();
      assert.match(await panel(page), expected);
    }
    await assertNoMarkup(page);
  }));

test("isometric picking takes the pillar in front, not the ground behind it", () =>
  withPage(nova.url, async (page) => {
    await drawn(page, 3);
    await page.getByLabel("Isometric").check();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const { width = 0, height = 0 } = (await page.getByLabel("The field").boundingBox()) ?? {};
    // The fitted bounds are 13 by 9. `behind` has its foot 0.57 above the middle of the view.
    const scale = (0.94 * Math.min(width, 2 * height)) / (22 * Math.SQRT1_2);
    await clickField(page, 0, -0.57 * scale);
    assert.equal(await page.locator("aside h2").innerText(), ODD);
    await clickField(page, 0, -1.7 * scale);
    assert.equal(await page.locator("aside h2").innerText(), "behind");
  }));

test("the keyboard steps, plays, moves the view and picks", () =>
  withPage(
    nova.url,
    async (page) => {
      await drawn(page, 3);
      const field = page.getByLabel("The field");
      await field.press(".");
      await drawn(page, 4);
      await field.press("Enter");
      assert.equal(await page.locator("aside h2").innerText(), ODD);
      for (const key of ["Escape", "ArrowLeft", "ArrowLeft", "Enter"]) await field.press(key);
      assert.equal(await page.locator("aside h2").innerText(), "mage");
      await field.press("Space");
      await drawn(page, 11);
      await field.press(",");
      await drawn(page, 10);
    },
    { colorScheme: "dark" },
  ));

test("a click in the chart goes to that tick", () =>
  withPage(nova.url, async (page) => {
    await drawn(page, 3);
    const chart = page.getByLabel("Timeline");
    const width = (await chart.boundingBox())?.width ?? 0;
    await chart.click({ position: { x: width * 0.8, y: 80 } });
    await drawn(page, 9);
    const [cursor, box] = [await page.locator(".cursor").boundingBox(), await chart.boundingBox()];
    assert.ok(cursor && box && Math.abs(cursor.x - box.x - width * 0.8) < width / 24);
  }));

test("the page may not fetch", () =>
  withPage(nova.url, async (page) => {
    const policy = await page.locator("meta[http-equiv]").getAttribute("content");
    assert.match(policy ?? "", /^default-src 'none';/);
    assert.doesNotMatch(policy ?? "", /connect-src|https?:|\*|'self'/);
  }));

test("a crowd has overlays, and contacts and sources for any unit", () => {
  const { url } = report([
    "profile",
    "yardstick",
    "--scale=0.03",
    "--ticks=12",
    "--index=grid",
    "--threads=2",
  ]);
  return withPage(url, async (page) => {
    await page.getByLabel("Tick", { exact: true }).fill("11");
    await drawn(page, 11);
    await page.getByText("Units with reasons to show").waitFor();
    await page.getByLabel("Tick", { exact: true }).fill("10");
    await drawn(page, 10);
    await page.getByLabel("Tick", { exact: true }).fill("11");
    await find(page, "1001");
    await page.getByText("--tick 11 --target 1001").waitFor();
    assert.match(await panel(page), /Action cast, frame \d[\s\S]*--tick 11 --target 1001/);
    assert.match(await panel(page), /empowered, 1 stack[\s\S]*max_health = 1,000,000/);
    await page.getByLabel("Grid cells").check();
    await page.getByLabel("Query load").check();
    await page.getByText(/Grid cells are .* tested [1-9]/).waitFor();
    assert.match(await page.getByLabel("Stages").innerText(), /efficiency/);
    await page.getByText("a sample of the others have reasons.").waitFor();
  });
});

test("a long run says what it left out, and keeps its slowest tick", () => {
  const { url, json, bytes } = report(["run", "nova.toml", "--ticks=9000"]);
  assert.ok(bytes < 25e6);
  return withPage(url, async (page) => {
    await page.getByText(/keeps [\d,]+ of 9,000 ticks.*slowest of 3 ticks/).waitFor();
    const data = JSON.parse((await page.locator("#data").textContent()) ?? "");
    const { tick } = data.bars.find((/** @type {any} */ bar) => bar.ns === json.tick_ns.max);
    await page.getByRole("button", { name: tick.toLocaleString("en-US"), exact: true }).click();
    await drawn(page, tick);
  });
});

test("a resumed run with players replays from its snapshot", () => {
  fracas(["run", "duel", "--ticks=20", "--save=duel.snap"]);
  const { url } = report(["run", "--resume=duel.snap", "--ticks=30", "--players=2"]);
  return withPage(url, async (page) => {
    await page.getByLabel("Tick", { exact: true }).fill("29");
    await drawn(page, 49);
  });
});

test("a run of no ticks has a page", () =>
  withPage(report(["run", "nova.toml", "--ticks=0"]).url, (page) =>
    page.getByText("The run had no ticks.").waitFor(),
  ));

test("a sweep's page has each configuration, and curves", () => {
  const axes = ["--scale=0.001,0.002", `--variant=${ODD}:attacks.nova.max_targets=2`];
  const { url, json } = report(["sweep", "yardstick", "--ticks=20", "--threads=1", ...axes]);
  return withPage(url, async (page) => {
    const labels = await page.locator(".comparison td:first-child").allInnerTexts();
    assert.deepEqual(
      labels,
      json.rows.map((/** @type {any} */ row) => row.label),
    );
    assert.equal(await page.locator("polyline").count(), 2);
    assert.match(
      await page.getByLabel("Verdict").innerText(),
      /One seed cannot tell[\s\S]*% less damage/,
    );
    assert.match(
      await page.getByLabel("What each variant changes").innerText(),
      /nova.max_targets=2/,
    );
    await assertNoMarkup(page);
  });
});

test("a gate's page has its verdict and its counts", () => {
  const { url, json } = report(
    ["gate", "--base", FRACAS, "nova.toml", "--max-pairs=30"],
    [0, 1, 3],
  );
  return withPage(url, async (page) => {
    assert.equal(await page.locator("h1 .badge").innerText(), json.verdict);
    assert.doesNotMatch(
      await page.locator("tr:has(.good)").allInnerTexts().then(String),
      /too few/,
    );
    assert.match(await page.locator("main").innerText(), /hits\s+1\s+1\s+same/);
    const { median, tail } = json.scenarios[0].timing;
    const pairs = median.pair_percents.length + tail.pair_percents.length;
    assert.equal(await page.locator("circle").count(), pairs);
  });
});
