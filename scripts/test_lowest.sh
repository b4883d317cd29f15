#!/usr/bin/env bash
# Runs the tests with the lowest version of each dependency that pyproject.toml allows, in .venv-lowest.
# It needs uv, and about 7 GB. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

uv venv --allow-existing --python "${PYTHON:-3.11}" .venv-lowest
export VIRTUAL_ENV="$PWD/.venv-lowest"
lowest=$VIRTUAL_ENV/lowest.txt
uv pip compile --quiet --resolution lowest-direct pyproject.toml --output-file "$lowest"
# Without --resolution, the test tools come in their newest versions that fit.
uv pip install --constraint "$lowest" --editable '.[dev]'
OMP_NUM_THREADS=1 "$VIRTUAL_ENV/bin/pytest" --numprocesses 2 --dist loadgroup "$@"
