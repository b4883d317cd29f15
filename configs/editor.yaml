# Trains an editor on a file of edits, such as `untranslate teach` writes. See docs/editor.md.
#   untranslate run configs/editor.yaml --set data.edits=edits.jsonl
format: 1
recipe: editor
language: en

data:
  edits: edits.jsonl
  # original: originals.txt    # text to leave alone
  # labels: labels.jsonl       # graded proposals, to train a check of your own

editor:
  start: editor    # go on from the bundled editor; facebook/bart-base starts afresh
  passes: 2
  lr: 0.0005
