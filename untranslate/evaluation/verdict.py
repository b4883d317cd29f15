"""`meaning_kept`: one yes or no for a system, from the figures on meaning."""

from collections.abc import Mapping

import numpy as np

from untranslate.evaluation.statistics import Figure

AT_LEAST = {
    "bertscore_rescaled": 0.6,
    "numbers_kept": 0.95,
    "names_kept": 0.8,
    "negations_kept": 0.9,
    "entailment": 0.75,
}
AT_MOST = {"length_off": 0.15, "loops": 0.02}
# A source with a single distinct sentence has no floor to rescale by.
_F1_WITHOUT_A_FLOOR = 0.95
_FEWEST_LINES = 50


def on_changed_lines(figures: Mapping[str, Figure], changed: np.ndarray) -> dict[str, float]:
    """The figures to judge by. Over all lines, copies would hide a system whose every change is damage.

    Unchanged lines fill up a small sample, so that one false alarm does not decide.
    """
    rows = np.argsort(~changed, kind="stable")[: max(int(changed.sum()), _FEWEST_LINES)]
    return {key: figures[key].over(rows) for key in (*AT_LEAST, *AT_MOST, "bertscore_f1") if key in figures}


def failed_checks(figures: Mapping[str, float]) -> list[str]:
    """Meaning is kept when this is empty. A figure that was not computed is not held against a system."""
    at_least = (
        AT_LEAST if "bertscore_rescaled" in figures else AT_LEAST | {"bertscore_f1": _F1_WITHOUT_A_FLOOR}
    )
    low = [
        f"{key} {figures[key]:.3f} < {bound}"
        for key, bound in at_least.items()
        if figures.get(key, bound) < bound
    ]
    high = [
        f"{key} {figures[key]:.3f} > {bound}"
        for key, bound in AT_MOST.items()
        if figures.get(key, bound) > bound
    ]
    return low + high
