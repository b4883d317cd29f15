"""The paper's judge: a pretrained encoder, fine-tuned to classify."""

import copy
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tqdm import tqdm

from untranslate.judges.judge import accuracy
from untranslate.judges.recipe import EncoderRecipe
from untranslate.meaning.vocabulary import reads_as_english
from untranslate.pretrained import CLASSIFIER, has_bfloat16, load_pretrained, padded_batches
from untranslate.text.tokens import plain_typography

_TRAINING_TOKENS = 128
_BATCHES_SORTED_TOGETHER = 50


class EncoderJudge:
    kind = "encoder"

    def __init__(self, tokenizer: Any, model: Any) -> None:
        self._tokenizer, self._model = tokenizer, model

    @classmethod
    def load(cls, folder: Path, device: str) -> "EncoderJudge":
        return cls(*load_pretrained(str(folder), CLASSIFIER, device, use_safetensors=True))

    @property
    def is_english(self) -> bool:
        return getattr(self._model.config, "judge_is_english", False)

    def save(self, folder: Path) -> None:
        self._tokenizer.save_pretrained(folder)
        self._model.save_pretrained(folder)

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        self._model.eval()
        found = np.zeros(len(texts))
        for rows, batch in padded_batches(self._tokenizer, self._model, list(map(plain_typography, texts))):
            found[rows] = self._logits(batch).softmax(-1)[:, 1].cpu().numpy()
        return found

    def _logits(self, batch: Any) -> torch.Tensor:
        """[batch, 2]"""
        if self._model.config.judge_pooling == "first":
            return self._model(**batch).logits
        states = self._model.base_model(**batch).last_hidden_state  # [batch, time, width]
        mask = batch["attention_mask"].unsqueeze(-1)
        # As a sequence of one position, the mean suits the heads of both BERT and RoBERTa.
        return self._model.classifier(
            (states * mask).sum(1, keepdim=True) / mask.sum(1, keepdim=True)
        ).flatten(1)

    @classmethod
    def train(
        cls,
        piles: tuple[list[str], list[str]],
        dev: tuple[list[str], list[str]],
        recipe: EncoderRecipe,
        *,
        device: str,
        seed: int,
    ) -> "EncoderJudge":
        """`piles` and `dev` are (originals, translations). The epoch that is best on `dev` is kept."""
        torch.manual_seed(seed)
        depth = {"num_hidden_layers": recipe.layers} if recipe.layers else {}
        # On a CPU, the fused attention's backward pass in bfloat16 takes as long as all the rest.
        options: dict[str, Any] = depth | {"num_labels": 2, "attn_implementation": "eager"}
        judge = cls(*load_pretrained(recipe.model, CLASSIFIER, device, **options))
        judge._model.config.judge_pooling = recipe.pooling
        judge._model.config.judge_is_english = reads_as_english(" ".join(piles[0][:200]).split())
        best_accuracy, best_weights = -1.0, None
        for epoch in judge._epochs(*piles, recipe, np.random.default_rng(seed)):
            if recipe.epochs == 1:
                return judge
            score = accuracy(judge, *dev)
            print(f"epoch {epoch}: dev accuracy {score:.1%}", file=sys.stderr)
            if score > best_accuracy:
                best_accuracy, best_weights = score, copy.deepcopy(judge._model.state_dict())
        judge._model.load_state_dict(best_weights)
        return judge

    def _epochs(
        self, originals: list[str], translations: list[str], recipe: EncoderRecipe, rng: np.random.Generator
    ) -> Iterator[int]:
        """Train, and yield the number of each epoch as it ends."""
        model, texts = self._model, list(map(plain_typography, originals + translations))
        ids = self._tokenizer(texts, truncation=True, max_length=_TRAINING_TOKENS)["input_ids"]
        lengths = np.array(list(map(len, ids)))
        steps = -(-len(ids) // recipe.batch_size) * recipe.epochs
        optimiser = torch.optim.AdamW(model.parameters(), lr=recipe.lr, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(
            optimiser, min(recipe.warmup, steps // 2), steps
        )
        with tqdm(total=steps, unit="update", disable=None) as progress:
            for epoch in range(1, recipe.epochs + 1):
                model.train(recipe.epochs > 1)  # Where no line is seen twice, dropout only costs time.
                for rows in _batches(lengths, recipe.batch_size, rng):
                    batch = self._tokenizer.pad(
                        {"input_ids": [ids[row] for row in rows]}, return_tensors="pt"
                    ).to(model.device)
                    labels = torch.from_numpy(rows >= len(originals)).long().to(model.device)
                    with torch.autocast(
                        model.device.type, torch.bfloat16, enabled=has_bfloat16(model.device)
                    ):
                        loss = torch.nn.functional.cross_entropy(self._logits(batch), labels)
                    loss.backward()
                    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                    optimiser.step()
                    schedule.step()
                    optimiser.zero_grad()
                    progress.update()
                yield epoch


def _batches(lengths: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Random batches of like length, since padding is wasted work."""
    shuffled, pool = rng.permutation(len(lengths)), size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool):
        rows = shuffled[start : start + pool]
        rows = rows[np.argsort(lengths[rows], kind="stable")]
        for offset in rng.permutation(range(0, len(rows), size)):
            yield rows[offset : offset + size]
