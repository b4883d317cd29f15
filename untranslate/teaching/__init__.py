"""Turns guarded proposals for a corpus into a file of edits, from which an editor can learn."""
