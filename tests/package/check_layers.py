"""Checks that includes run only as the table in docs/architecture.md says."""

import re
import sys
from functools import cache
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include"
MODEL = "akin/model/|fmt/"
COLLECT = f"{MODEL}|akin/collect/|akin/scope"
ANALYSIS = f"{MODEL}|akin/analysis/|Eigen/"
BACKENDS = f"{COLLECT}|akin/backends/|Zydis/|papi|cuda|cupti"
PROFILE_FILES = "nlohmann/|akin/io/(json_|checkpoint_|read_file|write_file|limits)"
OUTPUT = f"{COLLECT}|{PROFILE_FILES}|akin/output/"
LIGHT = f"{COLLECT}|akin/analysis/"
LIBRARIES = "akin/|fmt/|Eigen/|nlohmann/|Zydis/|papi|cuda|cupti|catch2/|Kokkos|mpi|CLI/"

# What each may reach, also through other headers. The system's headers are open to all.
MAY_REACH = {
    "scope.hpp": "$",
    "model": MODEL,
    "collect": COLLECT,
    "backends": BACKENDS,
    "analysis": ANALYSIS,
    "io": f"{MODEL}|akin/io/|nlohmann/",
    "report": f"{ANALYSIS}|akin/report/|nlohmann/",
    "integrations": "",
    "similarity.hpp": LIGHT,
    "output": OUTPUT,
    "output_at_exit.hpp": OUTPUT,
    "akin.hpp": f"{BACKENDS}|{ANALYSIS}|{OUTPUT}|akin/similarity|akin/output_at_exit",
}


def includes(header):
    return re.findall(r'^\s*#\s*include\s*[<"](.*?)[>"]', (HEADERS / header).read_text(), re.M)


@cache
def reach(header):
    """A cycle ends in a RecursionError."""
    own = includes(header)
    return set(own).union(*(reach(name) for name in own if name.startswith("akin/")))


def faults(header):
    allowed = MAY_REACH[header.split("/")[1]]
    for name in sorted(reach(header)):
        if re.match(LIBRARIES, name) and not re.match(allowed, name):
            yield f"{header} reaches {name}"
        elif name.endswith(".hpp") and not re.match(LIBRARIES, name):
            yield f"{header} reaches {name}, which is not spelt <akin/...>"


headers = sorted(str(path.relative_to(HEADERS)) for path in HEADERS.rglob("*.hpp"))
found = [fault for header in headers for fault in faults(header)]
print(*found, f"{len(headers)} headers, {len(found)} faults", sep="\n")
sys.exit(bool(found) or not headers)
