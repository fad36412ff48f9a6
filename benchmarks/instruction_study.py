"""Checks the suite's estimated instructions against valgrind's exact counts.

Usage: python3 benchmarks/instruction_study.py BUILD_FOLDER [SIZE...]
AKIN_SAMPLER and AKIN_SAMPLER_HZ apply as usual.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

SIZES = ["4000000", "10000"]
SURE = 0.1
DUMP = re.compile(r"^desc: Trigger: Client Request: (\S+)$.*?^totals: (\d+)", re.M | re.S)


def exact_counts(build: Path, size: str) -> dict[str, float]:
    """The mean instructions of a call, by kernel."""
    with tempfile.NamedTemporaryFile("r") as dumps:
        options = [
            "--instr-atstart=no",
            "--combine-dumps=yes",
            f"--callgrind-out-file={dumps.name}",
        ]
        program = build / "benchmarks/suite/suite_count"
        subprocess.run(["valgrind", "-q", "--tool=callgrind", *options, program, size], check=True)
        calls = defaultdict(list)
        for kernel, count in DUMP.findall(Path(dumps.name).read_text()):
            calls[kernel].append(int(count))
    return {kernel: statistics.mean(counts) for kernel, counts in calls.items()}


def estimates(build: Path, size: str) -> dict[str, tuple[float, float]]:
    """The instructions of a call and the error that akin admits to, by kernel."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "suite.json"
        suite = build / "benchmarks/suite/akin-suite"
        subprocess.run([suite, "--quiet", "--size", size, "-o", profile], check=True)
        shown = subprocess.check_output([build / "tools/akin/akin", "show", profile, "--json"])
    found = {}
    for kernel in json.loads(shown)["kernels"]:
        counts = kernel["counts"]
        if total := counts.get("estimated.instructions"):
            error = counts["estimated.instructions_error"] / total
            found[kernel["name"]] = (total / kernel["calls"], error)
    return found


def report(exact: dict[str, float], found: dict[str, tuple[float, float]]) -> None:
    errors = {name: found[name][0] / exact[name] - 1 for name in exact if name in found}
    for name in exact:
        if name not in found:
            print(f"  {name}: no estimate")
        elif abs(errors[name]) > 0.1:
            print(f"  {name}: {errors[name]:+.0%}, and akin admits to {found[name][1]:.0%}")
    close = sum(abs(error) <= 0.1 for error in errors.values())
    sure = [abs(errors[name]) for name in errors if found[name][1] <= SURE]
    print(f"  within 10%: {close} of {len(exact)} ({close / len(exact):.0%})")
    print(f"  median error: {statistics.median(abs(error) for error in errors.values()):.1%}")
    print(f"  sure: {len(sure)}, of which the worst is off by {max(sure, default=0):.0%}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for wanted in sys.argv[2:] or SIZES:
        print(f"size {wanted}")
        report(exact_counts(Path(sys.argv[1]), wanted), estimates(Path(sys.argv[1]), wanted))
