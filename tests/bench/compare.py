"""Times each row of peers/ and prints the table. compare.sh sets up what this needs."""
import argparse
import copy
import fnmatch
import importlib
import math
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
from harness import ROWS, Bench, Contest, Row

HEADER = """\
| job | fastest peer | peer | AVX-512 | ratio | AVX2 | ratio | floor | difference |
|---|---|--:|--:|--:|--:|--:|--:|--:|"""


def relative_difference(ours: Any, theirs: Any) -> float:
    ours, theirs = np.ravel(ours).astype(float), np.ravel(theirs).astype(float)
    if ours.shape != theirs.shape:
        return math.inf
    return float(np.abs(ours - theirs).max() / np.abs(theirs).max())


def best_times(runs: dict[str, Callable[[], Any]], seconds: float) -> dict[str, float]:
    """The least processor time of each. They take turns, so that a busy moment falls on all."""
    best = dict.fromkeys(runs, math.inf)
    rounds, deadline = 0, time.process_time() + seconds
    while rounds < 3 or time.process_time() < deadline:
        rounds += 1
        for name, run in runs.items():
            end_of_turn = time.process_time() + 0.05
            while (start := time.process_time()) < end_of_turn:
                run()
                best[name] = min(best[name], time.process_time() - start)
    return best


def show_time(seconds: float, contest: Contest) -> str:
    count, item = contest.per
    seconds /= count
    unit, size = next((unit, size) for unit, size in
                      [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)]
                      if seconds >= size or unit == "ns")
    return f"{float(f'{seconds / size:.3g}'):g} {unit}" + (f"/{item}" if item else "")


def our_runs(lib: Any, contest: Contest) -> dict[str, Callable[[], Any]]:
    """libnlds at each level of the table that this processor has; failing both, at its best."""
    runs: dict[str, Callable[[], Any]] = {}
    best = lib.context_get_simd(None)
    for name, level in [("AVX-512", lib.SIMD_AVX512), ("AVX2", lib.SIMD_AVX2),
                        ("portable", lib.SIMD_PORTABLE)]:
        if level == best or lib.SIMD_AVX2 <= level < best:
            context = lib.context_create()
            lib.context_set_threads(context, 1)
            lib.context_set_simd(context, level)
            runs[name] = partial(contest.ours, context)
    return runs


def compare_answers(contest: Contest, ours: dict[str, Callable[[], Any]]) -> tuple[bool, str]:
    """Whether every level agrees with every peer, and the table's cell for it."""
    if not contest.same_job:
        return True, "-"
    answers = {name: copy.deepcopy(run()) for name, run in {**ours, **contest.peers}.items()}
    compare = contest.difference or relative_difference
    difference = np.max([compare(answers[level], answers[peer])
                         for level in ours for peer in contest.peers])
    agrees = bool(difference <= contest.tolerance)
    return agrees, f"{difference:.0e}" + ("" if agrees else " DISAGREES")


def measure(row: Row, bench: Bench, seconds: float) -> bool:
    """Prints one line. True if the answers agree and every level reaches the floor."""
    contest = row.prepare(bench)
    ours = our_runs(bench.lib, contest)
    agrees, difference = compare_answers(contest, ours)
    times = best_times({**ours, **contest.peers}, seconds)
    peer = min(contest.peers, key=times.__getitem__)
    cells = [row.job, peer, show_time(times[peer], contest)]
    for level in ["AVX-512", "portable" if "portable" in ours else "AVX2"]:
        note = " (portable)" if level == "portable" else ""
        cells += ([show_time(times[level], contest) + note, f"{times[peer] / times[level]:.1f}x"]
                  if level in ours else ["-", "-"])
    reaches = all(times[peer] / times[level] >= row.floor for level in ours)
    cells += [f"{row.floor:g}x" + ("" if reaches else " MISSED"), difference]
    print("| " + " | ".join(cells) + " |", flush=True)
    return agrees and reaches


def measure_apart(row: Row, options: argparse.Namespace) -> bool:
    """Runs a row in a process of its own, under the Python that has its peer."""
    environment = dict(os.environ, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1",
                       OPENCV_FOR_THREADS_NUM="1", NUMBA_NUM_THREADS="1")
    if row.environment != "system":
        # Settings meant for the system's older OpenBLAS would hold the peer's back.
        environment.pop("OPENBLAS_CORETYPE", None)
        environment.pop("OPENBLAS_L2_SIZE", None)
    pythons = {"system": sys.executable, "peers": options.peer_python, "aeon": options.aeon_python}
    command = [pythons[row.environment], __file__, "--here", "--clips", options.clips,
               "--seconds", str(options.seconds), row.name]
    return subprocess.run(command, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", required=True, help="the folder that clips.py wrote")
    parser.add_argument("--peer-python", help="the Python of the conda-forge environment")
    parser.add_argument("--aeon-python", help="that of the one with aeon")
    parser.add_argument("--seconds", type=float, default=2, help="the least time a row is given")
    parser.add_argument("--here", action="store_true", help="measure in this process")
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of rows; * is a wildcard")
    options = parser.parse_args()
    for path in sorted((Path(__file__).parent / "peers").glob("*.py")):
        importlib.import_module("peers." + path.stem)
    rows: list[Row] = []
    for pattern in options.patterns:
        matches = [row for row in ROWS if fnmatch.fnmatch(row.name, pattern)]
        if not matches:
            parser.error(f"no row is named {pattern}; there are " + ", ".join(r.name for r in ROWS))
        rows += [row for row in matches if row not in rows]
    if options.here:
        return not all([measure(row, Bench(Path(options.clips)), options.seconds) for row in rows])
    print(HEADER, flush=True)
    return not all([measure_apart(row, options) for row in rows])


if __name__ == "__main__":
    sys.exit(main())
