# Every row of Table 2a of Jalota et al. 2023, for GPUs; docs/papers.md is the guide.
# The six systems share preparation, pretraining and the judges. This config has never run on a GPU.
extends: ../paper-en-all.yaml

# `ssnmt` and `joint` are the rows Self-Supervised [1] and Joint Training [1]-hTR.
# [1] takes pairs that rank first under both representations; [2] also those over the threshold.
systems:
  ssnmt-2: {like: ssnmt, pair_filter: mutual_or_threshold}
  joint-2-htr: {like: joint, pair_filter: mutual_or_threshold}
  joint-1-mtr: {like: joint, validate_on: mtr}
  joint-2-mtr: {like: joint, validate_on: mtr, pair_filter: mutual_or_threshold}

export: {system: joint}

# For --slurm: the guide's estimates, with a margin. A job that nears its limit requeues itself and resumes.
resources:
  slurm:
    all: {time: "2:00:00", mem: 16G}
    dae: {time: "12:00:00"}
    lm: {time: "4:00:00"}
    ssnmt: {time: "6:00:00"}
    joint: {time: "12:00:00", mem: 24G}
    judge-encoder: {time: "8:00:00"}  # It cannot resume, and nor can evaluate.
    evaluate: {time: "8:00:00", mem: 24G}
