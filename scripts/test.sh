#!/usr/bin/env bash
# Installs everything, then runs the linter, the type checker and the tests. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

ruff check .
ruff format --check .
mypy
OMP_NUM_THREADS=1 pytest --numprocesses 2 --dist loadgroup "$@"
