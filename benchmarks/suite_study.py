"""Checks the suite's clusters and neighbours against speed-ups that their features did not see.

Usage: python3 benchmarks/suite_study.py BUILD_FOLDER [OTHER_BUILD_FOLDER]
The second build has other compiler flags.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from math import exp, log
from pathlib import Path
from typing import Any

CACHED_SIZE = "100000"
NEIGHBOURS = 3
ROUNDS = 3
ByKernel = dict[str, float]


def output_of(*words: str | Path) -> Any:
    return json.loads(subprocess.run([*words, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def rates(build: Path, *options: str) -> ByKernel:
    """The best of several rounds, in declared work per second."""
    best: ByKernel = {}
    for _ in range(ROUNDS):
        suite = build / "benchmarks/suite/akin-suite"
        for kernel in output_of(suite, "--seconds", "0.08", *options)["kernels"]:
            work = kernel["flops_per_call"] or kernel["bytes_per_call"]
            rate = work / kernel["seconds_per_call"]
            best[kernel["name"]] = max(rate, best.get(kernel["name"], 0))
    return best


def ratios(after: ByKernel, before: ByKernel) -> ByKernel:
    return {name: after[name] / before[name] for name in before}


def report_clusters(title: str, clustering: Any, speedups: ByKernel) -> None:
    print(f"two clusters by {title}, and their speed-up in cache")
    groups = []
    for cluster in clustering["clusters"]:
        groups.append([speedups[name] for name in cluster["kernels"]])
        median = statistics.median(groups[-1])
        print(f"  {cluster['name']}: {len(groups[-1])} kernels, median {median:.2f}")
    slower, faster = sorted(groups, key=statistics.median)
    in_order = statistics.mean(a < b for a in slower for b in faster)
    print(f"  {in_order:.0%} of the pairs across them are in that order; chance gives 50%")


def report_prediction(change: str, matching: Any, speedups: ByKernel) -> None:
    """Each kernel is predicted from the others alone."""
    errors: dict[str, list[float]] = {"neighbours": [], "overall median": []}
    for match in matching["kernels"]:
        near = [neighbour["name"] for neighbour in match["nearest"]]
        others = [name for name in speedups if name != match["name"]]
        for method, names in zip(errors, (near, others), strict=True):
            guess = statistics.median(speedups[name] for name in names)
            errors[method].append(abs(log(guess / speedups[match["name"]])))
    print(f"{change}: median speed-up {statistics.median(speedups.values()):.2f}; mean error of")
    for method, values in errors.items():
        print(f"  the {method}: {exp(statistics.mean(values)) - 1:.1%}")


def main(build: Path, other: Path | None) -> None:
    akin = build / "tools/akin/akin"
    plain = rates(build)
    in_cache = ratios(rates(build, "--size", CACHED_SIZE), plain)
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "suite.json"
        output_of(build / "benchmarks/suite/akin-suite", "-o", profile)
        two_clusters = (akin, "cluster", profile, "-k", "2")
        report_clusters("all features", output_of(*two_clusters), in_cache)
        chosen = ("--features", "estimated")
        report_clusters("the estimates", output_of(*two_clusters, *chosen), in_cache)
        matching = output_of(akin, "match", profile, "--against", profile, "--top", str(NEIGHBOURS))
    report_prediction("data in cache", matching, in_cache)
    report_prediction("all threads", matching, ratios(rates(build, "--variant", "openmp"), plain))
    if other is not None:
        report_prediction("the other build", matching, ratios(rates(other), plain))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) == 3 else None)
