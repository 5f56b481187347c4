#!/usr/bin/env python3
"""Measures what docs/profiling.md and docs/sweeps.md say about time. Wants a quiet machine.

Usage: bench/measure_profiling.py [BINARY]
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

BINARY = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parent / "../target/release/fracas")
BUDGET_MS = 4
# How far over its budget a run at capacity may be and still count as noise.
NOISE = 0.15


def fracas(command: str, *flags: str | float) -> Any:
    line = [BINARY, command, "yardstick", "--json", *map(str, flags)]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def verdict(holds: bool, text: str) -> bool:
    print("ok  " if holds else "FAIL", text, flush=True)
    return holds


def stages_add_up(threads: int) -> bool:
    profile = fracas("profile", "--threads", threads)
    share = sum(stage["ns"]["mean"] for stage in profile["stages"]) / profile["tick_ns"]["mean"]
    return verdict(abs(share - 1) < 0.03, f"--threads {threads}: stages are {share:.2%} of the tick")


def watching_is_cheap(threads: int) -> bool:
    overhead = fracas("profile", "--overhead", "--ticks", 240, "--threads", threads)
    shown = "{} {median:+.1%} ({low:+.1%} to {high:+.1%})"
    parts = [shown.format(copy, **overhead[copy]) for copy in ("profiling", "tracing", "nothing")]
    holds = all(overhead[copy]["median"] < 0.03 for copy in ("profiling", "tracing"))
    return verdict(holds, f"--threads {threads}: " + ", ".join(parts))


def capacity_is_right() -> bool:
    found = fracas("capacity", "--budget", f"{BUDGET_MS}ms")

    def p99_ms(scale: float) -> float:
        runs: list[int] = [fracas("run", "--scale", scale)["tick_ns"]["p99"] for _ in range(5)]
        return statistics.median(runs) / 1e6

    at, twice = p99_ms(found["scale"]), p99_ms(2 * found["scale"])
    print("    ", found["machine"]["cpu"])
    return verdict(
        at <= BUDGET_MS * (1 + NOISE) and twice > BUDGET_MS,
        f"{BUDGET_MS} ms holds {found['units']:,} units ({found['interval']['low']:,} to "
        f"{found['interval']['high']:,}): p99 {at:.2f} ms there, {twice:.2f} ms at twice that",
    )


results = [check(threads) for check in (stages_add_up, watching_is_cheap) for threads in (1, 2)]
sys.exit(0 if all([*results, capacity_is_right()]) else 1)
