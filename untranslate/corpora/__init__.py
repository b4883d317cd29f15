"""Readers for public corpora and test sets."""
