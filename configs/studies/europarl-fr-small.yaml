# The demo's settings on French Europarl: a few minutes that show the recipe in another language, not a
# useful rewriter. docs/pipeline.md shows how to make the two files.
extends: ../demo.yaml
language: fr

data:
  folder: ../../corpora/europarl-fr
  original: original.txt
  translated: translated.txt
  dev_original: null
  dev_translated: null
  test_original: null
  test_translated: null
  held_out: 200

validation: {bertscore_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
evaluate: {bertscore_model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
