"""Trains the editor on a file of edits, and its check on labelled proposals."""
