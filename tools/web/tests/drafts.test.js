// The editor loses no work.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  edited,
  enter,
  FIGHT,
  FILE,
  field,
  logs,
  save,
  serving,
  shows,
  withEditor,
} from "#web/tests/editing.js";
import { button, folder, withPage } from "#web/tests/support.js";

const DAMAGE = "attacks jab on_hit 0 damage";
const BUFF = "[buffs.burn] # Hot.\nduration = 60\n";

/** Whole at once, as text editors do. @param {string} text */
function editOutside(text) {
  writeFileSync(`${FILE}.new`, text);
  renameSync(`${FILE}.new`, FILE);
}

test("an outside edit shows, merges, and where it clashes the user chooses", () =>
  withEditor(async (page) => {
    editOutside(FIGHT.replace("= 8", "= 50"));
    await logs(page, "takes 50 physical damage");
    await enter(page, DAMAGE, "12");
    editOutside(FIGHT.replace("= 8", "= 50") + BUFF);
    await button(page, "burn").waitFor();
    assert.equal(await save(page), FIGHT.replace("= 8", "= 12") + BUFF);

    await enter(page, DAMAGE, "13");
    await enter(page, "attacks jab boxes 0 circle", "3");
    const theirs = FIGHT.replace("= 8", "= 70").replace("circle = 2", "circle = 4");
    editOutside(theirs);
    const clash = page.locator(".clash", { hasText: "on_hit.0.damage" });
    assert.match(await clash.innerText(), /Keep mine\s*13[\s\S]*Take the file's\s*70/);
    await button(page, "Save").click();
    await page.getByText("choose which to keep").waitFor();
    assert.equal(readFileSync(FILE, "utf8"), theirs);
    await edited(page, () => clash.getByRole("button", { name: "Keep mine" }).click());
    await edited(page, () => button(page, "Take the file's").click());
    assert.equal(await save(page), theirs.replace("= 70", "= 13"));
  }));

test("two tabs keep each other's edits", () =>
  withEditor((first) =>
    withPage(first.url(), async (second) => {
      await shows(second, DAMAGE, "8");
      // The second tab falls behind.
      const isLook = (/** @type {any} */ route) => route.request().postDataJSON().call === "state";
      await second.route("**/api?*", (it) =>
        isLook(it) ? it.fulfill({ body: "null" }) : it.continue(),
      );
      await enter(first, DAMAGE, "12");
      await edited(first, () =>
        first.getByRole("button", { name: "frames 4 to 6" }).press("ArrowRight"),
      );
      await second.getByRole("button", { name: "frames 4 to 6" }).press("Shift+ArrowRight");
      await second.getByRole("button", { name: "frames 5 to 8" }).waitFor();
      await second.unrouteAll();
      await enter(second, "attacks jab boxes 0 circle", "3");
      await shows(first, "attacks jab boxes 0 circle", "3");

      await button(first, "Undo").click();
      await first.getByText("has since been changed to [5, 8]").waitFor();
      await button(first, "Undo").click();
      await shows(first, DAMAGE, "8");
      await button(first, "Discard").click();
      await shows(second, "attacks jab boxes 0 circle", "2");
      await button(second, "Bring them back").click();
      const expected = FIGHT.replace("[4, 6]", "[5, 8]").replace("circle = 2", "circle = 3");
      assert.equal(await save(second), expected);
    }),
  ));

test("edits outlast a failed write, and the command", async () => {
  const [root, lib] = [join(folder, "root.toml"), join(folder, "lib")];
  mkdirSync(lib);
  writeFileSync(
    join(lib, "moves.toml"),
    FIGHT.slice(0, 11) + FIGHT.slice(FIGHT.indexOf("[attacks")),
  );
  writeFileSync(root, 'format = 1\ninclude = ["lib/moves.toml"]\n');
  await serving(root, (url) =>
    withPage(url, async (page) => {
      await enter(page, DAMAGE, "12");
      renameSync(lib, `${lib}.away`);
      await button(page, "Save").click();
      await page.getByText(/nothing was saved: cannot write .*moves\.toml/).waitFor();
      await page.getByText("Not saved").waitFor();
      renameSync(`${lib}.away`, lib);
    }),
  );
  await serving(root, (url) =>
    withPage(url, async (page) => {
      await shows(page, DAMAGE, "12");
      assert.match(await save(page, join(lib, "moves.toml")), /damage = 12/);
    }),
  );
  assert.ok(!existsSync(join(folder, ".root.toml.draft")));
});

test("a double click removes one entry, and no number removes a key", () =>
  withEditor(
    async (page) => {
      await field(page, "Remove attacks jab on_hit 0").hover();
      for (const clickCount of [1, 2]) {
        await page.mouse.down({ clickCount });
        await page.mouse.up({ clickCount });
        await shows(page, DAMAGE, "2");
      }
      await field(page, "Remove attacks jab on_hit 0").dblclick();
      await shows(page, DAMAGE, "3");
      for (const text of ["1e400", "-1e400", "null"]) {
        await enter(page, "attacks jab boxes 0 circle", text);
        await shows(page, "attacks jab boxes 0 circle", text);
        assert.equal(
          await field(page, "attacks jab boxes 0 circle").getAttribute("aria-invalid"),
          "true",
        );
      }
      await enter(page, "attacks jab boxes 0 circle", "2");
      assert.match(await save(page), /on_hit = \[\{ damage = 3 \}, \{ damage = 4 \}\]/);
    },
    FIGHT.replace("{ damage = 8 }", [1, 2, 3, 4].map((n) => `{ damage = ${n} }`).join(", ")),
  ));
