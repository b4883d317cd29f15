"""From a line of text to subwords, and from a model's subwords back into that line."""
