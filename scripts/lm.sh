#!/usr/bin/env bash
# Pretrains the language model, then fine-tunes it on the originals.
# Usage, with untranslate on PATH: scripts/lm.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage lm
