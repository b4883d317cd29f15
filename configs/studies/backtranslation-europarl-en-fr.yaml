# Marie et al.'s question on two CPU cores: English to French, equal updates, two seeds.
# Most real pairs have a translated French side, and all monolingual text is original French.
extends: backtranslation-europarl-cpu.yaml
source: en
target: fr
more_seeds: [2]

data:
  train: {source: train.en.gz, target: train.fr.gz}
  dev: {source: dev.en, target: dev.fr}
  tests:
    test: {source: test.en, target: test.fr}
  mono: mono.original.fr.gz
  mono_top_up: null
  pairs: 30000
  mono_lines: 0

training: {updates: 6500}

systems:
  bt: {updates: null}
  tagged-bt: {updates: null}
  tagged-origin: null
