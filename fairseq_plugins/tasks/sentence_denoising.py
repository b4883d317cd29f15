"""BART-style pretraining, one sentence a sample.

fairseq's own `denoising` task packs sentences together, starts them with BOS and enlarges the
dictionary, so its checkpoints could not start a `style_transfer` model.
"""

from pathlib import Path
from typing import Any

from fairseq.tasks import register_task

from fairseq_plugins.data.datasets import PairDataset, fitting, load_sentences, noised_rows
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask


@register_task("sentence_denoising", dataclass=MonolingualConfig)
class SentenceDenoisingTask(MonolingualTask):
    def load_dataset(self, split: str, **_: Any) -> None:
        sentences = load_sentences(Path(self.cfg.data) / split, self.dictionary)
        self.datasets[split] = PairDataset(
            sentences,
            sentences,
            noised_rows(fitting(sentences, min(self.max_positions()))),
            self.dictionary,
            noiser=self.noiser(),
            seed=self.cfg.seed,
            fixed_noise=split != "train",
        )
