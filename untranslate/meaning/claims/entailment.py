"""Whether a sentence and its edit follow from each other, by a natural-language-inference model."""

from collections.abc import Sequence

from untranslate.errors import UserError

_CONTEXT_WORDS = 8


def default_model(language: str) -> str:
    return (
        "cross-encoder/nli-deberta-v3-small"
        if language == "en"
        else "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    )


def around_the_change(before: str, after: str) -> tuple[str, str]:
    """Far from the change, words cost time and hide it from the model."""
    old, new = before.split(), after.split()
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    start, cut = max(0, head - _CONTEXT_WORDS), max(0, tail - _CONTEXT_WORDS)
    return " ".join(old[start : len(old) - cut]), " ".join(new[start : len(new) - cut])


def _shared_start(one: list[str], other: list[str]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


class EntailmentModel:
    def __init__(self, name: str, device: str = "auto", threads: int | None = None) -> None:
        try:
            import torch

            from untranslate import pretrained
        except ImportError as error:
            raise UserError(
                f"the guard for --llm and --proposals needs {error.name}: pip install torch transformers"
            ) from None
        if threads:
            torch.set_num_threads(threads)
        self._pretrained = pretrained
        self._parts = pretrained.load_pretrained(name, pretrained.CLASSIFIER, device, dtype=torch.float32)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each pair, the probability that its first text entails its second."""
        return self._pretrained.entailment_probabilities(*self._parts, pairs)[:, 0].tolist()
