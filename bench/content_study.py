#!/usr/bin/env python3
"""Measures how often `fracas gate --content` is wrong, over the built-in crowds.

Each trial edits a copy of one crowd and gates it against the original, on seeds of its own. It triples
the count, the area or the rate of one skill, or moves one damage, health or armor by 10%. The verdicts
are the same on any machine; only the last line, a time, wants a quiet one.
"""

import argparse
import copy
import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Table = dict[str, Any]
# A scenario's files, by their paths from the folder of built-ins.
Files = dict[str, Table]

BUILT_IN = Path(__file__).resolve().parent.parent / "scenarios/builtin"
NO_CROWDS = {"duel", "gauntlet", "yardstick"}
LEAST_SHARE = 0.01
SMALL_SHARE = 0.05
TICKS = 600


@dataclass
class Trial:
    row: str
    subject: str
    files: Files
    # The attack that the gate has to name; none where it has to pass.
    culprit: str | None = None


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {inline(it)}" for key, it in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value)


def read(path: Path) -> Files:
    document = tomllib.loads(path.read_text())
    files = {str(path.relative_to(BUILT_IN)): document}
    for other in document.get("include", []):
        files |= read(path.parent / other)
    return files


def tables(value: Any) -> Iterator[Table]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from tables(item)


def section(files: Files, name: str) -> Table:
    return {key: value for file in files.values() for key, value in file.get(name, {}).items()}


def times(value: float | str, factor: float) -> float | str:
    return f"({value}) * {factor}" if isinstance(value, str) else value * factor


def triple_count(files: Files, attack: str) -> None:
    for table in tables(files):
        if table.get("launch") == attack:
            table["count"] = times(table.get("count", 1), 3)


def triple_area(files: Files, attack: str) -> None:
    for box in section(files, "attacks")[attack]["boxes"]:
        for shape in box.keys() & {"circle", "sector"}:
            box[shape] *= math.sqrt(3)
        if "rect" in box:
            box["rect"] = [side * math.sqrt(3) for side in box["rect"]]


def triple_rate(files: Files, attack: str) -> None:
    for action in section(files, "actions").values():
        if any(attack in (table.get("attack"), table.get("launch")) for table in tables(action)):
            action["rate"] = times(action.get("rate", 1), 3)
            if cooldown := action.get("cooldown"):
                action["cooldown"] = cooldown // 3 if isinstance(cooldown, int) else f"({cooldown}) / 3"


def rebalances(files: Files) -> Iterator[tuple[str, str, Files]]:
    """Every damage, health and armor that the files state, up and down."""
    for name in ["attacks", "buffs", "units"]:
        for definition, table in section(files, name).items():
            for nth, holder in enumerate(tables(table)):
                for key in sorted(holder.keys() & {"damage", "max_health", "armor"}):
                    for factor in [1.1, 0.9]:
                        edited = copy.deepcopy(files)
                        copied = list(tables(section(edited, name)[definition]))[nth]
                        copied[key] = times(copied[key], factor)
                        yield key.removeprefix("max_"), f"{definition} x{factor}", edited


def fracas(*words: str | Path) -> Any:
    ran = subprocess.run([args.binary, *words, "--json"], capture_output=True, text=True, check=False)
    if ran.returncode not in (0, 1):
        sys.exit(f"{words} exited with {ran.returncode}:\n{ran.stderr}")
    return json.loads(ran.stdout)


def size(crowd: str) -> list[str]:
    [units] = [row["units"] for row in fracas("list") if row["name"] == crowd]
    return ["--scale", str(min(1, args.units / units)), "--ticks", str(TICKS)]


