"""Engines for proposers that we do not control: a file of rewrites, and an LLM."""

from collections.abc import Iterable
from pathlib import Path

from untranslate.errors import UserError
from untranslate.meaning.claims.entailment import EntailmentModel, default_model
from untranslate.meaning.claims.word_lists import WordLists, load_word_lists
from untranslate.rewriting.engine import Engine
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.models import BUNDLED
from untranslate.rewriting.outside_checks import ClaimCheck, EntailmentCheck, Risks
from untranslate.rewriting.outside_settings import Outside
from untranslate.rewriting.proposals import Proposer
from untranslate.rewriting.proposers.llm.prompt import Markers, Prompt
from untranslate.rewriting.workers import usable_cores


def outside_engine(
    outside: Outside,
    source: Path | None,
    *,
    strength: float = 0.5,
    guard: bool = True,
    device: str = "auto",
    threads: int | None = None,
    keep: Iterable[str] = (),
    markers: Markers | None = None,
) -> Engine:
    """The engine that `outside` chooses for the input `source`. `markers` go into an LLM's prompt."""
    if not 0 <= strength <= 1:
        raise UserError(f"the strength must lie between 0 and 1, not {strength}")
    lists = load_word_lists(outside.language, outside.word_lists)
    if outside.proposals:
        proposer = _rewrites_proposer(source, outside.proposals, outside.language, lists)
    else:
        proposer = _llm_proposer(outside, lists, markers)
    if not guard:
        return Engine(proposer, Guard(outside.language, keep=keep, enabled=False))
    return Engine(proposer, outside_guard(outside, lists, strength, device, threads, keep))


def outside_guard(
    outside: Outside,
    lists: WordLists,
    strength: float = 0.5,
    device: str = "auto",
    threads: int | None = None,
    keep: Iterable[str] = (),
) -> Guard:
    """The guard with its further checks. Loads the entailment model, and for English the editor's check."""
    model = EntailmentModel(outside.entailment_model or default_model(outside.language), device, threads)
    claims = ClaimCheck(lists, strength, bundled_risks(threads) if outside.language == "en" else None)
    return Guard(outside.language, keep=keep, checks=(claims, EntailmentCheck(model, strength)))


def bundled_risks(threads: int | None) -> Risks:
    """The bundled editor's check, which has also learned from graded edits of large models."""
    from untranslate.rewriting.proposers.editor.folder import CHECK, load_features

    return load_features(BUNDLED["editor"] / CHECK, threads or usable_cores()).risks


def spending(engine: Engine) -> dict[str, int]:
    """For the summary: an LLM's requests, tokens and cached answers so far. Empty for any other engine."""
    return dict(getattr(engine.proposer, "counts", {}))


def _rewrites_proposer(source: Path | None, rewrites: Path, language: str, lists: WordLists) -> Proposer:
    from untranslate.rewriting.proposers.rewrites.proposer import RewritesProposer

    if source is None or (source.exists() and not source.is_file()):
        raise UserError("with --proposals the input is read twice, so name a file")
    return RewritesProposer(source, rewrites, language, lists)


def _llm_proposer(outside: Outside, lists: WordLists, markers: Markers | None) -> Proposer:
    from untranslate.rewriting.proposers.llm.cache import AnswerCache, default_folder
    from untranslate.rewriting.proposers.llm.proposer import LlmProposer
    from untranslate.rewriting.proposers.llm.server import ChatServer

    url, model = outside.llm or "", outside.llm_model or ""
    return LlmProposer(
        ChatServer(url, model, max_tokens=outside.llm_max_tokens, timeout=outside.llm_timeout),
        Prompt.load(outside.llm_prompt, outside.language, markers),
        AnswerCache(outside.llm_cache or default_folder()),
        outside.language,
        lists,
        outside.llm_jobs,
    )
