# Do the paper's unsupervised losses help a strong model? BART first learns from edits, and then goes on for
# the same number of updates with each weighting of the losses, or none. For one GPU.
# It has run only with tiny stand-in models, and has no results.
#   untranslate run configs/studies/pretrained-en.yaml --set given.edits=edits.jsonl
extends: europarl-en-cpu.yaml
fp16: true

data: {mono: null}
given: {edits: edits.jsonl}

pretrained: {rewriter: facebook/bart-base, lm: distilbert/distilgpt2}
model: {layers: 6, width: 768, ffn: 3072, heads: 12, pre_norm: false}
dae: null
lm:
  model: {layers: 6, width: 768, ffn: 3072, heads: 12, pre_norm: true}
  pretrain: null
  finetune: {updates: 2000, max_tokens: 4096, lr: 0.00005, warmup: 100, dropout: 0.1}

validation: {bertscore_model: FacebookAI/roberta-base}

systems:
  ssnmt: null
  joint: null
  control-start:
    pairs: given
    validate_on: given
    alpha: 1
    updates: 2000
    batch_size: 32
    lr: 0.00005
    warmup: 100
    schedule: linear
    dropout: 0.1
    label_smoothing: 0
  # One epoch with one validation at its end, so that every system is judged after all its updates.
  control:
    like: control-start
    init: control-start
    updates: 1000
    epoch_size: 32000
    lr: 0.00002
    unsupervised_start: 0
  joint-paper: {like: control, alpha: 0.7, beta: 1, gamma: 1}
  joint-fluency: {like: control, alpha: 0.7, beta: 0.1, gamma: 0}
  joint-similarity: {like: control, alpha: 0.7, beta: 0, gamma: 300, frozen_similarity_encoder: true}
  joint-weak: {like: joint-similarity, beta: 0.1}
  joint-strong: {like: joint-similarity, beta: 1}
