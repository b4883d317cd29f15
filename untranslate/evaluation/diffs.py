"""The edits between two lines of any length."""

from untranslate.text.edits import Edit, find_edits

_WINDOW = 120  # words; matching takes cubic time on text that repeats itself


def line_edits(source: list[str], output: list[str]) -> list[Edit]:
    """As `find_edits`, in time that grows only with the length."""
    edits: list[Edit] = []
    read = written = 0
    while read < len(source) or written < len(output):
        old, new = source[read : read + _WINDOW], output[written : written + _WINDOW]
        found, old_length, new_length = find_edits(old, new), len(old), len(new)
        more = read + old_length < len(source) or written + new_length < len(output)
        if more and found and found[-1].end == old_length and found[-1].start:
            cut = found.pop()  # The window's edge may have made it.
            old_length, new_length = cut.start, new_length - len(cut.words)
        edits += [Edit(edit.start + read, edit.end + read, edit.words) for edit in found]
        read, written = read + old_length, written + new_length
    return edits
