# Every row of Table 2b: the systems of table2-en.yaml with the German data and settings.
# This config has never run on a GPU.
extends: [table2-en.yaml, ../paper-de-all.yaml]
