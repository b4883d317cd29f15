"""`meaning_kept`: one yes or no for a system, from the figures on meaning."""

from collections.abc import Mapping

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
