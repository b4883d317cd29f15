"""Becomes one worker of `fairseq-train`, with the rank that torchrun or srun gave this process."""

import os
import sys

from untranslate.runner.process import die_with_parent

_FIRST_PORT, _PORTS = 15_000, 15_000


def become_worker(command: list[str]) -> None:
    variables = os.environ
    if "TORCHELASTIC_RUN_ID" in variables:
        rank, device = variables["RANK"], variables["LOCAL_RANK"]
    else:
        rank, device = variables["SLURM_PROCID"], variables["SLURM_LOCALID"]
        # srun starts on the job's first node, which is also where rank 0 runs.
        variables["MASTER_ADDR"] = variables["SLURM_LAUNCH_NODE_IPADDR"]
        variables["MASTER_PORT"] = str(_FIRST_PORT + int(variables["SLURM_JOB_ID"]) % _PORTS)
    die_with_parent()
    os.execvp(command[0], [*command, "--distributed-rank", rank, "--device-id", device])


if __name__ == "__main__":
    become_worker(sys.argv[1:])
