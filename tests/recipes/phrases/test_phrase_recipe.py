"""The phrase recipe from raw text to a model folder, on the demo corpus with small real checkers."""

import yaml
from helpers import DEMO, DEMO_CONFIG, lines_of, untranslate

from untranslate import Rewriter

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
        }
    },
    "export": {"system": "phrase"},
}


def test_it_learns_planted_habits_and_makes_no_other_edit(run_copy, tmp_path):
    config = tmp_path / "phrases.yaml"
    config.write_text(yaml.safe_dump(RECIPE))
    untranslate("run", config, "--out", run_copy, "--stage", "export")
    sources, expected = (lines_of(DEMO / f"test.{name}.txt") for name in ("translated", "expected"))
    outputs = Rewriter(run_copy).rewrite(sources)
    changed = [
        (out, right) for source, out, right in zip(sources, outputs, expected, strict=True) if out != source
    ]
    assert len(changed) >= 40
    assert [out for out, _ in changed] == [right for _, right in changed]
