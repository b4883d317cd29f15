"""Sentence-pair extraction: vectors, nearest neighbours, margins and filters."""
