# The CPU study with equal and longer training for every system, from two seeds.
# An estimated 7 hours of one core. It has run only with its sizes shrunk, and has no results.
extends: backtranslation-europarl-cpu.yaml
more_seeds: [2]

training: {updates: 10000}
systems:
  bt: {updates: null}
  tagged-bt: {updates: null}
