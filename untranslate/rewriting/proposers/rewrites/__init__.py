"""Proposals from what another system, or a person, made of the same text."""
