// Times the replay of a report as its slider moves: node scrub.js REPORT.html

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "#web/tests/chromium.js";

const STEPS = 100;

/**
 * Runs in the page. A step lasts from the slider's event to the end of the frame that shows its tick.
 * @param {number} steps
 */
async function scrub(steps) {
  const find = (/** @type {string} */ what) => /** @type {any} */ (document.querySelector(what));
  const [slider, field] = [find("[aria-label=Tick]"), find("canvas[data-tick]")];
  const frames = Number(slider.max) + 1;
  const times = [];
  for (let step = 0; step < steps; step++) {
    const drawn = new Promise((done) => {
      const watcher = new MutationObserver(() => done(watcher.disconnect()));
      watcher.observe(field, { attributeFilter: ["data-tick"] });
    });
    const start = performance.now();
    slider.valueAsNumber = (slider.valueAsNumber + Math.ceil(frames / steps)) % frames;
    slider.dispatchEvent(new Event("input"));
    await drawn;
    await new Promise((painted) => setTimeout(painted));
    times.push(performance.now() - start);
  }
  return { frames, times: times.sort((a, b) => a - b) };
}

const [report] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 1000 } });
await page.goto(pathToFileURL(report).href);
await page.locator("canvas[data-tick]").waitFor();
const opened = await page.evaluate(() => performance.now());
const { frames, times } = await page.evaluate(scrub, STEPS);
await browser.close();
const [median, p95] = [0.5, 0.95].map((share) => times[Math.ceil(share * STEPS) - 1].toFixed(0));
console.log(
  `${(statSync(report).size / 1e6).toFixed(1)} MB, ${frames} ticks kept, opens in ` +
    `${(opened / 1000).toFixed(1)} s; a step takes ${median} ms at the median, ${p95} ms at p95`,
);
