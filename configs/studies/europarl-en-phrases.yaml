# Trains the bundled model on English Europarl, and beside it the paper's two systems at the same size.
# `--stage export` trains the bundled model alone.
extends: [../phrases.yaml, europarl-en-cpu.yaml]

export: {system: phrase}
phrases: {budget: 1200}
