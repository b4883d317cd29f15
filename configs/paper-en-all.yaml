# Jalota et al. 2023, EN-ALL, for one GPU. Values are from the paper's Table 8 and appendix, or from its
# code where it is silent; those marked "ours" are in neither. This config has never run on a GPU.
format: 1
language: en
fp16: true

data:
  folder: ../corpora/en-all
  original: train.original.txt
  translated: train.translated.txt
  mono: mono.txt
  dev_original: dev.original.txt
  dev_translated: dev.translated.txt
  test_original: test.original.txt
  test_translated: test.translated.txt
  bpe_merges: 10000
  max_length: 512

model: {layers: 6, width: 512, ffn: 2048, heads: 8}
noise: {mask_rates: [0.3], random_rate: 0.1, span_length: 3.5}

dae:
  lr: 0.0004
  warmup: 10000
  updates: 100000    # ours
  max_tokens: 16384  # ours
  save_every: 2000

lm:
  model: {layers: 6, width: 512, ffn: 2048, heads: 8, pre_norm: true}
  # Warm-up, batches and patience are ours.
  pretrain: {updates: 50000, lr: 0.005, warmup: 4000, max_tokens: 16384, save_every: 2000, patience: 5}
  finetune: {updates: 20000, lr: 0.0005, warmup: 500, max_tokens: 16384, save_every: 500, patience: 5}

roundtrip: {forward: facebook/wmt19-en-de, backward: facebook/wmt19-de-en, pivot: de}

validation:
  bertscore_model: FacebookAI/roberta-base
  sentences: 20000      # the whole dev set
  batch_size: 500
  min_similarity: 0.25  # ours: the paper's own outputs lie near 0.35, and must not all count as damaged

# The paper limits epochs, so `updates` is only a ceiling. An epoch of `joint` is about 300 updates.
# Table 8 validates and saves every 2 updates; that is 4,500 passes over the dev set, so we do it every 100.
systems:
  ssnmt:
    alpha: 1
    validate_on: parallel
    updates: 1000000
    max_epochs: 100
    lr: 0.0003
    warmup: 300
    batch_size: 80
    accumulate: 2
    weight_decay: 0.0001
    save_every: 100
    margin_threshold: 1.01
  joint:
    alpha: 0.7
    beta: 1
    gamma: 1
    tau: 0.1
    unsupervised_start: 300
    validate_on: htr
    updates: 1000000
    max_epochs: 30
    patience: 15
    patience_in: epochs
    lr: 0.0003
    warmup: 300
    batch_size: 160
    accumulate: 2
    weight_decay: 0.0001
    save_every: 100
    margin_threshold: 1.01

evaluate:
  encoder_judge:
    model: google-bert/bert-base-cased
    layers: 0  # all of them
    epochs: 10
    lr: 0.00002
    pooling: first
    warmup: 1000
    batch_size: 16
  spacy_model: en_core_web_trf
