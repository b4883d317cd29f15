"""Finds the prose in a file and puts edits back. Knows nothing of models."""
