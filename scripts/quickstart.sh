#!/usr/bin/env bash
# Installs everything, then trains, runs and evaluates a small rewriter on the synthetic demo corpus.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

untranslate run configs/demo.yaml --out runs/demo

echo
echo "Synthetic test sentences, before (-) and after (+):"
before=$(head -n 6 data/demo/test.translated.txt)
after=$(untranslate rewrite --model runs/demo <<<"$before")
paste -d '\n' <(echo "- ${before//$'\n'/$'\n'- }") <(echo "+ ${after//$'\n'/$'\n'+ }") /dev/null

cat <<'EOF'
The demo model knows only the demo's few words. To train on your own files and rewrite with the result:

  source .venv/bin/activate
  untranslate run configs/cpu.yaml --out runs/mine \
    --set data.original=original.txt --set data.translated=translated.txt
  untranslate rewrite my-file.txt -o my-file.rewritten.txt --model runs/mine
EOF
