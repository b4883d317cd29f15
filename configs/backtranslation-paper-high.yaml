# Marie et al. 2020, high-resource German to English, for one GPU. It has never run on one.
# docs/backtranslation.md says how it differs from the paper's Marian settings.
# For another direction or pair, change source, target and the files.
format: 1
recipe: backtranslation
source: de
target: en
fp16: true

data:
  folder: ../corpora/wmt-de-en
  train: {source: train.de, target: train.en}  # WMT19 without ParaCrawl; for French, WMT15
  dev: {source: newstest2016-deen-src.de.sgm, target: newstest2016-deen-ref.en.sgm}  # for French, 2013
  tests:  # The paper scores every year from 2010 to 2019; for French, from 2008 to 2015.
    newstest2017: {source: newstest2017-deen-src.de.sgm, target: newstest2017-deen-ref.en.sgm}
    newstest2018: {source: newstest2018-deen-src.de.sgm, target: newstest2018-deen-ref.en.sgm}
    newstest2019: {source: newstest2019-deen-src.de.sgm, target: newstest2019-deen-ref.en.sgm}
  mono: news-crawl.en.gz
  mono_lines: 25000000  # 150000000 for its Table 5
  bpe_merges: 32000
  max_length: 150

model: {layers: 6, width: 512, ffn: 2048, heads: 8}

training:
  lr: 0.0003
  warmup: 16000
  dropout: 0.1
  label_smoothing: 0.1
  save_every: 5000
  patience: 5
  updates: 1000000   # ours: a bound that patience should come before
  max_tokens: 12288  # ours: the paper fills 4,000 MB on each of 8 GPUs
  accumulate: 2

backtranslate: {beam: 12, length_penalty: 1.0, shards: 100}
generate: {beam: 12, length_penalty: 1.0}

systems:
  vanilla: {}
  bt: {backtranslations: all}
  tagged-bt: {backtranslations: all, tag_synthetic: true}
  # The paper's future work. It needs data.train.origins, or a judge of the source language in data.judge.
  # tagged-origin: {tag_translated: true}
