#!/usr/bin/env python3
"""Whether lockstep keeps its pace on loopback. Wants a quiet machine.

Two peers play 180 ticks of `duel`, which is 3 seconds. A session of one tick with the same flags gives
the time to connect and to part. The rest must be within 10% of 3 seconds.

Usage: bench/lockstep_pace.py [BINARY]
"""

import json
import socket
import subprocess
import sys
import time

SETTINGS = ["--window 0", "--window 1", "--window 8", "--window 0 --input-delay 6 --delay 50ms"]
TICKS = 180
SECONDS = 3.0
TOLERANCE = 0.1


def free_ports() -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
        one.bind(("127.0.0.1", 0))
        other.bind(("127.0.0.1", 0))
        return f"{one.getsockname()[1]},{other.getsockname()[1]}"


def session(binary: str, flags: str, ticks: int) -> tuple[float, int]:
    """The seconds until both peers have ended, and the most stalls of either."""
    line = [binary, *f"lockstep duel --json --ticks {ticks} --peers {free_ports()} {flags}".split()]
    start = time.monotonic()
    peers = [subprocess.Popen([*line, "--player", player], stdout=subprocess.PIPE) for player in "01"]
    reports = [json.loads(peer.communicate()[0]) for peer in peers]
    return time.monotonic() - start, max(report["stalls"] for report in reports)


def main() -> int:
    binary, missed = (sys.argv[1:] or ["target/release/fracas"])[0], False
    for flags in SETTINGS:
        (connecting, _), (whole, stalls) = session(binary, flags, 1), session(binary, flags, TICKS)
        is_met = whole - connecting <= SECONDS * (1 + TOLERANCE)
        missed |= not is_met
        verdict = "met" if is_met else "MISSED"
        print(f"{flags:42} {whole:.2f} s, {connecting:.2f} s to connect, {stalls} stalls  {verdict}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
