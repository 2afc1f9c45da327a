#!/usr/bin/env python3
"""Times nlds-video scan on one core and on two, and fails unless both print the same."""
import argparse
import os
import subprocess
import sys
import time
from typing import NamedTuple

RUNS = 3


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    output: tuple[bytes, bytes]


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run_on(cores: list[int], command: list[str]) -> Run:
    start, spent = time.perf_counter(), children_seconds()
    result = subprocess.run(["taskset", "--cpu-list", ",".join(map(str, cores)), *command],
                            capture_output=True)
    if result.returncode != 0:
        sys.exit(result.stderr.decode(errors="replace"))
    return Run(time.perf_counter() - start, children_seconds() - spent,
               (result.stdout, result.stderr))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of nlds-video")
    parser.add_argument("model")
    parser.add_argument("videos", nargs="+", help="long enough that starting counts for little")
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("this needs two cores")

    print(f"| video, best of {RUNS} | one core | two cores | their processor time | gain |")
    print("|---|--:|--:|--:|--:|")
    for video in arguments.videos:
        command = [arguments.program, "scan", "--json", arguments.model, video]
        runs = [run_on(cores[:count], command) for _ in range(RUNS) for count in (1, 2)]
        if len({run.output for run in runs}) > 1:
            sys.exit(f"{video}: the output differs from run to run")
        one, two = min(runs[0::2]), min(runs[1::2])
        print(f"| {os.path.basename(video)} | {one.seconds:.2f} s | {two.seconds:.2f} s | "
              f"{two.processor_seconds:.2f} s | {one.seconds / two.seconds:.2f}x |")


if __name__ == "__main__":
    main()
