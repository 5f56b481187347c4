// Opens a trace in speedscope, exports what speedscope made of it, and compares the two.
// check-trace.sh installs the packages. CHROMIUM names the browser, where it is not on PATH.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const describe = (thread, name, micros) => `${thread} ${name} ${Math.round(micros * 1000)} ns`;

async function throughSpeedscope(path) {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ offline: true });
    page.setDefaultTimeout(120_000);
    await page.goto(pathToFileURL("node_modules/speedscope/dist/release/index.html").href);
    await page.setInputFiles("input[type=file]", path);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Export").click(),
    ]);
    return readJson(await download.path());
  } finally {
    await browser.close();
  }
}

function* slicesOf({ profiles, shared }) {
  for (const profile of profiles) {
    const thread = profile.name.match(/tid (\d+)/)[1];
    const open = [];
    for (const { type, at, frame } of profile.events) {
      if (type === "O") open.push(at);
      // speedscope adds a slice's arguments to its name.
      else yield describe(thread, shared.frames[frame].name.split(" {")[0], at - open.pop());
    }
  }
}

const path = process.argv[2];
const written = readJson(path).traceEvents.filter((event) => event.ph === "X");
const threads = new Set(written.map((slice) => slice.tid)).size;
assert(threads > 1, "the trace has no worker's slices");
assert.deepEqual(
  [...slicesOf(await throughSpeedscope(path))].sort(),
  written.map(({ tid, name, dur }) => describe(tid, name, dur)).sort(),
);
const { version } = readJson("node_modules/speedscope/package.json");
console.log(`speedscope ${version} kept all ${written.length} slices on ${threads} threads`);
