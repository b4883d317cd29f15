import torch
from forked import run_forked
from helpers import DEMO, DEMO_CONFIG

from untranslate.runner.training_log import best_validation, logged

ROUND_TRIPS = [f"roundtrip.{side}={DEMO}/roundtrip.{side}.txt" for side in ("original", "translated")]


def train(run, *settings):
    """At this rate every update harms the model, so its first score is its best. An epoch is 5 updates."""
    common = "lr=0.02", "warmup=30", "updates=40", "alpha=0.1", "tau=1", "epoch_size=40", "batch_size=8"
    overrides = [f"systems.joint.{s}" for s in (*common, "save_every=2", "unsupervised_start=7", *settings)]
    run_forked(DEMO_CONFIG, run, *ROUND_TRIPS, *overrides, stage="joint")
    return {update: float(entry["valid_loss"]) for update, entry in logged(run / "joint", "valid").items()}


def chosen_update(run):
    import fairseq_plugins  # noqa: F401 (lets torch load the checkpoint)

    update = torch.load(run / "joint/checkpoint_best.pt")["optimizer_history"][-1]["num_updates"]
    assert int(best_validation(run / "joint")["valid_num_updates"]) == update
    return update


def test_patience_and_the_best_checkpoint_wait_for_the_unsupervised_losses(run_copy):
    scores = train(run_copy, "patience=2", "validate_on=parallel")
    assert list(scores)[:7] == [2, 4, 5, 6, 8, 10, 12] and max(scores) < 40
    assert min(scores, key=scores.get) < 7 < chosen_update(run_copy)

    last = max(train(run_copy, "patience=2", "validate_on=parallel", "patience_in=epochs"))
    assert last in (20, 25, 30) and chosen_update(run_copy) > 7


def test_too_few_epochs_are_named_and_still_leave_a_checkpoint(run_copy):
    """This one validates on round trips as unpaired text, which is `mtr`."""
    assert list(train(run_copy, "max_epochs=1", "validate_on=mtr")) == [2, 4, 5]
    log = (run_copy / "joint/log.txt").read_text()
    assert "ended at update 5, before the unsupervised losses start" in log
    assert "'valid_data': 'roundtrip/bin'" in log and "valid_bertscore" in best_validation(run_copy / "joint")
    assert chosen_update(run_copy) <= 5
