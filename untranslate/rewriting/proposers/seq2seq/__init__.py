"""The fairseq models that `untranslate run` exports, as a proposer."""
