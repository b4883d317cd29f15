"""The sources of edits. Each sees sentences, and knows nothing of files."""
