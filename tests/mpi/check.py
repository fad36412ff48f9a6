"""Runs program.cpp on four ranks. Usage: check.py AKIN MPIEXEC PROGRAM"""

import math
import os
import sys
import tempfile

from launching import only_run, run

AKIN, MPIEXEC, PROGRAM = sys.argv[1:]
LAUNCH = [MPIEXEC, "-n", "4", PROGRAM]


def assert_same(a, b):
    """But for rounding, as a tree adds in another order than a list."""
    if isinstance(a, dict):
        assert a.keys() == b.keys(), (a, b)
        for key in a:
            assert_same(a[key], b[key])
    elif isinstance(a, list):
        for pair in zip(a, b, strict=True):
            assert_same(*pair)
    else:
        assert math.isclose(a, b, rel_tol=1e-12) if isinstance(a, float) else a == b, (a, b)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    printed = run(*LAUNCH, "save", AKIN_OUTPUT="part.json")
    assert printed.count("refused: reduce between MPI_Init and MPI_Finalize") == 4, printed
    assert printed.count("refused: rank 3: a rank gives one run, not 2") == 1, printed
    parts = [f"part.{rank}.json" for rank in range(4)]
    snapshots = [f"own{rank}" for rank in range(4)]
    assert sorted(os.listdir()) == ["all1", *snapshots, *parts, "sum0"], os.listdir()
    run(AKIN, "merge", *reversed(snapshots), "-o", "merged")
    assert_same(only_run("sum0"), only_run("merged"))

    run(AKIN, "merge", *parts, "-o", "at_exit")
    run(AKIN, "run", "-o", "wrapped", "--", *LAUNCH)
    for whole in map(only_run, ["all1", "at_exit", "wrapped"]):
        assert [(k["name"], k["calls"]) for k in whole["kernels"]] == [("solve", 4), ("write", 1)]
        assert whole["ranks"]["kernels"][0]["slowest_rank"] == 2
        # A busy machine may really make another rank late.
        unlike = {(entry["rank"], entry["kernel"]) for entry in whole["ranks"]["unlike"]}
        assert unlike >= {(1, "write"), (2, "solve")}, whole["ranks"]
