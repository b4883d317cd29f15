"""The editor, a fine-tuned BART, and the learned check of its edits."""
