"""Refuses an option that is given twice, where the parser would silently keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from untranslate.errors import UserError


class NoSilentRepeats(TyperGroup):
    """The root command. It checks every subcommand; an option that takes a list may be repeated."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        command, words = self, list(args)
        while words and words[0] in getattr(command, "commands", {}):
            command = command.commands[words.pop(0)]  # type: ignore[assignment]
        # Any other mistake is left for the real parse to report.
        parser = command.make_parser(command.context_class(command, resilient_parsing=True))
        given: Counter[Any] = Counter(parser.parse_args(list(words))[2])
        for option, times in given.items():
            if times > 1 and not option.multiple:
                _refuse(option, words)
        return super().resolve_command(ctx, args)


def _refuse(option: Any, words: list[str]) -> None:
    if not option.is_flag:
        raise UserError(f"{max(option.opts, key=len)} is given more than once, but takes one value")
    if set(words) & set(option.opts) and set(words) & set(option.secondary_opts):
        raise UserError(f"give {option.opts[0]} or {option.secondary_opts[0]}, not both")
