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
  finetune: {updates: 150, max_tokens: 400, lr: 0.0001, warmup: 15, dropout: 0}

validation: {sentences: 32}
generate: {beam: 1}

systems:
  control-start: {updates: 240, batch_size: 16, lr: 0.0001, warmup: 20, dropout: 0}
  control: {updates: 80, epoch_size: 1280, lr: 0.00005, warmup: 10}

evaluate:
  encoder_judge: null
  bertscore_model: FacebookAI/roberta-base
  metrics: [accuracy, bertscore, identical]
