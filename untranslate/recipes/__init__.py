"""One package for each thing that `untranslate run` can make."""
