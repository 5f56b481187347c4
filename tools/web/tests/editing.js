// What the editor's tests share.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { FRACAS, folder, withPage } from "#web/tests/support.js";

/** @import { Page } from "playwright-core" */

export const NAME = "</script><b>x";
export const FILE = join(folder, "fight.toml");
export const FIGHT = `format = 1
ticks = 30
spawn = [
  { name = "a", unit = "${NAME}", faction = "red" },
  { name = "b", unit = "${NAME}", faction = "blue", at = [1.5, 0] },
]
script = [{ tick = 0, unit = "a", action = "${NAME}" }]
units."${NAME}" = { actions = ["${NAME}"] }

[actions."${NAME}"]
frames = 20 # A third of a second.
windows = [
  { frames = [4, 6], attack = "jab" }, # The blow.
]

[attacks.jab]
boxes = [{ circle = 2 }]
on_hit = [{ damage = 8 }]
`;

/** Runs an editor while `use` does. @param {string} file @param {(url: string) => Promise<void>} use */
export async function serving(file, use) {
  const editor = spawn(FRACAS, ["edit", file], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(editor, "exit");
  try {
    await use((await createInterface(editor.stdout)[Symbol.asyncIterator]().next()).value);
  } finally {
    editor.kill();
    await ended;
  }
}

/** Edits a fresh file. @param {(page: Page) => Promise<void>} use */
export function withEditor(use, text = FIGHT) {
  writeFileSync(FILE, text);
  rmSync(join(folder, ".fight.toml.draft"), { force: true });
  const opened = async (/** @type {Page} */ page) => {
    if (text === FIGHT) await logs(page, "tick 4 jab meets dummy 1: hit");
    await use(page);
  };
  return serving(FILE, (url) => withPage(url, opened));
}

/** @param {Page} page @param {string} text */
export function logs(page, text) {
  return page.getByRole("log").getByText(text).first().waitFor();
}

/** @param {Page} page @param {string} label */
export function field(page, label) {
  return page.getByLabel(label, { exact: true });
}

/** Until the page shows that text as the draft's. @param {Page} page @param {string} label @param {string} text */
export function shows(page, label, text) {
  return field(page, label)
    .and(page.locator(`[value=${JSON.stringify(text)}]`))
    .waitFor();
}

/** Does something, and waits until the page shows its edit. @param {Page} page @param {() => Promise<unknown>} act */
export async function edited(page, act) {
  const shown = await page.locator("main").getAttribute("data-revision");
  await act();
  await page.locator(`main:not([data-revision="${shown}"])`).waitFor();
}

/** @param {Page} page @param {string} label @param {string} text */
export function enter(page, label, text) {
  return edited(page, async () => {
    await field(page, label).fill(text);
    await page.keyboard.press("Enter");
  });
}

/** @param {Page} page */
export async function save(page, file = FILE) {
  await page.getByText("Not saved").waitFor();
  await page.keyboard.press("Control+s");
  await page.getByText("All saved").waitFor();
  return readFileSync(file, "utf8");
}
