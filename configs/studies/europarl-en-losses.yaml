# Does either unsupervised loss help once the pairs are good? Four systems go on from the bundled model's
# for the same number of updates. The findings are in docs/papers.md.
extends: europarl-en-phrases.yaml

systems:
  ssnmt: null
  joint: null
  control: &further
    init: phrase
    pairs: synthetic
    validate_on: synthetic
    alpha: 1
    updates: 200
    batch_size: 32
    save_every: 200
    lr: 0.0003
    warmup: 20
    schedule: linear
    dropout: 0
    label_smoothing: 0
    unsupervised_start: 0
  joint-fluency: {<<: *further, alpha: 0.9, beta: 0.3, gamma: 0}
  joint-similarity: {<<: *further, alpha: 0.9, beta: 0, gamma: 300, frozen_similarity_encoder: true}
  joint-both: {<<: *further, alpha: 0.9, beta: 0.3, gamma: 300, frozen_similarity_encoder: true}
