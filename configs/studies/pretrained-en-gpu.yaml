# The BART study in minutes of one GPU, on sentences of at most 40 words. docs/papers.md has its results.
#   python data/short_speeches.py corpora/europarl-en corpora/europarl-en-40 --longest 40 --test-lines 2000
extends: pretrained-en.yaml

data:
  folder: ../../corpora/europarl-en-40
  original: train.original.txt
  translated: train.translated.txt
  max_length: 80

lm:
  finetune: {updates: 600, lr: 0.0001}

systems:
  control-start: {updates: 1000, batch_size: 48}
  control: {updates: 500, batch_size: 32, epoch_size: 16000, warmup: 50}

evaluate:
  bertscore_model: FacebookAI/roberta-base
  metrics: [accuracy, bertscore, facts, length, loops, identical, perplexity]
