# The paper's low-resource setting: the same files and model, with less of the data. Never run on a GPU.
extends: backtranslation-paper-high.yaml

data: {pairs: 200000, mono_lines: 1000000}
backtranslate: {shards: 4}
