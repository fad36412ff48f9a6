"""What the checks with a real launcher share."""

import json
import os
import subprocess
from pathlib import Path

OPEN_MPI_IN_A_CONTAINER = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_plm_rsh_agent": "",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
}


def run(*words, **variables):
    environment = os.environ | OPEN_MPI_IN_A_CONTAINER | {"AKIN_BACKEND": "timer"} | variables
    return subprocess.run(
        words, check=True, env=environment, stdout=subprocess.PIPE
    ).stdout.decode()


def only_run(path):
    (whole,) = json.loads(Path(path).read_text())["runs"]
    return whole
