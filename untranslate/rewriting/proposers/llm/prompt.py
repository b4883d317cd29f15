"""The instructions and examples that go before each sentence."""

import re
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.text.lines import read_lines

_BUNDLED = Path(__file__).with_name("prompts")
_EXAMPLE = re.compile(r"^Before:(.+)\nAfter:(.+)$", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Prompt:
    instructions: str
    examples: tuple[tuple[str, str], ...] = ()

    @classmethod
    def load(cls, path: Path | None, language: str) -> "Prompt":
        """From a file or, for None, ours. A `Before:` line and the `After:` line below it are an example."""
        if path is None and not (path := _BUNDLED / f"{language}.txt").is_file():
            raise UserError(f"we have no prompt for the language {language}: name one with --llm-prompt")
        text = "\n".join(read_lines(path))
        if not (instructions := _EXAMPLE.sub("", text).strip()):
            raise UserError(f"{path} holds no instructions")
        return cls(instructions, tuple((old.strip(), new.strip()) for old, new in _EXAMPLE.findall(text)))

    def extended(self, advice: str) -> "Prompt":
        return Prompt(f"{self.instructions}\n\n{advice}".strip(), self.examples)

    def messages(self, sentence: str) -> list[dict[str, str]]:
        """The sentence comes last and alone, so that a server can reuse its work on all before it."""
        turns = [("system", self.instructions)]
        for before, after in self.examples:
            turns += [("user", before), ("assistant", after)]
        return [{"role": role, "content": content} for role, content in [*turns, ("user", sentence)]]
