// The report as a profiler.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { button, drawn, FRACAS, folder, report, withPage } from "#web/tests/support.js";

/** @import { Page } from "playwright-core" */

const duel = report(["run", "duel", "--threads=1"]);

/** A lattice of 3,600 on a map with mud, a few of them of another kind, and a hero who comes late. */
writeFileSync(
  join(folder, "a crowd.toml"),
  `format = 2
ticks = 3
spawn = [
  { unit = "rat", faction = "red", count = 10, lattice = 1.2, at = [40, 40] },
  { unit = "ogre", faction = "red", count = 3, lattice = 3, at = [90, 10] },
  { name = "hero", unit = "ogre", faction = "blue", at = [90, 60], tick = 2 },
]
script = [{ tick = 2, unit = "hero", do = [{ launch = "nova", count = 30 }] }]
units = { rat = {}, ogre.radius = 1 }
attacks.nova = { boxes = [{ circle = 8 }], on_hit = [{ damage = 1 }], targets = ["self"] }
terrain.mud = { symbol = "~", speed = 0.5 }
world = { map_cell = 40, map = "..~\\n..." }
`,
);
const crowd = report(["run", "a crowd.toml", "--set", "spawn.0.count=3600", "--seed=7"]);

/** @param {Page} page */
const panel = (page) => page.locator("aside").innerText();

/** Its place, once it is drawn. @param {Page} page */
async function fieldOf(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const box = await page.getByLabel("The field").boundingBox();
  assert.ok(box);
  return box;
}

test("a stall and a start-up are named, and a tick has its stages and causes", () => {
  // No test can make the machine stall, so the page is given times of its own.
  const [before, json, after] = readFileSync(fileURLToPath(duel.url), "utf8").split(
    /(?<=id="data">)(.*)(?=<\/script>)/,
  );
  const data = JSON.parse(json);
  assert.equal(data.bars[0].why, "start_up");
  for (const bar of data.bars) Object.assign(bar, { ns: 1000, cost_ns: 1000, why: "work" });
  Object.assign(data.bars[0], { ns: 5e6, why: "start_up" });
  Object.assign(data.bars[14], { ns: 9e6, why: "stall" });
  writeFileSync(join(folder, "stall.html"), before + JSON.stringify(data) + after);
  return withPage(new URL("stall.html", duel.url).href, async (page) => {
    const worst = page.getByLabel("Worst ticks");
    assert.match(await worst.innerText(), /14\s+9 ms.*stall\s+0\s+5 ms.*start-up/);
    await button(page, "0").click();
    await page.getByText("Start-up: the index").waitFor();
    await button(page, "14").click();
    await page.getByText("A stall: played again, this tick took 1 µs").waitFor();
    assert.match(await panel(page), /resolve\s+[\d.]+%[\s\S]*[\d.]+%\s+attack jab/);
    await page.getByLabel("The chart shows").selectOption("Work, by sort");
    const efforts = await worst.locator("td:nth-child(3)").allInnerTexts();
    const most = Math.max(
      ...data.bars.map((/** @type {any} */ bar) =>
        bar.work.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b),
      ),
    );
    assert.equal(efforts[0], most.toLocaleString("en-US"));
  });
});

