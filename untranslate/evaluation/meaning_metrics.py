"""Metrics of what an output keeps of its source. Each adds figures to the rows, and may sign them."""

import math
import sys
from collections.abc import Callable

import numpy as np

from untranslate.errors import UserError
from untranslate.evaluation.defaults import ENTAILMENT_MODELS, default_bertscore_model
from untranslate.evaluation.request import Request
from untranslate.evaluation.statistics import Figure
from untranslate.evaluation.texts import Texts
from untranslate.meaning import facts as rules
from untranslate.meaning.damage import has_new_loop, length_is_off


def bertscore(texts: Texts, request: Request) -> str:
    from untranslate.evaluation.bertscore import BertScorer

    scorer = BertScorer(request.bertscore_model or default_bertscore_model(texts.language), request.device)
    if not scorer.is_tuned:
        note = f"we know no tuned layer for this BERTScore model, and read its last ({scorer.signature})"
        print(f"note: {note}; the bert-score package may read another", file=sys.stderr)
    floor = scorer.floor(texts.sources)
    for row, f1 in texts.per_pair(scorer.f1):
        row.figures["bertscore_f1"] = Figure.mean(f1)
        if floor < 1 and not math.isnan(floor):
            row.figures["bertscore_floor"] = Figure.mean([floor])
            row.figures["bertscore_rescaled"] = Figure.mean((f1 - floor) / (1 - floor))
    return f"bertscore:{scorer.signature}"


def entailment(texts: Texts, request: Request) -> str:
    from untranslate.pretrained import CLASSIFIER, entailment_probabilities, load_pretrained

    name = request.entailment_model or ENTAILMENT_MODELS.get(texts.language)
    if not name:
        raise UserError(f"name an entailment model for '{texts.language}' with --entailment-model")
    tokenizer, model = load_pretrained(name, CLASSIFIER, request.device)

    def both_ways(sources: list[str], outputs: list[str]) -> np.ndarray:
        """[pairs, 2] of bool: the source entails the output, and the output the source."""
        pairs = list(zip(sources, outputs, strict=True))
        entails = np.array([[source == output] * 2 for source, output in pairs])
        changed = [row for row, pair in enumerate(pairs) if all(pair) and pair[0] != pair[1]]
        for column, step in enumerate((1, -1)):
            asked = [pairs[row][::step] for row in changed]
            entails[changed, column] = entailment_probabilities(tokenizer, model, asked).argmax(1) == 0
        return entails

    for row, entails in texts.per_pair(both_ways):
        row.figures["entailment_forward"] = Figure.mean(entails[:, 0])
        row.figures["entailment_backward"] = Figure.mean(entails[:, 1])
        row.figures["entailment"] = Figure.mean(entails.all(1))
    return f"nli:{name.rstrip('/').rpartition('/')[2]}"


def facts(texts: Texts, request: Request) -> None:
    language = texts.language
    _add_share(texts, "numbers_kept", lambda old, new: rules.same_numbers(old, new, language))
    _add_share(texts, "names_kept", lambda old, new: rules.same_names(_undotted(old), _undotted(new)))
    if language in rules.NEGATIONS:
        _add_share(texts, "negations_kept", lambda old, new: rules.same_negations(old, new, language))
    else:
        print(f"note: negations are not checked in the language '{language}'", file=sys.stderr)


def _undotted(words: list[str]) -> list[str]:
    """`Mr.` and `U.S.` are the same names as `Mr` and `US`."""
    return [word.replace(".", "") for word in words]


def length(texts: Texts, request: Request) -> None:
    _add_share(texts, "length_off", length_is_off)
    lengths = [np.array([len(texts.words[line]) for line in row.lines]) for row in texts.aligned]
    for row, words in zip(texts.aligned, lengths, strict=True):
        row.figures["length_ratio"] = Figure(words, lengths[0])


def loops(texts: Texts, request: Request) -> None:
    _add_share(texts, "loops", has_new_loop)


def identical(texts: Texts, request: Request) -> None:
    for row in texts.aligned:
        row.figures["identical"] = Figure.count(
            [a == b for a, b in zip(texts.sources, row.lines, strict=True)]
        )


def _add_share(texts: Texts, key: str, holds: Callable[[list[str], list[str]], bool]) -> None:
    def check(sources: list[str], outputs: list[str]) -> np.ndarray:
        return np.array(
            [holds(texts.words[a], texts.words[b]) for a, b in zip(sources, outputs, strict=True)]
        )

    for row, hits in texts.per_pair(check):
        row.figures[key] = Figure.mean(hits)
