# Marie et al.'s question in minutes of one GPU: English to French, equal updates, two seeds.
# Five in six real pairs have a translated French side, and all monolingual text is original French.
extends: backtranslation-europarl-cpu.yaml
source: en
target: fr
fp16: true
more_seeds: [2]

data:
  train: {source: train.en.gz, target: train.fr.gz}
  dev: {source: dev.en, target: dev.fr}
  tests:
    test: {source: test.en, target: test.fr}
  mono: mono.original.fr.gz
  mono_top_up: null
  pairs: 100000
  mono_lines: 0
  max_words: 60
  max_test_words: 0
  bpe_merges: 8000
  max_length: 150

model: {layers: 3, width: 256, ffn: 1024, heads: 4}
training: {updates: 4000, max_tokens: 12288, lr: 0.003, warmup: 400, dropout: 0.2, save_every: 1000}

backtranslate: {beam: 4, shards: 8}

systems:
  bt: {updates: null}
  tagged-bt: {updates: null}
  tagged-origin: null