def trials(crowd: str) -> Iterator[Trial]:
    files = read(BUILT_IN / f"{crowd}.toml")
    content = fracas("profile", crowd, *size(crowd))["content"]
    shares = {row["name"]: row["share"] for row in content if row["kind"] == "attack"}
    edits: dict[str, Callable[[Files, str], None]]
    edits = {"count": triple_count, "area": triple_area, "rate": triple_rate}
    for attack, share in shares.items():
        weight = "5% of the work or more" if share >= SMALL_SHARE else "1% to 5% of the work"
        for what, edit in edits.items():
            edit(edited := copy.deepcopy(files), attack)
            if share >= LEAST_SHARE and edited != files:
                yield Trial(f"Three times the {what}; {weight}", f"{attack} ({share:.0%})", edited, attack)
    for what, subject, edited in rebalances(files):
        yield Trial(f"10% more or less {what}", subject, edited)
    yield Trial("Unchanged, in another layout", "", files)


def gate(crowd: str, files: Files, first_seed: int, *flags: str) -> Table:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(BUILT_IN, folder, dirs_exist_ok=True)
        for name, document in files.items():
            Path(folder, name).write_text("".join(f"{key} = {inline(it)}\n" for key, it in document.items()))
        base, head = (Path(side, f"{crowd}.toml") for side in (BUILT_IN, Path(folder)))
        seeds = f"{first_seed}-{first_seed + 4}"
        found: Table = fracas("gate", "--content", "--seeds", seeds, *flags, "--base-scenario", base, head)
    scenario: Table = found["scenarios"][0]
    return scenario


def is_right(trial: Trial, found: Table) -> bool:
    if trial.culprit is None:
        return bool(found["verdict"] == "pass")
    failures = [finding for finding in found["findings"] if finding["verdict"] != "pass"]
    return any(it["definition"] == {"kind": "attack", "name": trial.culprit} for it in failures)


def effort_ratios(trial: Trial, found: Table) -> list[float]:
    """The tripled skill's own effort, head over base; empty for any other edit."""
    rows = found["content"]["definitions"] if found["content"] else []
    own = [it["mean_tick"] for it in rows if (it["kind"], it["name"]) == ("attack", trial.culprit)]
    return [it["head"] / it["base"] for it in own]


def is_idle(trial: Trial, found: Table) -> bool:
    """A wider shot that stops at its first target, say, is no more work."""
    return any(ratio < 1.1 for ratio in effort_ratios(trial, found))


def describe(trial: Trial, found: Table) -> str:
    effort = [f"its effort x{ratio:.2f}" for ratio in effort_ratios(trial, found)]
    return "; ".join([found["verdict"], *effort, *(it["message"] for it in found["findings"][:1])])


def main() -> None:
    gates, right = Counter[str](), Counter[str]()
    crowds = args.crowds or sorted({path.stem for path in BUILT_IN.glob("*.toml")} - NO_CROWDS)
    for crowd in crowds:
        for number, trial in enumerate(trials(crowd)):
            if args.only not in trial.row:
                continue
            found = gate(crowd, trial.files, args.first_seed + 5 * number, *size(crowd))
            if trial.subject and found["outcome"]["first_differing_tick"] is None:
                continue  # The edit is to something that this crowd does not use.
            row = trial.row + (", where that adds under 10% to its effort" if is_idle(trial, found) else "")
            gates[row] += 1
            right[row] += is_right(trial, found)
            mark = "right" if is_right(trial, found) else "WRONG"
            print(mark, crowd, trial.row, trial.subject, describe(trial, found), sep=" | ", file=sys.stderr)
    print("| Edit | Gates | Right |\n|---|---|---|")
    for row in sorted(gates):
        print(f"| {row} | {gates[row]} | {right[row]} |")
    triple_count(files := read(BUILT_IN / "armies.toml"), "arrow")
    start = time.monotonic()
    gate("armies", files, 1)
    print(f"\nThe gate of armies, 10,000 units, took {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", nargs="?", default="target/release/fracas")
    parser.add_argument("--crowds", nargs="+", metavar="NAME")
    parser.add_argument("--only", default="", metavar="TEXT", help="the edits whose row has this text")
    parser.add_argument("--units", type=int, default=2000, help="scale a larger crowd down to this [2000]")
    parser.add_argument("--first-seed", type=int, default=1)
    args = parser.parse_args()
    main()
