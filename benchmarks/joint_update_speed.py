"""Times a joint update against one with a beam-5 first pass and the source encoded three times.

    python benchmarks/joint_update_speed.py RUN_FOLDER [--stage dae]

Both start from that stage's model, take the same batches in turn, and differ in the unsupervised part alone.
"""

import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor

from fairseq_plugins import losses
from fairseq_plugins.criterions.joint_style_transfer import (
    JointStyleTransferConfig,
    JointStyleTransferCriterion,
)
from fairseq_plugins.data.datasets import PairDataset, load_sentences, pad_batch
from fairseq_plugins.decoding import decode_stepwise, greedy_decode, without_dropout
from fairseq_plugins.gumbel import gumbel_softmax
from fairseq_plugins.models.frozen import load_frozen, load_language_model
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from untranslate.mining.vectors import sum_states
from untranslate.runner.step import run_step


class Baseline(JointStyleTransferCriterion):
    def unsupervised_losses(self, model: Any, source: Tensor) -> tuple[Tensor, Tensor]:
        dictionary = self.task.target_dictionary
        pad, eos, lengths = dictionary.pad(), dictionary.eos(), source.ne(dictionary.pad()).sum(1)
        with without_dropout(model):
            search = SequenceGenerator([model], dictionary, beam_size=5, max_len_a=1.5, max_len_b=10)
            found = search.generate([model], {"net_input": {"src_tokens": source, "src_lengths": lengths}})
            tokens = pad_batch([beam[0]["tokens"] for beam in found], dictionary)  # [batch, output time]
            encoded = model.encoder(source, lengths)
            logits = losses.real_logits(model.decoder, tokens, pad=pad, eos=eos, encoder_out=encoded)
            soft = gumbel_softmax(logits, self.cfg.tau)
            similarity = losses.similarity_loss(
                sum_states(model.encoder(source, lengths)["encoder_out"][0], source, pad),
                sum_states(losses.encode_soft(model.encoder, soft, tokens, pad), tokens, pad),
            )
        lm = self.task.language_model(model)
        return losses.language_model_loss(lm, soft, tokens, pad=pad, eos=eos), similarity


def batches(data: Path, dictionary: Any, size: int, count: int) -> list[dict[str, Any]]:
    """Spread evenly over the lengths in the corpus. Copies stand in for mined pairs, which are short."""
    sentences, rng = load_sentences(data / "translated/train", dictionary), np.random.default_rng(1)
    short = rng.choice(np.flatnonzero(sentences.sizes <= 24), size * count)
    unpaired = rng.choice(len(sentences), size * count)
    dataset = PairDataset(sentences, sentences, np.stack([short, short], 1), dictionary, unpaired=unpaired)
    return [
        dataset.collater([dataset[i] for i in rows]) for rows in dataset.ordered_indices().reshape(count, -1)
    ]


@torch.no_grad()
def compare_first_passes(model: Any, sources: list[Tensor]) -> None:
    """Our first pass alone, against decoding word by word. Each of `sources` is [batch, time]."""
    stepwise = drafted = 0.0
    for source in sources:
        lengths = source.ne(model.decoder.dictionary.pad()).sum(1)
        encoded, started = model.encoder(source, lengths), time.process_time()
        decode_stepwise(model, encoded, lengths)
        between = time.process_time()
        greedy_decode(model, encoded, source)
        stepwise, drafted = stepwise + between - started, drafted + time.process_time() - between
    mean = drafted / len(sources)
    print(f"first pass{mean:7.3f} CPU s  {stepwise / drafted:.2f} times as fast as word by word")


def benchmark(run: Path, *, stage: str = "dae", batch_size: int = 32, updates: int = 20) -> None:
    data = run / ("pretrained" if (run / "pretrained").exists() else "prepare") / "bin"
    task = MonolingualTask(MonolingualConfig(data=str(data)))
    model = load_frozen(run / stage / "checkpoint_best.pt", task).requires_grad_(True).train()
    lm = load_language_model(
        run / "lm-finetune/checkpoint_best.pt", task.dictionary_path, task.dictionary_path
    )
    helpers = SimpleNamespace(
        cfg=SimpleNamespace(lm_path=True),
        target_dictionary=task.dictionary,
        language_model=lambda _: lm,
        similarity_encoder=lambda model: model.encoder,
    )
    settings = JointStyleTransferConfig(unsupervised_start=0)
    criteria = {
        "baseline": Baseline(settings, helpers),
        "ours": JointStyleTransferCriterion(settings, helpers),
    }
    optimiser = torch.optim.Adam(model.parameters(), lr=0)  # The weights stay, so both decode the same text.
    seconds = dict.fromkeys(criteria, 0.0)
    samples = batches(data, task.dictionary, batch_size, updates)
    for number, sample in enumerate([samples[0], *samples]):
        for name, criterion in criteria.items():
            started = time.process_time()
            optimiser.zero_grad()
            criterion(model, sample)[0].backward()
            optimiser.step()
            seconds[name] += (time.process_time() - started) / updates if number else 0  # The first warms up.
    for name, mean in seconds.items():
        print(f"{name:10}{mean:7.3f} CPU s an update  {seconds['baseline'] / mean:.2f} times as fast")
    compare_first_passes(model.eval(), [sample["unpaired"] for sample in samples])


if __name__ == "__main__":
    run_step(benchmark)
