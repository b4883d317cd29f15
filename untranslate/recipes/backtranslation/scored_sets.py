"""The dev and test sets as a run keeps them: one JSON file each, whatever format they came in."""

from dataclasses import asdict, dataclass
from pathlib import Path

from untranslate.bleu.origins import Origins
from untranslate.files import read_versioned, write_versioned

FORMAT = 1


@dataclass(frozen=True)
class ScoredSet:
    sources: list[str]
    references: list[list[str | None]]  # [translator][segment]
    origins: Origins

    @property
    def targets(self) -> list[str]:
        """For each segment, its first reference."""
        return [next(filter(None, texts), "") for texts in zip(*self.references, strict=True)]

    def save(self, path: Path) -> None:
        write_versioned(path, FORMAT, asdict(self))


def load_sets(prepared: Path) -> dict[str, ScoredSet]:
    """Dev and every test set, by name."""
    sets = {}
    for path in sorted((prepared / "sets").glob("*.json")):
        content = read_versioned(path, FORMAT, "a test set")
        sets[path.stem] = ScoredSet(content["sources"], content["references"], Origins(**content["origins"]))
    return sets
