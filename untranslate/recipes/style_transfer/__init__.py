"""Jalota et al. 2023: a rewriter trained from originals and translations that are not paired."""
