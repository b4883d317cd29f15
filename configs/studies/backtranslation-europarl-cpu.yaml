# Marie et al.'s low-resource study at the size of two CPU cores: French to English, short sentences.
# Point data.folder at the files below.
format: 1
recipe: backtranslation
source: fr
target: en

data:
  folder: ../../corpora/europarl-en-fr
  train: {source: train.fr.gz, target: train.en.gz, origins: train.origlang.gz}
  dev: {source: dev.fr, target: dev.en, origins: dev.origlang}
  tests:
    test: {source: test.fr, target: test.en, origins: test.origlang}
  mono: mono.original.en.gz
  mono_top_up: ../europarl-en/mono.txt.gz
  pairs: 20000
  mono_lines: 60000
  max_words: 20
  max_test_words: 20
  bpe_merges: 2000
  max_length: 64

model: {layers: 2, width: 128, ffn: 256, heads: 4, pre_norm: true, tied_output: true}
training: {updates: 4000, max_tokens: 1024, lr: 0.005, warmup: 300, schedule: linear, dropout: 0.1, save_every: 500}

backtranslate: {beam: 2, shards: 4}
generate: {beam: 4}

systems:
  vanilla: {}
  bt: {backtranslations: all, updates: 6000}
  tagged-bt: {backtranslations: all, tag_synthetic: true, updates: 6000}
  tagged-origin: {tag_translated: true}
