"""Finds the sentences of two piles that say nearly the same: neighbours, margins and filters."""
