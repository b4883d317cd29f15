"""BLEU and chrF by the origin of the source."""
