// Times runs with and without `--report`: node overhead.js FRACAS [SCENARIO]...
// It fails where a report takes more than 5 times its run plus 2 seconds. The default is every built-in.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [fracas, ...given] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "fracas-overhead-"));
const page = join(folder, "report.html");

/** @param {string[]} args */
function seconds(args) {
  const start = performance.now();
  execFileSync(fracas, ["run", ...args], { stdio: "pipe" });
  return (performance.now() - start) / 1000;
}

/** @returns {string[]} */
function builtIns() {
  const scenarios = JSON.parse(execFileSync(fracas, ["list", "--json"], { encoding: "utf8" }));
  return scenarios.map((/** @type {{ name: string }} */ it) => it.name);
}

try {
  for (const scenario of given.length > 0 ? given : builtIns()) {
    const [run, report] = [seconds([scenario]), seconds([scenario, "--report", page])];
    const [most, size] = [5 * run + 2, (statSync(page).size / 1e6).toFixed(1)];
    const times = `run ${run.toFixed(2)} s, report ${report.toFixed(2)} s of at most ${most.toFixed(2)}`;
    console.log(`${scenario}: ${times}, ${size} MB${report > most ? ": too slow" : ""}`);
    if (report > most) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
