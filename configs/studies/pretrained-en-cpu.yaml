# The BART study at the size of one CPU core: short sentences and few updates. docs/papers.md has its results.
#   python data/short_speeches.py corpora/europarl-en corpora/europarl-en-short
extends: pretrained-en.yaml
fp16: false

data:
  folder: ../../corpora/europarl-en-short
  original: train.original.txt
  translated: train.translated.txt
  max_length: 48

lm:
  finetune: {updates: 60, max_tokens: 400, lr: 0.0001, warmup: 6, dropout: 0}

validation: {sentences: 32}
generate: {beam: 1}

systems:
  control-start: {updates: 120, batch_size: 16, lr: 0.0001, warmup: 10, dropout: 0}
  control: {updates: 30, epoch_size: 480, lr: 0.00005, warmup: 3}
  joint-weak: null
  joint-strong: null

evaluate:
  encoder_judge: null
  bertscore_model: FacebookAI/roberta-base
  metrics: [accuracy, bertscore, identical]
