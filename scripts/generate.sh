#!/usr/bin/env bash
# Rewrites the test translations with each trained system.
# Usage, with untranslate on PATH: scripts/generate.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage generate
