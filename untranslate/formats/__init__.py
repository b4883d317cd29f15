"""Finds the prose in a file and puts edits back. Knows nothing of models.

    document = open_document(path, fields=["messages[].content"])   # opening.py
    for unit in document.units:                                     # units.py: a row or a paragraph
        unit.line, unit.values("source")
        for text in unit.texts:
            text.field, text.value, text.passages

To write, hand every unit to `document.write`, after setting `unit.dropped` or `text.changes`.
`strings.read_string` does for a Python string what is done for a field.
"""
