#!/usr/bin/env bash
# Tries the paths that need a GPU: CUDA and fp16 in training, FAISS, CTranslate2 and NCCL.
# Without a GPU it takes the same steps on the CPU, and says so.
# Usage, with untranslate's environment active: scripts/gpu_check.sh [RUN_FOLDER]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
command -v untranslate > /dev/null || export PATH="$root/.venv/bin:$PATH"
run=${1:-$(mktemp -d)/run}

gpus=$(python -c 'import torch; print(torch.cuda.device_count() if torch.cuda.is_available() else 0)')
if [ "$gpus" -gt 0 ]; then device=cuda fp16=true; else device=cpu fp16=false; fi
demo=(untranslate run "$root/configs/demo.yaml" --set "fp16=$fp16" --set "resources.device=$device")

# The demo's model must really learn: the right rewrite of each test sentence is known.
require_right() {
  local right
  right=$(paste - "$root/data/demo/test.expected.txt" | awk -F '\t' '$1 == $2' | wc -l)
  [ "$right" -ge "$2" ] || { echo "FAILED: $1: only $right of 200 sentences are right"; exit 1; }
  echo "ok: $1: $right of 200 sentences are right"
}

"${demo[@]}" --out "$run" >&2
require_right "training and decoding on $device, fp16 $fp16" 160 < "$run/generate-joint/output.txt"

python "$root/scripts/check_search.py"

if [ "$gpus" -gt 1 ]; then
  "${demo[@]}" --out "$run-workers" --stage dae --set workers=2 --set dae.updates=120 >&2
  echo "ok: two workers with NCCL"
else
  echo "not checked: NCCL, which needs two GPUs"
fi

untranslate rewrite "$root/data/demo/test.translated.txt" --model "$run" --no-guard --device "$device" |
  require_right "CTranslate2 on $device" 160

[ "$gpus" -gt 0 ] || echo "not checked: CUDA and fp16, since PyTorch sees no GPU"
