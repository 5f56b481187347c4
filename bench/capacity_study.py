#!/usr/bin/env python3
"""Whether `capacity` gives its quiet answer beside busy programs. Wants a quiet machine with Linux.

It holds itself to two cores. There it takes the quiet answer, and checks that new runs of that size
keep the budget and that those of twice the size do not. Then it starts three busy programs, and asks
again. 9 answers in 10 must be within 25% of the quiet one.

Usage: bench/capacity_study.py [BINARY] [--scenario NAME] [--budget-ms X] [--threads N] [--tries N]
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUSY_PROGRAMS = 3
TOLERANCE = 0.25
# How far over its budget a new run at capacity may be, since the machine's speed drifts.
NOISE = 0.25
# It ends with this script, however that ends.
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100_000))"


def fracas(command: str, *flags: str | float) -> Any:
    shared = [args.scenario, "--ticks", args.ticks, "--threads", args.threads, "--json"]
    line = [args.binary, command, *map(str, [*shared, *flags])]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def capacity() -> Any:
    return fracas("capacity", "--budget", f"{args.budget_ms}ms")


def p99_ms(scale: float) -> float:
    bench = fracas("bench", "--scale", scale, "--repeats", 3, "--warmup", 0)
    return float(bench["benchmarks"][0]["cost"]["tick_ns"]["p99"]) / 1e6


@contextlib.contextmanager
def busy_programs() -> Iterator[None]:
    programs = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(BUSY_PROGRAMS)]
    try:
        yield
    finally:
        for program in programs:
            program.kill()
            program.wait()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary", nargs="?", default=str(Path(__file__).parent / "../target/release/fracas"))
parser.add_argument("--scenario", default="horde")
parser.add_argument("--budget-ms", type=float, default=0.6)
parser.add_argument("--ticks", type=int, default=100)
parser.add_argument("--threads", type=int, default=2)
parser.add_argument("--tries", type=int, default=10)
args = parser.parse_args()
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

quiet = sorted((capacity() for _ in range(3)), key=lambda found: int(found["units"]))[1]
at, twice = p99_ms(quiet["scale"]), p99_ms(2 * quiet["scale"])
print(quiet["machine"]["cpu"])
print(f"quiet: {quiet['units']:,} units; p99 {at:.2f} ms there, {twice:.2f} ms at twice that", flush=True)
if quiet["estimated"]:
    sys.exit("the machine is not quiet")

close = 0
with busy_programs():
    for _ in range(args.tries):
        busy = capacity()
        change = busy["units"] / quiet["units"] - 1
        close += abs(change) <= TOLERANCE
        how = "estimated" if busy["estimated"] else f"noise {busy['noise']:.0%}"
        print(f"busy:  {busy['units']:,} units, {change:+.1%}, {how}", flush=True)
holds = 10 * close >= 9 * args.tries and at <= args.budget_ms * (1 + NOISE) and twice > args.budget_ms
print("ok  " if holds else "FAIL", f"{close} of {args.tries} are within {TOLERANCE:.0%}")
sys.exit(0 if holds else 1)
