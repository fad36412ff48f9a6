"""Measures `akin run` on programs without scopes.

Usage: python3 benchmarks/unmodified_study.py BUILD_FOLDER similarity counted|timed
       python3 benchmarks/unmodified_study.py BUILD_FOLDER cost ROUNDS PROGRAM [ARGUMENT...]
The calls of a kernel are ended by a count, as time steps are, or by the clock.
AKIN_SAMPLER and AKIN_SAMPLER_HZ apply as usual.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

SECONDS = "2"
# A shell around the program notes when it began and ended, so the tool's own end is told apart.
TIMED = 'date +%s.%N >"$0"; "$@" >/dev/null; date +%s.%N >>"$0"'


class Largest(NamedTuple):
    """A run's largest kernel, with its share of the time of all kernels."""

    name: str
    share: float
    limit: str


def profile(akin: Path, file: Path, *program: str | Path) -> Largest:
    shown = subprocess.run(
        [akin, "run", "--json", "-o", file, "--", *program], check=True, capture_output=True
    )
    kernels = json.loads(shown.stdout)["kernels"]
    largest = max(kernels, key=lambda kernel: float(kernel["seconds"]))
    share = largest["seconds"] / sum(kernel["seconds"] for kernel in kernels)
    return Largest(largest["name"], share, largest["limit"]["name"])


def score(akin: Path, file: Path, kernel: str, other_file: Path, other_kernel: str) -> float:
    explained = subprocess.check_output(
        [akin, "explain", "--json", file, kernel, other_kernel, "--against", other_file]
    )
    return float(json.loads(explained)["similarity"])


def study_similarity(build: Path, folder: Path, ending: str) -> None:
    """Compares each kernel's run with a scope to its run without, and to a second one with."""
    akin = build / "tools/akin/akin"
    scoped, plain = build / "benchmarks/one_kernel", build / "benchmarks/one_plain_kernel"
    first, second, third = (folder / f"{number}.json" for number in range(3))
    scores, repeats = [], []
    verdicts: Counter[str] = Counter()
    print(f"{'kind':24} without a scope  with one again  limits with, without and with")
    for kind in subprocess.check_output([plain], text=True).splitlines():
        before = profile(akin, first, scoped, kind, SECONDS, ending)
        function = profile(akin, second, plain, kind, SECONDS, ending)
        if function.share < 0.8:
            print(f"{kind:24} is not one function: the largest has {function.share:.0%}")
            continue
        after = profile(akin, third, scoped, kind, SECONDS, ending)
        scores.append(score(akin, first, "kernel", second, function.name))
        repeats.append(score(akin, first, "kernel", third, "kernel"))
        limits = f"{before.limit}, {function.limit}, {after.limit}"
        print(f"{kind:24} {scores[-1]:15.3f} {repeats[-1]:15.3f}  {limits}", flush=True)
        if function.limit in (before.limit, after.limit):
            verdicts["as with one"] += 1
        else:
            verdicts["unknown" if function.limit == "unknown" else "another"] += 1
    print("limits without a scope:", ", ".join(f"{n} {name}" for name, n in verdicts.items()))
    for name, values in (("without a scope", scores), ("with one again", repeats)):
        print(
            f"{name}: {sum(value >= 0.95 for value in values)} of {len(values)} score 0.95 or more;"
            f" median {statistics.median(values):.3f}, least {min(values):.3f}"
        )


def study_cost(build: Path, folder: Path, rounds: int, program: list[str]) -> None:
    """Runs the program alone and under each tool in turn, so that drift falls on all alike."""
    tools: dict[str, list[str]] = {
        "alone": [],
        "akin run": [str(build / "tools/akin/akin"), "run", "-o", str(folder / "p.json"), "--"],
        "perf record": ["perf", "record", "-q", "-o", str(folder / "perf.data"), "--"],
    }
    running: dict[str, list[float]] = {name: [] for name in tools}
    afterwards: dict[str, list[float]] = {name: [] for name in tools}
    times = folder / "times"
    for _ in range(rounds):
        for name, tool in tools.items():
            command = [*tool, "sh", "-c", TIMED, str(times), *program]
            subprocess.run(command, check=True, capture_output=True)
            start, end = map(float, times.read_text().split())
            afterwards[name].append(time.time() - end)
            running[name].append(end - start)
    for name in tools:
        ratios = [
            own / alone - 1 for own, alone in zip(running[name], running["alone"], strict=True)
        ]
        low, median, high = statistics.quantiles(ratios, n=4)
        print(
            f"{name:12} {statistics.median(running[name]):6.2f} s, {median:+.1%}"
            f" (quartiles {low:+.1%} and {high:+.1%}),"
            f" and {statistics.median(afterwards[name]):.2f} s after its end"
        )


def main() -> None:
    build, study, *rest = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        if study == "similarity":
            study_similarity(Path(build), Path(folder), rest[0])
        else:
            study_cost(Path(build), Path(folder), int(rest[0]), rest[1:])


if __name__ == "__main__":
    main()
