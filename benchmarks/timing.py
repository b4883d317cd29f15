"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path

from untranslate.runner.process import PROGRAMS


def measure(script: str, folder: Path) -> tuple[float, float]:
    """Seconds, and the peak memory of the largest process in MB."""
    path = os.pathsep.join([PROGRAMS, *os.get_exec_path()])
    with (folder / "log").open("w") as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=log,
            stderr=log,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return round(time.perf_counter() - started, 2), round(usage.ru_maxrss / 1024)
