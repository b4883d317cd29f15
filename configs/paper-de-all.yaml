# Jalota et al. 2023, DE-ALL, for one GPU. This config has never run on a GPU.
extends: paper-en-all.yaml
language: de

data:
  folder: ../corpora/de-all
  bpe_merges: 11000

roundtrip: {forward: facebook/m2m100_418M, backward: facebook/m2m100_418M, pivot: en}

validation:
  bertscore_model: FacebookAI/xlm-roberta-base

systems:
  # The paper's text starts the unsupervised losses at update 600, and its Table 8 at 400.
  joint: {warmup: 600, batch_size: 40, margin_threshold: 1.02, unsupervised_start: 400}

evaluate:
  encoder_judge: {model: google-bert/bert-base-german-cased}
  spacy_model: de_dep_news_trf
