#!/usr/bin/env bash
# Installs everything, trains and evaluates a small rewriter on the synthetic demo corpus, and shows the bundled model.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

before_and_after() {
  local before after
  before=$(cat)
  after=$(untranslate rewrite "$@" <<<"$before")
  paste -d '\n' <(echo "- ${before//$'\n'/$'\n'- }") <(echo "+ ${after//$'\n'/$'\n'+ }") /dev/null
}

untranslate run configs/demo.yaml --out runs/demo

echo
echo "Synthetic test sentences, before (-) and after (+):"
head -n 6 data/demo/test.translated.txt | before_and_after --model runs/demo

echo "The bundled English model:"
before_and_after <<'EOF'
Allow me to explain why I voted in favour of the report.
I should like to say a few words with regard to the budget.
EOF

cat <<'EOF'
To rewrite your own file with the bundled model:

  source .venv/bin/activate
  untranslate rewrite my-file.txt -o my-file.rewritten.txt

To train on your own files and rewrite with the result:

  untranslate run configs/phrases.yaml --out runs/mine \
    --set data.original=original.txt --set data.translated=translated.txt
  untranslate rewrite my-file.txt -o my-file.rewritten.txt --model runs/mine
EOF
