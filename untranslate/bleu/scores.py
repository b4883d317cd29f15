"""sacreBLEU's scores for a test set and its two sides, with intervals and paired tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from untranslate.bleu.origins import ORIGINAL, TRANSLATED, Origins
from untranslate.bleu.tokenisers import default_tokeniser
from untranslate.errors import UserError
from untranslate.evaluation.statistics import RESAMPLES, SEED, Figure, paired_test

SUBSETS = ("all", ORIGINAL, TRANSLATED)


@dataclass(frozen=True)
class _CorpusScore(Figure):
    """`values` is [segments, counts]: sacreBLEU's n-gram counts, which add up over any set of segments."""

    metric: Any = None

    def over(self, rows: Any) -> float:
        return float(self.metric._compute_score_from_stats(self.values[rows].sum(axis=0).tolist()).score)


def score_systems(
    outputs: Mapping[str, Sequence[str]],
    references: Sequence[Sequence[str | None]],
    origins: Origins,
    tokenize: str | None = None,
    language: str | None = None,
) -> list[dict[str, Any]]:
    """One object a system, as `untranslate bleu --json` prints it. The first system is the baseline.

    Without `tokenize`, the target `language` or the script of the references chooses the tokeniser.
    """
    return score_runs([outputs], references, origins, tokenize, language)


def score_runs(
    runs: Sequence[Mapping[str, Sequence[str]]],
    references: Sequence[Sequence[str | None]],
    origins: Origins,
    tokenize: str | None = None,
    language: str | None = None,
) -> list[dict[str, Any]]:
    """As `score_systems`, for the same systems trained several times.

    A segment's counts are added over the runs, so that a repeat does not pass for more test data.
    """
    outputs = {name: [run[name] for run in runs] for name in runs[0]}
    given: Any = references  # sacreBLEU takes None for a missing reference, though its types do not say so
    metrics = {
        "bleu": _bleu(tokenize or default_tokeniser(language, references[0]), given),
        "chrf": CHRF(references=given),
    }
    labels = np.array(origins.labels)
    rows = {subset: (labels == subset) | (subset == "all") for subset in SUBSETS}  # each [segments]
    figures = {
        name: {key: _figures(metric, texts, rows) for key, metric in metrics.items()}
        for name, texts in outputs.items()
    }
    baseline = next(iter(outputs))
    shared = {
        "sizes": {subset: int(chosen.sum()) for subset, chosen in rows.items()},
        "predicted_origins": origins.predicted,
        "notes": origins.notes(),
        "signatures": {
            key: f"{metric.get_signature()}|bs:{RESAMPLES}|seed:{SEED}" for key, metric in metrics.items()
        },
    }
    results = []
    for name, texts in outputs.items():
        details = {
            key: {
                subset: _details(figure, None if name == baseline else figures[baseline][key][subset])
                for subset, figure in figures[name][key].items()
            }
            for key in metrics
        }
        headline = {subset: figure and figure.value for subset, figure in figures[name]["bleu"].items()}
        empty = sum(not line.strip() for lines in texts for line in lines)
        results.append({"name": name, **headline, **details, "baseline": baseline, "empty": empty, **shared})
    return results


def _bleu(tokenize: str, references: Any) -> BLEU:
    try:
        return BLEU(tokenize=tokenize, references=references)
    except RuntimeError:
        if not tokenize.endswith("-mecab"):
            raise
        raise UserError(
            f"BLEU for this language needs the tokeniser {tokenize}: "
            f"run `pip install 'sacrebleu[{tokenize[:2]}]'`, or choose --tokenize char"
        ) from None


def _figures(
    metric: Any, texts: list[Sequence[str]], rows: dict[str, np.ndarray]
) -> dict[str, Figure | None]:
    counts = np.sum([metric._extract_corpus_statistics(lines, None) for lines in texts], axis=0)
    return {
        subset: _CorpusScore(counts[chosen], None, metric=metric) if chosen.any() else None
        for subset, chosen in rows.items()
    }


def _details(figure: Figure | None, baseline: Figure | None) -> dict[str, Any] | None:
    if figure is None:
        return None
    against_baseline = paired_test(baseline, figure) if baseline else None
    return {"score": figure.value, "interval": figure.interval, "against_baseline": against_baseline}
