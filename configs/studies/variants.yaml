# The paper's Tables 2 and 5: its six variants with its own loss weights, and a supervised-only control
# with as many updates as the joint ones. They share preparation, pretraining and the judges.
# As it stands it runs on the demo corpus; europarl-en-variants.yaml shows how to apply it to other data.
extends: ../demo.yaml

# Synthetic round trips. With real data, name two models: {forward: ..., backward: ..., pivot: de}.
roundtrip: {original: roundtrip.original.txt, translated: roundtrip.translated.txt}

systems:
  ssnmt: null
  joint: null

  # [1] takes pairs that rank first under both representations; [2] also those over the threshold.
  joint-1-htr: &joint
    updates: 240
    batch_size: 32
    epoch_size: 7680
    save_every: 120
    lr: 0.0003
    warmup: 50
    unsupervised_start: 120
    mining_max_length: 24
  joint-2-htr: {<<: *joint, pair_filter: mutual_or_threshold}
  joint-1-mtr: {<<: *joint, validate_on: mtr}
  joint-2-mtr: {<<: *joint, validate_on: mtr, pair_filter: mutual_or_threshold}
  control: {<<: *joint, alpha: 1}

  # As in the paper, the baseline sees each pair once an epoch.
  ssnmt-1: &ssnmt {<<: *joint, alpha: 1, validate_on: parallel, epoch_size: 0, max_epochs: 2}
  ssnmt-2: {<<: *ssnmt, pair_filter: mutual_or_threshold}

export: {system: joint-1-htr}
