"""The instructions and examples that go before each sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.text.lines import read_lines

Markers = Mapping[str, Sequence[str]]  # The phrases that mark `translated` text, and `original` text.

_BUNDLED = Path(__file__).with_name("prompts")
_EXAMPLE = re.compile(r"^Before:(.+)\nAfter:(.+)$", re.MULTILINE | re.IGNORECASE)
_SLOT = re.compile(r"\{(translated|original)\}")


@dataclass(frozen=True)
class Prompt:
    instructions: str
    examples: tuple[tuple[str, str], ...] = ()

    @classmethod
    def load(cls, path: Path | None, language: str, markers: Markers | None = None) -> "Prompt":
        """From a file or, for None, ours. A `Before:` line and the `After:` line below it are an example."""
        if path is None and not (path := _BUNDLED / f"{language}.txt").is_file():
            raise UserError(f"we have no prompt for the language {language}: name one with --llm-prompt")
        text = "\n".join(read_lines(path))
        if markers and not _SLOT.search(text):
            raise UserError(f"{path} has no {{translated}} or {{original}} to hold the phrases of --original")
        lines = _filled(_EXAMPLE.sub("", text).splitlines(), markers or {})
        if not (instructions := "\n".join(lines).strip()):
            raise UserError(f"{path} holds no instructions")
        return cls(instructions, tuple((old.strip(), new.strip()) for old, new in _EXAMPLE.findall(text)))

    def messages(self, sentence: str) -> list[dict[str, str]]:
        """The sentence comes last and alone, so that a server can reuse its work on all before it."""
        turns = [("system", self.instructions)]
        for before, after in self.examples:
            turns += [("user", before), ("assistant", after)]
        return [{"role": role, "content": content} for role, content in [*turns, ("user", sentence)]]


def _filled(lines: list[str], markers: Markers) -> list[str]:
    """A line with a slot for which there are no phrases is left out."""
    return [
        _SLOT.sub(lambda slot: " | ".join(markers[slot[1]]), line)
        for line in lines
        if all(map(markers.get, _SLOT.findall(line)))
    ]
