// Takes the README's picture of a report: node picture.js REPORT.html PICTURE.png

import { pathToFileURL } from "node:url";
import { launchChromium } from "#web/tests/chromium.js";

const [report, picture] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1200, height: 860 }, colorScheme: "dark" });
await page.goto(pathToFileURL(report).href);
await page.locator("canvas[data-tick]").waitFor();
await page.getByLabel("Isometric").check();
await page.locator("aside ul button").first().click();
const costs = await page.getByLabel("Cost by content").boundingBox();
const clip = { x: 0, y: 0, width: 1200, height: (costs?.y ?? 0) + (costs?.height ?? 0) + 12 };
await page.screenshot({ path: picture, fullPage: true, clip });
await browser.close();
