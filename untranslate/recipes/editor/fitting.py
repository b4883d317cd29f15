"""The training loop of the editor and of its check. A stopped run goes on from its last checkpoint."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

Example = TypeVar("Example")

_WARMUP_SHARE, _SAVE_EVERY, _BATCHES_SORTED_TOGETHER = 0.04, 50, 60


def shuffled_batches(
    examples: Sequence[Example], length: Callable[[Example], int], size: int, passes: int, seed: int
) -> list[list[Example]]:
    """Batches of like length, so that little work goes into padding."""
    chance, batches = random.Random(seed), []
    for _ in range(passes):
        order, pool, found = chance.sample(examples, len(examples)), size * _BATCHES_SORTED_TOGETHER, []
        for start in range(0, len(order), pool):
            alike = sorted(order[start : start + pool], key=length)
            found += [alike[first : first + size] for first in range(0, len(alike), size)]
        batches += chance.sample(found, len(found))
    return batches


def padded(rows: Sequence[Sequence[int]], filler: int, device: torch.device) -> torch.Tensor:
    """(rows, longest row)."""
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler).to(device)


def fit(model: nn.Module, batches: Sequence[Sequence[Example]], lr: float, checkpoint: Path) -> None:
    """`model(batch)` gives the loss. The rate rises briefly, then falls in a straight line to nothing."""
    parameters = {name: value for name, value in model.named_parameters() if value.requires_grad}
    optimiser = torch.optim.AdamW(parameters.values(), lr, betas=(0.9, 0.99), weight_decay=0, fused=True)
    done, losses = 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(saved["parameters"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["updates"]
    for update, batch in enumerate(batches[done:], done + 1):
        share = update / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = lr * min(share / _WARMUP_SHARE, (1 - share) / (1 - _WARMUP_SHARE))
        loss = model(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if update % _SAVE_EVERY == 0 or update == len(batches):
            state = {"parameters": parameters, "optimiser": optimiser.state_dict(), "updates": update}
            torch.save(state, unfinished := checkpoint.with_suffix(".partial"))
            unfinished.replace(checkpoint)
            print(f"update {update} of {len(batches)}: loss {sum(losses) / len(losses):.4f}", flush=True)
            losses.clear()
