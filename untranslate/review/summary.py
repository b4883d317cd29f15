"""The line that sums up a run."""

from collections import Counter
from collections.abc import Sequence

from untranslate.formats.names import RECORDS
from untranslate.formats.units import Document, Unit
from untranslate.rewriting.findings import Finding

_NOUNS = {"lines": "lines", "po": "messages", "xliff": "segments", **dict.fromkeys(RECORDS, "fields")}


class Summary:
    """Counts texts, edits, and the reasons for which text was left alone."""

    def __init__(self) -> None:
        self.files = self.texts = self.changed = self.kept = self.refused = 0
        self.hints: list[str] = []
        self.left_alone: Counter[str] = Counter()
        self._nouns: set[str] = set()

    def add(self, document: Document, unit: Unit, findings: Sequence[Finding]) -> None:
        self.texts += sum(bool(text.value.strip()) for text in unit.texts)
        self.changed += sum(bool(text.changes) for text in unit.texts)
        self.kept += sum(finding.kept for finding in findings)
        self.refused += sum(bool(finding.decision and not finding.kept) for finding in findings)
        self.left_alone.update(finding.notes[0].reason for finding in findings if not finding.decision)

    def finish(self, document: Document) -> None:
        """Once its units are used up."""
        self.files += 1
        self._nouns.add(_NOUNS.get(document.format, "paragraphs"))
        self.left_alone += document.skipped
        self.hints += document.hints

    def lines(self, *, written: bool) -> list[str]:
        noun = min(self._nouns) if len(self._nouns) == 1 else "texts"
        where = f" in {self.files:,} files" if self.files > 1 else ""
        left = "".join(f"; {reason}: {count:,}" for reason, count in self.left_alone.most_common())
        return [
            *(f"note: {hint}" for hint in self.hints),
            f"{self.changed:,} of {self.texts:,} {noun}{where} {'changed' if written else 'would change'}; "
            f"edits kept: {self.kept:,}, refused: {self.refused:,}{left}",
        ]
