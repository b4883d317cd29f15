"""The phrase recipe from raw text to a model folder, on the demo corpus with small real checkers."""

import yaml
from forked import run_forked
from helpers import DEMO, DEMO_CONFIG, lines_of

from untranslate import Rewriter
from untranslate.runner.training_log import logged

SMALL_CHECKER = "cross-encoder/nli-deberta-v3-xsmall"
RECIPE = {
    "extends": str(DEMO_CONFIG),
    "data": {"folder": str(DEMO)},
    "phrases": {"budget": 60, "entailment_model": SMALL_CHECKER, "language_model": "distilbert/distilgpt2"},
    "synthetic": {"copies": 300},
    "systems": {
        "phrase": {
            **{"pairs": "synthetic", "validate_on": "synthetic", "alpha": 1, "dropout": 0},
            **{"updates": 300, "batch_size": 32, "lr": 0.003, "warmup": 20, "schedule": "linear"},
        },
        "joint-synthetic": {
            **{"like": "phrase", "init": "phrase", "alpha": 0.9, "unsupervised_start": 0},
            **{"updates": 20, "warmup": 1, "lr": 0.0001},
        },
    },
    "export": {"system": "phrase"},
}


def test_it_learns_planted_habits_and_makes_no_other_edit(run_copy, tmp_path):
    config = tmp_path / "phrases.yaml"
    config.write_text(yaml.safe_dump(RECIPE, sort_keys=False))
    run_forked(config, run_copy, stage="export")
    sources, expected = (lines_of(DEMO / f"test.{name}.txt") for name in ("translated", "expected"))
    outputs = Rewriter(run_copy).rewrite(sources)
    changed = [
        (out, right) for source, out, right in zip(sources, outputs, expected, strict=True) if out != source
    ]
    assert len(changed) >= 40
    assert [out for out, _ in changed] == [right for _, right in changed]

    run_forked(config, run_copy, stage="joint-synthetic")
    losses = logged(run_copy / "joint-synthetic", "train_inner")[20]
    # The pairs are still the synthetic ones, which the model has learnt.
    learnt = logged(run_copy / "phrase", "train_inner")[300]
    assert float(losses["sup_loss"]) < float(learnt["sup_loss"]) + 0.05 and float(losses["lm_loss"]) > 0
