# The recipe of the bundled model: verified phrase pairs, run backwards over the originals. For English
# text and two cores. Name your files on the command line:
#   untranslate run configs/phrases.yaml --set data.original=original.txt --set data.translated=translated.txt
extends: cpu.yaml

systems:
  ssnmt: null
  joint: null
  phrase:
    pairs: synthetic
    validate_on: synthetic
    alpha: 1
    updates: 4000
    max_tokens: 1024
    save_every: 1000
    lr: 0.002
    warmup: 100
    schedule: linear
    dropout: 0
    label_smoothing: 0
