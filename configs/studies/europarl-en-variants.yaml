# The paper's variants on English Europarl, beside the two systems of the CPU config, with no round-trip
# model: the mTR variants are left out, and the baselines validate as the joint systems do.
extends: [variants.yaml, europarl-en-cpu.yaml]

roundtrip: null
systems:
  joint-1-mtr: null
  joint-2-mtr: null
  ssnmt-1: {validate_on: htr}
  ssnmt-2: {validate_on: htr}

export: {system: joint}
evaluate: {metrics: null, bertscore_model: null}
