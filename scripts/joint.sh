#!/usr/bin/env bash
# Trains with the joint loss.
# Usage, with untranslate on PATH: scripts/joint.sh CONFIG [--out DIR] [--set KEY=VALUE]
exec untranslate run "$@" --stage joint
