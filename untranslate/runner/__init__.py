"""A config becomes stages, and stages become commands that run in a run folder."""
