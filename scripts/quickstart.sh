#!/usr/bin/env bash
# Installs everything, shows the bundled model, and then trains a small rewriter on the synthetic demo corpus.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

before_and_after() {
  local before after
  before=$(cat)
  after=$(untranslate rewrite "$@" <<<"$before")
  paste -d '\n' <(echo "- ${before//$'\n'/$'\n'- }") <(echo "+ ${after//$'\n'/$'\n'+ }") /dev/null
}

echo "The bundled English model, before (-) and after (+):"
before_and_after <<'EOF'
We have taken the decision to carry out an analysis of the situation.
The success of the project depends of the cooperation of all.
EOF

echo "Training the paper's method on synthetic text takes about four minutes."
untranslate run configs/demo.yaml --out runs/demo

echo
echo "Synthetic test sentences, before (-) and after (+):"
head -n 6 data/demo/test.translated.txt | before_and_after --model runs/demo

cat <<'EOF'
To rewrite your own file with the bundled model:

  source .venv/bin/activate
  untranslate rewrite my-file.md -o my-file.rewritten.md

docs/README.md has the manual, by job.
EOF
