"""What both tasks share: one dictionary for both sides, the noise settings, and inference."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from fairseq.data import Dictionary, LanguagePairDataset
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask
from omegaconf import II, MISSING

from fairseq_plugins.compat import KeepsPatience
from fairseq_plugins.data.noising import Noiser
from untranslate.errors import UserError


@dataclass
class MonolingualConfig(FairseqDataclass):
    data: str = field(default=MISSING, metadata={"help": "the folder of binarised data"})
    max_source_positions: int = field(default=512, metadata={"help": "most tokens in an input"})
    max_target_positions: int = field(default=512, metadata={"help": "most tokens in an output"})
    mask_rates: str = field(
        default="0.3",
        metadata={"help": "share of tokens masked; of several (0,0.1,0.3) a sentence draws one"},
    )
    random_rate: float = field(
        default=0.1, metadata={"help": "share of masks that are a random token instead"}
    )
    span_length: float = field(default=3.5, metadata={"help": "mean of the Poisson length of masked spans"})
    seed: int = II("common.seed")
    # A persistent data worker keeps its copy of the dataset, and with it the first epoch's noise.
    persistent_workers: bool = field(default=False, metadata={"help": "leave this off"})


class MonolingualTask(KeepsPatience, FairseqTask):
    def __init__(self, cfg: Any) -> None:
        super().__init__(cfg)
        # Sharp softmaxes, Gumbel's above all, are full of denormal numbers, which are slow on a CPU.
        torch.set_flush_denormal(True)
        self.dictionary_path = Path(cfg.data) / "dict.txt"
        if not self.dictionary_path.is_file():
            raise UserError(f"{self.dictionary_path} does not exist; run the preparation stage first")
        self.dictionary = Dictionary.load(str(self.dictionary_path))

    @classmethod
    def setup_task(cls, cfg: Any, **_: Any) -> "MonolingualTask":
        return cls(cfg)

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def max_positions(self) -> tuple[int, int]:
        return self.cfg.max_source_positions, self.cfg.max_target_positions

    def noiser(self) -> Noiser:
        rates = tuple(float(rate) for rate in str(self.cfg.mask_rates).split(","))
        return Noiser.build(self.dictionary, rates, self.cfg.random_rate, self.cfg.span_length)

    def build_dataset_for_inference(self, src_tokens: Any, src_lengths: Any, **_: Any) -> LanguagePairDataset:
        return LanguagePairDataset(
            src_tokens, src_lengths, self.dictionary, left_pad_source=False, shuffle=False
        )
