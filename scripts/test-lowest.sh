#!/usr/bin/env bash
# Runs the tests with the lowest version of each dependency that pyproject.toml allows. Arguments go to pytest.
# The environment takes about 7 GB, in LOWEST_VENV or build/lowest. Test tools get their newest versions.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=${LOWEST_VENV:-build/lowest}

[ -x "$venv/bin/uv" ] || { "${PYTHON:-python3}" -m venv "$venv" && "$venv/bin/pip" install --quiet uv; }
VIRTUAL_ENV=$(cd "$venv" && pwd)
export VIRTUAL_ENV PATH="$VIRTUAL_ENV/bin:$PATH"

python - > "$venv/lowest.txt" <<'PYTHON'
import tomllib

with open("pyproject.toml", "rb") as project:
    for requirement in tomllib.load(project)["project"]["dependencies"]:
        versions, semicolon, marker = requirement.partition(";")
        print(versions.replace(">=", "==") + semicolon + marker)
PYTHON
uv pip install --quiet --no-deps --require-hashes -r requirements-fairseq.lock
uv pip install --quiet --constraint "$venv/lowest.txt" --editable '.[dev]'
OMP_NUM_THREADS=1 pytest "$@"
