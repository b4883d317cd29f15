"""Scores texts and files as original or translated. No evaluation of a rewriter uses it."""
