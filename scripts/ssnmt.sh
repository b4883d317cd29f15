#!/usr/bin/env bash
# Trains the self-supervised baseline on the pairs that it mines.
# Usage, with untranslate on PATH: scripts/ssnmt.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage ssnmt
