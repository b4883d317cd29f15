"""What a sentence claims, as far as word lists and an entailment model can tell."""
