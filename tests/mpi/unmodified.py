"""Profiles unmodified.cpp on two ranks. Usage: unmodified.py AKIN MPIEXEC PROGRAM"""

import os
import sys
import tempfile

from launching import only_run, run

AKIN, MPIEXEC, PROGRAM = sys.argv[1:]
LAUNCH = [MPIEXEC, "-n", "2"]
LABELLED = ["env", "AKIN_LABELS=size=30", PROGRAM]

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run(*LAUNCH, AKIN, "run", "-o", "rank%r.json", "--", *LABELLED, AKIN_BACKEND="sampler")
    assert "a rank has no kernels" in run(AKIN, "show", "rank0.json")
    run(AKIN, "merge", "rank0.json", "rank1.json", "-o", "merged")
    run(AKIN, "run", "-o", "wrapped", "--", *LAUNCH, *LABELLED, AKIN_BACKEND="sampler")
    for whole in map(only_run, ["merged", "wrapped"]):
        assert whole["labels"] == {"size": "30"}, whole["labels"]
        assert [kernel["name"] for kernel in whole["kernels"]] == ["work"], whole["kernels"]
        assert whole["ranks"]["size"] == 2, whole["ranks"]
        assert whole["ranks"]["kernels"][0]["slowest_rank"] == 1, whole["ranks"]
