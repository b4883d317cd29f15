# The CPU settings on English Europarl. Point data.folder at the files below.
extends: ../cpu.yaml

data:
  folder: ../../corpora/europarl-en
  original: train.original.txt.gz
  translated: train.translated.txt.gz
  mono: mono.txt.gz
  dev_original: dev.original.txt
  dev_translated: dev.translated.txt
  test_original: test.original.txt
  test_translated: test.translated.txt
