"""The study of Marie et al. (2020): tagged back-translation, scored by the origin of the source."""
