// Times the replay of a report as its slider moves, and as it plays: node scrub.js REPORT.html [FPS]
// With FPS, it fails where any view plays at fewer frames a second.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "#web/tests/chromium.js";

const STEPS = 100;
const PLAY_MS = 1500;
const ZOOMS = [1, 2, 4, 8, 16];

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

/**
 * Runs in the page. Fits the middle frame, zooms in on its thickest crowd, and counts the ticks drawn.
 * @param {{ zoom: number, isometric: boolean, ms: number }} view
 */
async function play({ zoom, isometric, ms }) {
  const { Camera } = await import("#web/shared/camera.js");
  const { boundsOf } = await import("#web/report/field.js");
  const { unpackFrame } = await import("#web/report/frames.js");
  const find = (/** @type {string} */ what) => /** @type {any} */ (document.querySelector(what));
  const [slider, field, button] = ["[aria-label=Tick]", "canvas[data-tick]", ".play"].map(find);
  const pause = (/** @type {number} */ ms) => new Promise((done) => setTimeout(done, ms));
  Object(window).kept ??= (await import("#web/shared/dom.js")).pageData().frames;
  const middle = Number(slider.max) >> 1;
  const frame = await unpackFrame(Object(window).kept[middle]);
  slider.valueAsNumber = middle;
  slider.dispatchEvent(new Event("input"));
  while (field.dataset.tick !== String(frame.tick)) await pause(20);
  [...document.querySelectorAll("button")].find((it) => it.textContent === "Fit")?.click();
  await pause(100);

  const { left, top, width, height } = field.getBoundingClientRect();
  const camera = Object.assign(new Camera(), { isometric, width, height });
  camera.fit(boundsOf(frame));
  const squares = new Map();
  let thickest = { count: 0, pixel: [width / 2, height / 2] };
  for (const [row, x] of frame.bodies.x.entries()) {
    const pixel = camera.toScreen([x, frame.bodies.y[row]]);
    const square = String(pixel.map((part) => part >> 5));
    const count = squares.set(square, (squares.get(square) ?? 0) + 1).get(square);
    if (count > thickest.count) thickest = { count, pixel };
  }
  const [clientX, clientY] = [left + thickest.pixel[0], top + thickest.pixel[1]];
  field.dispatchEvent(
    new WheelEvent("wheel", { clientX, clientY, deltaY: -300 * Math.log2(zoom) }),
  );

  /** @type {Map<string, number>} When each tick was first drawn. */
  const drawn = new Map();
  const watcher = new MutationObserver(() => {
    if (!drawn.has(field.dataset.tick)) drawn.set(field.dataset.tick, performance.now());
  });
  watcher.observe(field, { attributeFilter: ["data-tick"] });
  const start = performance.now();
  button.click();
  while (button.textContent === "Pause" && performance.now() - start < ms) await pause(20);
  watcher.disconnect();
  if (button.textContent === "Pause") button.click();
  const times = [...drawn.values()];
  return times.length < 2 ? 0 : (1000 * (times.length - 1)) / (Math.max(...times) - times[0]);
}

const [report, least = 0] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 1000 } });
await page.goto(pathToFileURL(report).href);
await page.locator("canvas[data-tick]").waitFor();
const opened = await page.evaluate(() => performance.now());
const { frames, times } = await page.evaluate(scrub, STEPS);
const lines = [];
for (const isometric of [false, true]) {
  await page.getByLabel("Isometric").setChecked(isometric);
  const rates = [];
  for (const zoom of ZOOMS) rates.push(await page.evaluate(play, { zoom, isometric, ms: PLAY_MS }));
  const each = rates.map((rate, nth) => `${rate.toFixed(1)} at ${ZOOMS[nth]}×`).join(", ");
  lines.push(`frames a second, ${isometric ? "isometric" : "from above"}: ${each}`);
  if (Math.min(...rates) < Number(least)) process.exitCode = 1;
}
await browser.close();
const [median, p95] = [0.5, 0.95].map((share) => times[Math.ceil(share * STEPS) - 1].toFixed(0));
console.log(
  `${(statSync(report).size / 1e6).toFixed(1)} MB, ${frames} ticks kept, opens in ` +
    `${(opened / 1000).toFixed(1)} s; a step takes ${median} ms at the median, ${p95} ms at p95`,
);
console.log(lines.join("\n"));
