#!/usr/bin/env bash
# Pretrains the rewriter as a denoiser.
# Usage, with untranslate on PATH: scripts/dae.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage dae
