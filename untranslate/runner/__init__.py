"""The engine of `untranslate run`: config files, stages, their records, and where they run."""
