#!/usr/bin/env python3
"""Measures what docs/profiling.md says about time. Wants a quiet machine.

Usage: bench/measure_profiling.py [BINARY] [--only CHECK] [--threads N]
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
FIGHT = str(BENCH / "scenarios/doubling.toml")
# A definition, and the overrides that double its load.
DOUBLINGS = {
    "attack nova": ["actions.cast.frames=5"],
    "buff rot": ["buffs.rot.period=1"],
    "brain watch": ["brains.watch.think=2"],
    "unit rock": ["spawn.0.count=16000", "spawn.0.area=[300,90]"],
}
SMALLEST_CROWD = 1000

Verdicts = Iterator[tuple[bool, str]]


def fracas(*words: str | float) -> Any:
    line = [args.binary, *map(str, words), "--json"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def sums() -> Verdicts:
    """On every crowd, the content adds up to within 10% of the mean tick, and the stages to within 3%."""
    for name in (it["name"] for it in fracas("list") if it["units"] >= SMALLEST_CROWD):
        profile = fracas("profile", name, "--threads", args.threads, "--replays", 2)
        clock, cost = profile["tick_ns"]["mean"], profile["cost"]["tick_ns"]["mean"]
        content = sum(row["estimated_ns"] for row in profile["content"])
        stages = sum(stage["ns"]["mean"] for stage in profile["stages"]) / clock
        holds = abs(content / cost - 1) < 0.1 and abs(content / clock - 1) < 0.1 and abs(stages - 1) < 0.03
        shares = f"{content / cost:.1%} of the mean cost and {content / clock:.1%} of the mean tick"
        yield holds, f"{name}: content is {shares}; stages are {stages:.1%}"


def doubling() -> Verdicts:
    """The row of a definition whose load is doubled grows by what the tick does, to within 30%."""
    for title, sets in DOUBLINGS.items():
        flags = [f"--set={it}" for it in sets]
        flags += ["--against", FIGHT, "--replays=9", f"--threads={args.threads}"]
        against = fracas("profile", FIGHT, *flags)["against"]
        row = next(it for it in against["changes"] if f"{it['kind']} {it['name']}" == title)
        estimated, measured = (new - old for old, new in (row["estimated_ns"], against["cost_ns"]))
        text = f"{title}: estimated {estimated / 1e3:+.0f} µs, measured {measured / 1e3:+.0f} µs"
        yield abs(estimated - measured) < 0.3 * measured, text


def overhead() -> Verdicts:
    """Profiling and tracing each cost under 3%."""
    for fight in (["yardstick", "--ticks", "60"], ["armies", "--ticks", "120"]):
        found = fracas("profile", *fight, "--overhead", "--threads", args.threads)
        shown = "{} {median:+.1%} ({low:+.1%} to {high:+.1%})"
        parts = [shown.format(copy, **found[copy]) for copy in ("profiling", "tracing", "nothing")]
        holds = all(found[copy]["median"] < 0.03 for copy in ("profiling", "tracing"))
        yield holds, f"{fight[0]}: " + ", ".join(parts)


CHECKS = {check.__name__: check for check in (sums, doubling, overhead)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binary", nargs="?", default=str(BENCH.parent / "target/release/fracas"))
parser.add_argument("--only", choices=CHECKS)
parser.add_argument("--threads", type=int, default=1)
args = parser.parse_args()

all_hold = True
for check in [args.only] if args.only else CHECKS:
    for holds, text in CHECKS[check]():
        print("ok  " if holds else "FAIL", text, flush=True)
        all_hold &= holds
sys.exit(0 if all_hold else 1)
