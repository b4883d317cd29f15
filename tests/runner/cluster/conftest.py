import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import ENVIRONMENT, wait_for

SLURM_CONF = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/finished.txt
MinJobAge=3600
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def slurm():
    """A real SLURM of one node with two CPUs, on loopback."""
    if not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
        pytest.skip("needs Debian's munge, slurmctld, slurmd and slurm-client")
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        folder, host = Path(scratch), socket.gethostname().partition(".")[0]
        values = {"host": host, "ports": (free_port(), free_port()), "user": getpass.getuser()}
        (folder / "slurm.conf").write_text(SLURM_CONF.format(folder=folder, **values))
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        patch.setitem(ENVIRONMENT, "SLURM_CONF", str(folder / "slurm.conf"))

        def start(*command):
            with (folder / f"{command[0]}.log").open("w") as log:
                return subprocess.Popen(command, env=ENVIRONMENT, stdout=log, stderr=log)

        def is_idle():
            return b"idle" in subprocess.run(["sinfo", "-h"], env=ENVIRONMENT, capture_output=True).stdout

        files = (f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed"))
        daemons = [start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)]
        try:
            wait_for((folder / "munge.socket").exists, 30)
            daemons += [start("slurmctld", "-D"), start("slurmd", "-D")]
            wait_for(is_idle, 60)
            yield
        finally:
            subprocess.run(["scancel", "--me"], env=ENVIRONMENT, check=False)
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()
