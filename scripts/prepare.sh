#!/usr/bin/env bash
# Splits, tokenises, deduplicates, segments and binarises the text.
# Usage, with untranslate on PATH: scripts/prepare.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage prepare
