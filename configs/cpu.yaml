# A small model for two CPU cores. Name your files on the command line:
#   untranslate run configs/cpu.yaml --set data.original=original.txt --set data.translated=translated.txt
format: 1
language: en

data:
  bpe_merges: 4000
  max_length: 128

model: {layers: 2, width: 160, ffn: 512, heads: 4, pre_norm: true}

# With clean sentences in the mix, a small model learns to copy within minutes.
noise:
  mask_rates: [0, 0.1, 0.3]

dae: {updates: 9000, max_tokens: 768, lr: 0.003, warmup: 500, schedule: linear, dropout: 0}

lm:
  model: {layers: 2, width: 160, ffn: 512, heads: 4, pre_norm: true}
  pretrain: {updates: 3000, max_tokens: 1024, lr: 0.003, warmup: 200, schedule: linear, dropout: 0}
  finetune: {updates: 1500, max_tokens: 1024, lr: 0.001, warmup: 50, schedule: linear, dropout: 0}

validation:
  bertscore_model: distilbert/distilroberta-base
  sentences: 300

# The paper's settings turn a model of this size into a source of junk (see docs/papers.md).
# These keep the best pairs only, and go on denoising so that the model does not forget how to copy.
systems:
  ssnmt: &supervised
    alpha: 1
    updates: 400
    batch_size: 32
    epoch_size: 6400
    save_every: 200
    lr: 0.0005
    warmup: 50
    schedule: linear
    dropout: 0
    label_smoothing: 0
    mining_max_length: 24
    max_pairs: 1000
    denoising_share: 0.7
  joint:
    <<: *supervised
    init: ssnmt
    lr: 0.0003
    alpha: 0.9
    beta: 0.3
    gamma: 300
    frozen_similarity_encoder: true
    unsupervised_start: 0

evaluate:
  encoder_judge: {max_lines: 120000}
