"""Phrase pairs: mined from shared contexts, verified once, and run backwards over real originals."""
