# Marie et al.'s question in minutes of one GPU: English to French, equal updates, two seeds.
# Five in six real pairs have a translated French side, and all monolingual text is original French.
extends: backtranslation-europarl-en-fr.yaml
fp16: true

data:
  pairs: 100000
  max_words: 60
  max_test_words: 0
  bpe_merges: 8000
  max_length: 150

model: {layers: 3, width: 256, ffn: 1024, heads: 4}
training: {updates: 3000, max_tokens: 12288, lr: 0.003, warmup: 400, dropout: 0.2, save_every: 1000}

backtranslate: {beam: 4, shards: 8}
