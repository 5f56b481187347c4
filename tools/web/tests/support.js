// What the browser tests share: the command, a scratch folder, and pages that are watched.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium } from "#web/tests/chromium.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const FRACAS = resolve(
  process.env.FRACAS ?? fileURLToPath(new URL("../../../target/debug/fracas", import.meta.url)),
);

/** Removed when the test file ends. */
export const folder = mkdtempSync(join(tmpdir(), "fracas-web-"));

/** @type {Promise<Browser> | undefined} */
let browser;

after(async () => {
  await (await browser)?.close();
  rmSync(folder, { recursive: true, force: true });
});

/**
 * Runs the command in `folder`, and returns its standard output.
 * @param {string[]} args @param {number[]} [exits] The exit codes that pass.
 */
export function fracas(args, exits = [0]) {
  const result = spawnSync(FRACAS, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(result.error);
  assert.ok(exits.includes(result.status ?? -1), `exit ${result.status}: ${result.stderr}`);
  return result.stdout;
}

let reports = 0;

/** Runs a command with `--report`. @param {string[]} args @param {number[]} [exits] */
export function report(args, exits) {
  const path = join(folder, `${reports++}.html`);
  const stdout = fracas([...args, "--json", "--report", path], exits);
  return {
    url: pathToFileURL(path).href,
    json: JSON.parse(stdout || "null"),
    bytes: statSync(path).size,
  };
}

/** @param {Page} page @param {number} tick */
export const drawn = (page, tick) => page.locator(`canvas[data-tick="${tick}"]`).waitFor();

/** @param {Page} page @param {string} name */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Opens a page and hands it to `use`. Fails on any console error or warning, any uncaught
 * exception, and any request beyond the file itself or, for a served page, its own origin.
 * @param {string} url @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
export async function withPage(url, use, options = {}) {
  browser ??= launchChromium();
  const page = await (await browser).newPage({
    viewport: { width: 1360, height: 1000 },
    ...options,
  });
  /** @type {string[]} */
  const faults = [];
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) faults.push(message.text());
  });
  page.on("request", (request) => {
    const asked = request.url();
    if (!asked.startsWith(own) && !asked.startsWith("data:")) faults.push(`requested ${asked}`);
  });
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await page.context().close();
    assert.deepEqual(faults, []);
  }
}
