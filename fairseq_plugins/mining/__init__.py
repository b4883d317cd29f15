"""Mining with a fairseq encoder: during training, and for `untranslate mine`."""
