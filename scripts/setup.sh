# shellcheck shell=bash
# Sourced by quickstart.sh and test.sh: makes .venv from the lock file, and moves to the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

if [ ! -x .venv/bin/python ]; then
  for python in "${PYTHON:-python3}" python3.12 python3.11 ""; do
    [ -n "$python" ] || { echo "error: Python 3.11 or 3.12 is needed; name it in PYTHON" >&2; exit 1; }
    "$python" -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null && break
  done
  "$python" -m venv .venv
fi

wanted="$PWD $(cat requirements*.lock pyproject.toml | cksum)"
if [ "$(cat .venv/installed 2>/dev/null)" != "$wanted" ]; then
  echo "Installing into .venv; the first time takes a few minutes." >&2
  .venv/bin/python -m pip install --quiet --no-deps --require-hashes -r requirements-fairseq.lock
  .venv/bin/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
  echo "$wanted" > .venv/installed
fi
export PATH="$PWD/.venv/bin:$PATH"
