"""Classifiers of original against translated text. They evaluate, and never steer a rewriter."""
