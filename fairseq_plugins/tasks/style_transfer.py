"""Translated to original style, trained on pairs that the model mines for itself at each epoch."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task
from omegaconf import II
from torch import Tensor, nn

from fairseq_plugins.data.datasets import Joined, PairDataset, cycled, fitting, load_sentences, noised_rows
from fairseq_plugins.mining.online import PairMiner
from fairseq_plugins.models.frozen import load_frozen, load_language_model
from fairseq_plugins.stopping import StoppingRule
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from fairseq_plugins.validation import UnsupervisedValidator
from untranslate.errors import UserError
from untranslate.mining.filters import FILTERS
from untranslate.mining.settings import MiningSettings

FilterChoice: Any = ChoiceEnum(list(FILTERS))
PatienceChoice: Any = ChoiceEnum(["validations", "epochs"])
ValidationChoice: Any = ChoiceEnum(["unsupervised", "parallel"])


def _option(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass
class StyleTransferConfig(MonolingualConfig):
    train_pairs: Optional[str] = _option(None, "binarised aligned pairs to train on, in place of mining")
    pair_filter: FilterChoice = _option(MiningSettings.filter, "which mined pairs are accepted")
    margin_threshold: float = _option(
        MiningSettings.threshold, "the margin that the two threshold filters ask for"
    )
    neighbours: int = _option(MiningSettings.neighbours, "k of the ratio margin")
    max_pairs: int = _option(MiningSettings.max_pairs, "keep only so many pairs, by margin; 0 keeps all")
    mining_max_length: int = _option(0, "mine only among sentences of at most this many tokens; 0: all")
    epoch_size: int = _option(0, "samples between two minings; 0: all translations, or all pairs at alpha 1")
    denoising_share: float = _option(0.0, "share of supervised samples that are noised originals")
    lm_path: Optional[str] = _option(None, "checkpoint of the originals' language model")
    lm_dict: Optional[str] = _option(None, "its dictionary; by default dict.txt beside the checkpoint")
    similarity_encoder: Optional[str] = _option(None, "checkpoint whose frozen encoder serves in Eq. 5")
    validation: ValidationChoice = _option("unsupervised", "LM entropy plus BERTScore, or loss on pairs")
    patience_in: PatienceChoice = _option("validations", "what --patience counts")
    valid_data: Optional[str] = _option(None, "binarised aligned pairs to validate on, in place of DATA")
    valid_sentences: int = _option(500, "validate on at most this many sentences")
    valid_min_similarity: float = _option(0.5, "outputs below this rescaled BERTScore count as damaged")
    bertscore_model: str = _option("FacebookAI/roberta-base", "name or folder of the validation encoder")
    text_language: str = _option("en", "language code, for detokenising")
    train_subset: str = II("dataset.train_subset")
    save_dir: str = II("checkpoint.save_dir")


@register_task("style_transfer", dataclass=StyleTransferConfig)
class StyleTransferTask(MonolingualTask):
    """DATA holds dict.txt, and the folders `original` and `translated` of binarised splits."""

    def __init__(self, cfg: StyleTransferConfig) -> None:
        super().__init__(cfg)
        self._model: Any = None
        self._miner: PairMiner | None = None  # None unless the task is set up to train
        self._joint = False
        self._language_model: nn.Module | None = None
        self._frozen_encoder: nn.Module | None = None
        self._validator: UnsupervisedValidator | None = None

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> nn.Module:
        self._model = super().build_model(cfg, from_checkpoint)
        return self._model

    def build_criterion(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        """Only training and validation come here, so this is where their helpers are loaded."""
        if getattr(cfg, "_name", None) != "joint_style_transfer":
            raise UserError("the task style_transfer needs --criterion joint_style_transfer")
        # conda-forge's fairseq has no `from_checkpoint`, and our criterion has no use for it.
        criterion, own = super().build_criterion(cfg), self.cfg
        self._joint = cfg.alpha < 1
        StoppingRule(cfg.unsupervised_start if self._joint else 0, str(own.patience_in) == "epochs").install()
        if own.lm_path:
            dictionary = Path(own.lm_dict) if own.lm_dict else Path(own.lm_path).with_name("dict.txt")
            self._language_model = load_language_model(Path(own.lm_path), dictionary, self.dictionary_path)
        if own.similarity_encoder:
            self._frozen_encoder = load_frozen(Path(own.similarity_encoder), self).get_submodule("encoder")
        pair_filter: Any = str(own.pair_filter)
        settings = MiningSettings(pair_filter, own.margin_threshold, own.neighbours, own.max_pairs)
        longest = min(*self.max_positions(), own.mining_max_length or own.max_source_positions)
        self._miner = PairMiner(settings, self.dictionary, Path(own.save_dir), longest)
        return criterion

    def language_model(self, model: nn.Module) -> nn.Module:
        assert self._language_model is not None
        return self._language_model.to(next(model.parameters()))

    def similarity_encoder(self, model: Any) -> nn.Module:
        frozen = self._frozen_encoder
        return model.encoder if frozen is None else frozen.to(next(model.parameters()))

    def has_sharded_data(self, split: str) -> bool:
        return True  # This is what makes fairseq ask for the training set again at each epoch.

    def load_dataset(self, split: str, epoch: int = 1, **_: Any) -> None:
        if self._miner is None:
            sentences = self._load(self.cfg.data, "translated", split)
            self.datasets[split] = self.build_dataset_for_inference(sentences, sentences.sizes)
        elif split == self.cfg.train_subset:
            self.datasets[split] = self._training_set(self._miner, split, epoch)
        else:
            self.datasets[split] = self._validation_set(split)

    def _load(self, folder: str, side: str, split: str) -> Any:
        return load_sentences(Path(folder) / side / split, self.dictionary)

    def _aligned(self, folder: str, split: str) -> tuple[Any, Any, np.ndarray]:
        """Sources, targets, and the indices at which both fit the model."""
        sources, targets = (self._load(folder, side, split) for side in ("translated", "original"))
        if len(targets) != len(sources):
            raise UserError(f"{folder} has {len(sources)} translations for {len(targets)} originals")
        limit = min(self.max_positions())
        return sources, targets, np.intersect1d(fitting(sources, limit), fitting(targets, limit))

    def _training_set(self, miner: PairMiner, split: str, epoch: int) -> PairDataset:
        cfg = self.cfg
        translated, original = (self._load(cfg.data, side, split) for side in ("translated", "original"))
        sources = translated
        if cfg.train_pairs:
            sources, original, aligned = self._aligned(cfg.train_pairs, split)
            pairs = np.stack([aligned, aligned], axis=1)
        else:
            pairs = miner.pairs_for(epoch, self._model, translated, original)
        translations, originals = (
            fitting(side, min(self.max_positions())) for side in (translated, original)
        )
        size = cfg.epoch_size or (
            len(translations) if self._joint else round(len(pairs) / (1 - cfg.denoising_share))
        )
        noised = int(size * cfg.denoising_share)
        rng = np.random.default_rng([cfg.seed, epoch])
        if cfg.train_pairs and self._joint:
            # The unsupervised losses still see real translations, which follow the pairs' sources.
            translations, sources = translations + len(sources), Joined(sources, translated)
        return PairDataset(
            sources,
            original,
            np.concatenate([cycled(pairs, size - noised, rng), noised_rows(cycled(originals, noised, rng))]),
            self.dictionary,
            noiser=self.noiser() if noised else None,
            unpaired=cycled(translations, size, rng) if self._joint else None,
            seed=cfg.seed + epoch,
        )

    def _validation_set(self, split: str) -> PairDataset:
        cfg = self.cfg
        sources = targets = self._load(cfg.valid_data or cfg.data, "translated", split)
        indices = fitting(sources, min(self.max_positions()))
        if str(cfg.validation) == "parallel":
            if not cfg.valid_data:
                raise UserError("--validation parallel needs --valid-data, a folder of aligned round trips")
            sources, targets, indices = self._aligned(cfg.valid_data, split)
        elif not cfg.lm_path:
            raise UserError("validation without parallel data needs --lm-path")
        indices = indices[: cfg.valid_sentences]
        if str(cfg.validation) == "unsupervised":
            self._validator = UnsupervisedValidator(
                [sources[int(index)] for index in indices],
                self.dictionary,
                bertscore_model=cfg.bertscore_model,
                language=cfg.text_language,
                min_similarity=cfg.valid_min_similarity,
            )
        return PairDataset(sources, targets, np.stack([indices, indices], axis=1), self.dictionary)

    def train_step(
        self,
        sample: dict[str, Any],
        model: Any,
        criterion: Any,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> tuple[Tensor, int, dict[str, Any]]:
        def at_this_update(model: Any, sample: dict[str, Any]) -> Any:
            return criterion(model, sample, update_num)

        return super().train_step(sample, model, at_this_update, optimizer, update_num, ignore_grad)

    def valid_step(
        self, sample: dict[str, Any], model: Any, criterion: Any
    ) -> tuple[Tensor, int, dict[str, Any]]:
        if self._validator is None:
            return super().valid_step(sample, model, criterion)
        model.eval()
        source = sample["net_input"]["src_tokens"]
        # The score is logged as `loss`, which drives checkpoint selection and patience by default.
        log = self._validator.score_model(model, self.language_model(model), source)
        counts = {"sample_size": len(source), "nsentences": len(source), "ntokens": sample["ntokens"]}
        return torch.tensor(log["loss"]), len(source), log | counts
