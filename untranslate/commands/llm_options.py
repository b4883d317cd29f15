"""The options that choose an LLM or a file of rewrites, which `rewrite` and `teach` share.

@with_outside_options
def command(source: ..., *, outside: Outside) -> None: ...
"""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from untranslate.rewriting.outside_settings import Outside


def _option(kind: Any, metavar: str, help: str, **limits: Any) -> Any:
    return Annotated[kind, typer.Option(metavar=metavar, help=help, **limits)]


_OPTIONS = {
    "proposals": _option(Path | None, "FILE", "Take edits from this rewrite of INPUT, line for line."),
    "llm": _option(str | None, "URL", "Take edits from an OpenAI-compatible server. Key: OPENAI_API_KEY."),
    "llm_model": _option(str | None, "NAME", "The model's name on that server."),
    "llm_prompt": _option(Path | None, "FILE", "Instructions to use in place of ours."),
    "llm_jobs": _option(int, "N", "Requests side by side.", min=1, max=256),
    "llm_max_tokens": _option(int, "N", "The longest answer, with its reasoning.", min=1),
    "llm_timeout": _option(float, "SECONDS", "How long to wait for one answer.", min=0.01, max=86_400),
    "llm_cache": _option(Path | None, "DIR", "Where answers are kept.  [default: ~/.cache/untranslate]"),
    "language": _option(str, "CODE", "The text's language, for --llm and --proposals."),
    "word_lists": _option(
        Path | None, "FILE", "The guard's word lists for it.  [default: ours, for en and de]"
    ),
    "entailment_model": _option(str | None, "NAME", "The guard's model for it: a name or a folder."),
}


def with_outside_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options. It receives them together, in its parameter `outside`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        outside = Outside(**{name: arguments.pop(name) for name in _OPTIONS})
        command(**arguments, outside=outside)

    parameters = [p for p in inspect.signature(command).parameters.values() if p.name != "outside"]
    parameters += [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=getattr(Outside, name), annotation=kind
        )
        for name, kind in _OPTIONS.items()
    ]
    # Typer reads both.
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
