"""Becomes one worker of `fairseq-train`, with the rank that torchrun or srun gave this process."""

import os
import re
import sys
from collections.abc import Mapping

from untranslate.runner.process import die_with_parent

_FIRST_PORT, _PORTS = 15_000, 15_000


def placed(command: list[str], variables: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The command and the environment of the worker that the launcher's `variables` describe."""
    variables = dict(variables)
    if "TORCHELASTIC_RUN_ID" in variables:
        rank, device = variables["RANK"], variables["LOCAL_RANK"]
    else:
        rank, device = variables["SLURM_PROCID"], variables["SLURM_LOCALID"]
        # Rank 0 runs on the step's first node, which under salloc is not the node that launched it.
        nodes = re.sub(r"\[(\d+)[^]]*]", r"\1", variables["SLURM_STEP_NODELIST"])  # gpu[03-07] is gpu03
        variables["MASTER_ADDR"] = nodes.partition(",")[0]
        variables["MASTER_PORT"] = str(_FIRST_PORT + int(variables["SLURM_JOB_ID"]) % _PORTS)
    if "--distributed-backend" not in command:
        import torch

        # Unless told otherwise, fairseq takes a GPU if this node has one.
        command = [*command, "--distributed-backend", "nccl" if torch.cuda.is_available() else "gloo"]
    return [*command, "--distributed-rank", rank, "--device-id", device], variables


if __name__ == "__main__":
    arguments, environment = placed(sys.argv[1:], os.environ)
    die_with_parent()
    os.execvpe(arguments[0], arguments, environment)
