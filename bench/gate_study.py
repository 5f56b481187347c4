#!/usr/bin/env python3
"""Measures how often `fracas gate` is wrong.

    bench/gate_study.py build FOLDER      # a plain build, and a scratch one that can be slowed
    bench/gate_study.py measure FOLDER    # the gates; wants a quiet machine

The scratch build is made from a patched copy of the tree in FOLDER. The tree itself is not touched.
"""

import argparse
import contextlib
import json
import multiprocessing
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# One scenario of a gate's JSON.
Gate = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
STAGES = ["decide", "act", "move", "index", "query", "sort", "resolve", "commit"]

PLANTED = """
#[allow(dead_code)]
mod planted {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    fn setting(name: &str) -> u64 {
        std::env::var(name).map_or(0, |value| value.parse().unwrap())
    }

    static WORK: LazyLock<[u64; 3]> =
        LazyLock::new(|| ["PLANT_STAGE", "PLANT_ROUNDS", "PLANT_EVERY"].map(setting));
    static SERIAL: LazyLock<bool> = LazyLock::new(|| setting("PLANT_SERIAL") == 1);
    static TICKS: AtomicU64 = AtomicU64::new(1);

    /// A fixed amount of arithmetic. It reads no clock.
    pub fn work(stage: u64) {
        let [planted_stage, rounds, every] = *WORK;
        if stage == planted_stage && TICKS.fetch_add(1, Relaxed) % every.max(1) == 0 {
            let mix = |x: u64, round: u64| (x ^ (x >> 29) ^ round).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            std::hint::black_box((0..rounds).fold(1, mix));
        }
    }

    pub fn threads(asked: usize) -> usize {
        if *SERIAL { 1 } else { asked }
    }
}
"""

# A file, a pattern that it holds once, and its replacement.
PATCHES = [
    ("sim/src/lib.rs", r"\Z", PLANTED),
    ("sim/src/tick/mod.rs", r"watcher\.before\(stage\);", r"\g<0> crate::planted::work(stage as u64);"),
    ("sim/src/api/simulation.rs", r"Workers::new\((\w+),", r"Workers::new(crate::planted::threads(\1),"),
]


def build(args: argparse.Namespace) -> None:
    tree = args.folder / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tree / name)
    if args.plain:
        shutil.copy(args.plain, args.folder / "plain")
    else:
        compile_to(args.folder, "plain")
    for name, pattern, replacement in PATCHES:
        text, found = re.subn(pattern, replacement, (tree / name).read_text())
        if found != 1:
            sys.exit(f"{name} holds `{pattern}` {found} times, not once: adjust PATCHES")
        (tree / name).write_text(text)
    compile_to(args.folder, "scratch")


def compile_to(folder: Path, name: str) -> None:
    target = folder / "target"
    cargo: list[str | Path] = [
        "cargo",
        "build",
        "--quiet",
        "--release",
        "--bin",
        "fracas",
        "--target-dir",
        target,
    ]
    subprocess.run(cargo, cwd=folder / "tree", check=True)
    shutil.copy(target / "release/fracas", folder / name)


def churn(seed: int) -> None:
    """Bursts of copying that fill the caches, with short pauses between them."""
    chance, memory = random.Random(seed), bytearray(16 << 20)
    while True:
        until = time.monotonic() + chance.uniform(0.01, 0.4)
        while time.monotonic() < until:
            bytes(memory)
        time.sleep(chance.uniform(0, 0.1))


@contextlib.contextmanager
def background_load() -> Iterator[None]:
    seeds = range(multiprocessing.cpu_count())
    workers = [multiprocessing.Process(target=churn, args=[seed], daemon=True) for seed in seeds]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


