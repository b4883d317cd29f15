"""Whether source and output follow from each other, by a natural-language-inference model."""

import numpy as np
import torch

from untranslate.pretrained import entailment_label, load_pretrained, padded_batches


class EntailmentChecker:
    def __init__(self, name: str, device: str) -> None:
        self._tokenizer, self._model = load_pretrained(name, "AutoModelForSequenceClassification", device)
        self._label = entailment_label(name, self._model)

    @torch.no_grad()
    def both_ways(self, sources: list[str], outputs: list[str]) -> np.ndarray:
        """[pairs, 2] of bool: the source entails the output, and the output the source."""
        pairs = list(zip(sources, outputs, strict=True))
        entails = np.array([[source == output] * 2 for source, output in pairs])
        changed = np.flatnonzero([bool(source and output) and source != output for source, output in pairs])
        before, after = [sources[row] for row in changed], [outputs[row] for row in changed]
        for direction, sides in enumerate(((before, after), (after, before))):
            for rows, batch in padded_batches(self._tokenizer, self._model, *sides):
                verdicts = self._model(**batch).logits.argmax(-1) == self._label
                entails[changed[rows], direction] = verdicts.cpu().numpy()
        return entails