test("a guard is a few keys away, the chart zooms, and the address keeps the place", () =>
  withPage(`${duel.url}#tick=30`, async (page) => {
    await drawn(page, 30);
    for (const key of "nn") await page.keyboard.press(key);
    await drawn(page, 89);
    await page.getByLabel("What to go to").selectOption("countered");
    await button(page, "Next").click();
    await drawn(page, 224);

    const chart = page.getByLabel("Timeline");
    const width = (await chart.boundingBox())?.width ?? 0;
    await chart.dragTo(chart, {
      sourcePosition: { x: width / 2, y: 60 },
      targetPosition: { x: width * 0.75, y: 60 },
    });
    const range = () =>
      Promise.all(
        ["From tick", "To tick"].map(async (it) => Number(await page.getByLabel(it).inputValue())),
      );
    const [first, last] = await range();
    assert.ok(first > 100 && last < 220 && last - first > 50, `${first} to ${last}`);
    const listed = await page.getByLabel("Worst ticks").getByRole("button").allInnerTexts();
    assert.ok(
      listed.length === 5 && listed.every((tick) => first <= Number(tick) && Number(tick) <= last),
    );
    await button(page, "Whole run").click();
    assert.deepEqual(await range(), [0, 269]);

    await page.getByLabel("Find a unit").fill("blue");
    await page.keyboard.press("Enter");
    await page.waitForURL(/#tick=224&unit=1$/);
    await page.reload();
    await drawn(page, 224);
    assert.equal(await page.locator("aside h2").innerText(), "blue");
  }));

test("a link in the panel works during playback", () =>
  withPage(`${duel.url}#tick=0&unit=1`, async (page) => {
    await drawn(page, 0);
    const box = await button(page, "Back to the tick").boundingBox();
    assert.ok(box);
    await page.getByLabel("Speed").selectOption("0.25");
    await button(page, "Play").click();
    await page.mouse.click(box.x + 5, box.y + 5, { delay: 200 });
    assert.match(await page.locator("aside h2").innerText(), /^Tick/);
  }));

test("the field can be enlarged, and a narrow page keeps its controls beside it", () =>
  withPage(
    duel.url,
    async (page) => {
      const small = await fieldOf(page);
      const play = await button(page, "Play").boundingBox();
      assert.ok(play && play.y - small.y - small.height < 80);
      await button(page, "Enlarge").click();
      assert.ok((await fieldOf(page)).height > 1.5 * small.height);
    },
    { viewport: { width: 800, height: 900 } },
  ));

test("in a large crowd, a click picks the unit that is drawn there", () =>
  withPage(`${crowd.url}#tick=0`, async (page) => {
    await drawn(page, 0);
    await page.getByLabel("Isometric").check();
    const box = await fieldOf(page);
    const ids = [0, 61, 700, 1234, 1830, 2222, 3000, 3538];
    const pixels = await page.evaluate(
      async ({ ids, box }) => {
        const { Camera } = await import("#web/shared/camera.js");
        const { boundsOf } = await import("#web/report/field.js");
        const { unpackFrame } = await import("#web/report/frames.js");
        const frame = await unpackFrame((await import("#web/shared/dom.js")).pageData().frames[0]);
        const camera = Object.assign(new Camera(), {
          isometric: true,
          width: box.width - 2,
          height: box.height - 2,
        });
        camera.fit(boundsOf(frame));
        return ids.map((id) => camera.toScreen([frame.bodies.x[id], frame.bodies.y[id]]));
      },
      { ids, box },
    );
    for (const [nth, [x, y]] of pixels.entries()) {
      await page
        .getByLabel("The field")
        .click({ position: { x: Math.floor(x), y: Math.floor(y) } });
      assert.equal(await page.locator("aside h2").innerText(), `unit ${ids[nth]}`);
    }
  }));

test("a named unit has its reasons, its command runs, and the field tells things apart", () =>
  withPage(`${crowd.url}#tick=2&unit=3603`, async (page) => {
    await page.locator("aside .reason").first().waitFor();
    const command = await page.locator("aside pre").innerText();
    const told = execSync(`${command.replace("fracas", JSON.stringify(FRACAS))} --json`, {
      cwd: folder,
    });
    const { name, contacts } = JSON.parse(String(told));
    assert.deepEqual([name, contacts.length], ["hero", 30]);

    assert.match(
      await page.locator(".legend").innerText(),
      /red rat 3,600\s+red ogre 3[\s\S]*speed ×0.5/,
    );
    const icons = await page
      .locator(".legend canvas")
      .evaluateAll((all) => all.map((/** @type {any} */ it) => it.toDataURL()));
    assert.equal(new Set(icons).size, 3);
    const box = await fieldOf(page);
    // The fitted bounds run from 2.1 to 93 across, and from 2.1 to 77.9 up.
    const scale = (0.94 * (box.height - 2)) / 75.8;
    const places = [
      [85, 45],
      [85, 30],
      [90, 65],
    ].map(([x, y]) => [box.width / 2 + (x - 47.5) * scale, box.height / 2 - (y - 40) * scale]);
    const [plain, mud, blasts] = await page
      .getByLabel("The field")
      .evaluate((/** @type {any} */ it, places) => {
        const { data } = it.getContext("2d").getImageData(0, 0, it.width, it.height);
        return places.map(([x, y]) => data[4 * (Math.round(y) * it.width + Math.round(x)) + 3]);
      }, places);
    assert.ok(plain === 0 && mud > 30, "terrain is drawn");
    assert.ok(blasts > 0 && blasts < 100, `thirty blasts have the opacity ${blasts}`);
  }));

test("a run that a limit stops has a page", () =>
  withPage(report(["run", "a crowd.toml", "--set=limits.instances=5"], [5]).url, async (page) => {
    assert.match(
      await page.getByLabel("Verdict").innerText(),
      /Stopped by a limit on tick 2[\s\S]*instances/,
    );
    await page.getByLabel("Tick", { exact: true }).fill("1");
    await drawn(page, 1);
  }));

test("the outcomes have a page", () => {
  const { url, json } = report([
    "outcomes",
    "duel",
    "--seeds=1-6",
    "--set=attacks.jab.on_hit.0.damage=500",
  ]);
  return withPage(url, async (page) => {
    assert.equal(
      await page.getByLabel("Verdict").innerText(),
      "Verdict: red wins more often than any other",
    );
    assert.match(await page.getByLabel("Who wins").innerText(), /red\s+6\s+100.0%/);
    assert.equal(await page.getByLabel("Skills").locator("tbody tr").count(), json.skills.length);
  });
});

test("a gate's page begins with what failed", () => {
  const text = readFileSync(join(folder, "a crowd.toml"), "utf8");
  const git = "git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
  for (const name of ["calm.toml", "wild.toml"]) writeFileSync(join(folder, name), text);
  execSync(`git init -q && git add calm.toml wild.toml && ${git} commit -qm base`, { cwd: folder });
  writeFileSync(join(folder, "wild.toml"), text.replace("count = 30", "count = 3000"));
  const { url } = report(["gate", "--content", "--base-rev=HEAD", "calm.toml", "wild.toml"], [1]);
  return withPage(url, async (page) => {
    assert.match(
      await page.locator("main > *").first().innerText(),
      /^1 of 2 scenarios did not pass\s+more work\s*wild.toml/,
    );
    assert.deepEqual((await page.locator("main h2").allInnerTexts()).slice(1), [
      "wild.toml more work",
      "calm.toml pass",
    ]);
  });
});

test("marks do not hide a hero", () => {
  const ring = '{ unit = "rat", faction = "red", count = 200, disc = 3, at = [90, 60] }';
  const sets = [
    `spawn.0=${ring}`,
    "spawn.1.count=0",
    'attacks.nova.targets=["enemy"]',
    "script.0.do.0.count=1",
  ];
  const { url } = report(["run", "a crowd.toml", ...sets.flatMap((set) => ["--set", set])]);
  return withPage(`${url}#tick=2`, async (page) => {
    await page.getByLabel("Find a unit").fill("hero");
    await page.keyboard.press("Enter");
    await page.getByText("hit 200").waitFor();
    await fieldOf(page);
    const isBlue = await page.getByLabel("The field").evaluate((/** @type {any} */ it) => {
      const { data } = it
        .getContext("2d")
        .getImageData((it.width >> 1) - 5, (it.height >> 1) - 5, 10, 10);
      return Array.from({ length: 100 }, (_, nth) => data[4 * nth + 2] > data[4 * nth] + 100);
    });
    assert.ok(isBlue.every(Boolean));
  });
});
