"""Shows edits to people, and takes their decisions."""
