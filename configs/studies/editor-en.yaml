# Trains an editor and its check afresh, on all that lies in data/editor. Its README names the corpora.
format: 1
recipe: editor
language: en

data:
  folder: ../..
  edits: data/editor/edits.jsonl.gz
  labels: data/editor/labels.jsonl.gz
  editor_labels: data/editor/labels.jsonl.gz
  original: corpora/general-en/train.original.txt.gz
  sentences:
    - corpora/europarl-en/train.translated.txt.gz
    - corpora/europarl-en/train.original.txt.gz
    - corpora/general-en/train.translated.txt.gz
    - corpora/general-en/train.original.txt.gz

editor: {start: facebook/bart-base, originals: 2000, passes: 1, lr: 0.0008}
check: {passes: 2, lr: 0.0006}
