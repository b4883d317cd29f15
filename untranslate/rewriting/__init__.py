"""The model folder, fast decoding, the meaning guard, and rewriting of files."""
