"""Judges, metrics and the report."""
