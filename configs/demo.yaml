# The whole method in a few minutes, on a synthetic corpus (see data/README.md).
# docs/configuration.md lists every setting.
format: 1
language: en

data:
  folder: ../data/demo            # relative to this file; the files below are relative to it
  original: train.original.txt
  translated: train.translated.txt
  dev_original: dev.original.txt  # dev and test files are optional: without them, some training text is held out
  dev_translated: dev.translated.txt
  test_original: test.original.txt
  test_translated: test.translated.txt
  bpe_merges: 1000
  max_length: 64                  # in subwords; longer sentences are not trained on, and pass through unchanged

model: {layers: 2, width: 64, ffn: 192, heads: 4, pre_norm: true}

# Pretraining: the rewriter learns to restore masked sentences. Each sentence draws one of the rates.
noise:
  mask_rates: [0, 0.1, 0.3]
dae: {updates: 700, max_tokens: 512, lr: 0.005, warmup: 100, schedule: linear, dropout: 0}

# The language model: first on all the text, then on the originals alone.
lm:
  model: {layers: 1, width: 64, ffn: 192, heads: 4, pre_norm: true}
  pretrain: {updates: 150, max_tokens: 512, lr: 0.005, warmup: 30, schedule: linear, dropout: 0}
  finetune: {updates: 150, max_tokens: 512, lr: 0.003, warmup: 10, schedule: linear, dropout: 0}

validation:
  bertscore_model: sentence-transformers/all-MiniLM-L6-v2   # 90 MB, downloaded once
  sentences: 100

systems:
  ssnmt: &supervised
    alpha: 1                      # the supervised loss alone
    updates: 240
    batch_size: 32
    epoch_size: 2560              # samples between two minings
    lr: 0.002
    warmup: 20
    schedule: linear
    dropout: 0
    label_smoothing: 0
    max_pairs: 1400
    denoising_share: 0.3
  joint:
    <<: *supervised
    init: ssnmt
    updates: 80
    lr: 0.0005
    alpha: 0.9
    beta: 0.3
    gamma: 300
    frozen_similarity_encoder: true
    unsupervised_start: 0

evaluate:
  bertscore_model: sentence-transformers/all-MiniLM-L6-v2
  metrics: [accuracy, retrained, bertscore, facts, length, loops, identical, perplexity, ttr]