class Study:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.plain: Path = args.folder / "plain"
        self.one_thread = ["--scale", args.scale, "--threads", "1"]
        self.log = (args.folder / "gates.jsonl").open("a")

    def planted(self, **settings: int) -> Path:
        """A wrapper that starts the scratch build with these settings."""
        words = " ".join(f"PLANT_{name.upper()}={value}" for name, value in settings.items())
        wrapper, scratch = self.plain.with_name("planted"), self.plain.with_name("scratch")
        wrapper.write_text(f'#!/bin/sh\n{words} exec {shlex.quote(str(scratch))} "$@"\n')
        wrapper.chmod(0o755)
        return wrapper

    def gate(self, trial: str, base: Path, head: Path, flags: list[str]) -> Gate:
        command = [self.plain, "gate", "--base", base, "--head", head, "--json", "yardstick", *flags]
        start = time.monotonic()
        ran = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=False)
        if ran.returncode not in (0, 1, 3):
            sys.exit(f"{trial}: the gate exited with {ran.returncode}")
        found: Gate = json.loads(ran.stdout)["scenarios"][0]
        found.update(trial=trial, seconds=time.monotonic() - start)
        print(json.dumps(found), file=self.log, flush=True)
        return found

    def rounds_per_percent(self) -> float:
        """Measures what share of a tick the planted work takes, at about a tenth."""
        rounds = 50_000
        for _ in range(3):
            head = self.planted(rounds=rounds)
            found = self.gate("calibration", self.args.folder / "scratch", head, self.one_thread)
            per_percent: float = rounds / max(found["timing"]["median"]["change_percent"], 1)
            rounds = round(10 * per_percent)
        return per_percent

    def against_itself(self, trial: str, gates: int) -> None:
        found = [self.gate(trial, self.plain, self.plain, self.one_thread) for _ in range(gates)]
        report(trial, found, "median", None)

    def extra_work(self, trial: str, gates: int, measure: str, *flags: str, **settings: int) -> None:
        """Each gate has the work in the next stage."""
        stages = [index % len(STAGES) for index in range(gates)]
        heads = (self.planted(stage=stage, **settings) for stage in stages)
        found = [self.gate(trial, self.plain, head, [*self.one_thread, *flags]) for head in heads]
        report(trial, found, measure, [STAGES[stage] for stage in stages])

    def lost_parallelism(self, gates: int) -> None:
        trial, head = "lost parallelism", self.planted(serial=1)
        flags = ["--scale", self.args.parallel_scale, "--ticks", "40"]
        report(trial, [self.gate(trial, self.plain, head, flags) for _ in range(gates)], "median", None)


def report(trial: str, gates: list[Gate], measure: str, stages: list[str] | None) -> None:
    def named(gate: Gate, stage: str) -> bool:
        found = gate["timing"][measure]
        return bool(found["verdict"] == "slower" and found["stages"][0]["stage"] == stage)

    verdicts = [gate["verdict"] for gate in gates]
    passed, undecided = verdicts.count("pass"), verdicts.count("undecided")
    right = sum(map(named, gates, stages)) if stages else ""
    change = statistics.median(gate["timing"][measure]["change_percent"] for gate in gates)
    pairs = statistics.median(gate["timing"]["pairs"] for gate in gates)
    seconds = statistics.median(gate["seconds"] for gate in gates)
    cells = [trial, len(gates), len(gates) - passed - undecided, right, undecided, passed]
    cells += [f"{measure} {change:+.1f}%", f"{pairs:.0f}", f"{seconds:.1f}"]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def measure(args: argparse.Namespace) -> None:
    study = Study(args)
    wanted = set(args.only or TRIALS)
    loaded = max(args.self_gates // 3, 1)
    print("| Head | Gates | Failed | Right stage | Undecided | Passed | Measured | Pairs | Seconds |")
    print("|---" * 9 + "|", flush=True)
    if wanted & {"work", "spike"}:
        percent = study.rounds_per_percent()
    if "work" in wanted:
        for share in (5, 3):
            rounds = round(share * percent)
            study.extra_work(f"+{share}% in one stage", args.work_gates, "median", rounds=rounds)
        trial, rounds = "+1% in one stage, at `--threshold 1`", round(percent)
        study.extra_work(trial, args.work_gates, "median", "--threshold=1", rounds=rounds)
    if "spike" in wanted:
        trial, rounds = "+100% on every 50th tick", round(100 * percent)
        study.extra_work(trial, args.other_gates, "tail", rounds=rounds, every=50)
    if "parallel" in wanted:
        study.lost_parallelism(args.other_gates)
    if "quiet" in wanted:
        study.against_itself("the same build", max(args.self_gates - loaded, 1))
    if "loaded" in wanted:
        with background_load():
            study.against_itself("the same build, under load", loaded)
    if "default" in wanted:
        start = time.monotonic()
        ran = subprocess.run([study.plain, "gate", "--base", study.plain], stdout=sys.stderr, check=False)
        print(f"\nThe default gate took {time.monotonic() - start:.0f} s; exit code {ran.returncode}.")


TRIALS = ["work", "spike", "parallel", "quiet", "loaded", "default"]


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    steps = parser.add_subparsers(required=True)
    building, measuring = steps.add_parser("build"), steps.add_parser("measure")
    for step, run in [(building, build), (measuring, measure)]:
        step.add_argument("folder", type=lambda text: Path(text).resolve(), help="outside the tree")
        step.set_defaults(run=run)
    building.add_argument("--plain", type=Path, help="a release build of this tree, to save a build")
    measuring.add_argument("--only", nargs="+", choices=TRIALS)
    measuring.add_argument("--self-gates", type=count, default=600, help="a third are under load")
    measuring.add_argument("--work-gates", type=count, default=20, help="for each of +5%%, +3%% and +1%%")
    measuring.add_argument("--other-gates", type=count, default=5, help="for the spike, and parallelism")
    measuring.add_argument("--scale", default="0.1")
    measuring.add_argument("--parallel-scale", default="0.5")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
