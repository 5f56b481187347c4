import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((place) => join(place, name)),
  );
  const found = process.env.CHROMIUM ?? paths.find(existsSync);
  assert.ok(found, "no chromium on PATH; install it or set CHROMIUM");
  return found;
}

export function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: findChromium(), args });
}
