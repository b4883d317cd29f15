"""The configs that are meant for GPUs, run with only their sizes shrunk."""

import json
import sys

import pytest
from forked import run_forked
from helpers import DEMO, ROOT, execute, lines_of, write_lines
from stand_ins import toy_corpus

from untranslate import Rewriter, UserError
from untranslate.recipes.registry import load_config
from untranslate.runner.training_log import best_validation, logged

CONFIGS = ROOT / "configs"
SHAPE = "layers=1", "width=16", "ffn=32", "heads=2"
START, SAVE_EVERY, EPOCH, EPOCHS = 7, 4, 5, 4  # An epoch is 160 sentences in batches of 2 x 16.


def under(prefix, *settings):
    return [f"{prefix}.{setting}" for setting in settings]


def shrunk(folder, models):
    """What every config needs: small files and networks, no GPU and no download."""
    return [
        f"data.folder={folder}",
        *("fp16=false", "data.bpe_merges=300", "data.max_length=48"),
        *under("model", *SHAPE),
        *under("lm.model", *SHAPE),
        *under("lm.finetune", "updates=4", "warmup=2", "max_tokens=256"),
        f"validation.bertscore_model={models}/encoder",
        *under("evaluate", f"bertscore_model={models}/encoder", "spacy_model=null"),
        *under("evaluate", f"encoder_judge.model={models}/encoder", "encoder_judge.epochs=1"),
        "evaluate.metrics=[accuracy,bertscore,perplexity,ttr,identical]",
    ]


def shrunk_paper(folder, models):
    return [
        *shrunk(folder, models),
        *(s for stage in ("dae", "lm.pretrain") for s in under(stage, "updates=4", "max_tokens=256")),
        *under("roundtrip", "forward=null", "backward=null"),
        *(f"roundtrip.{side}={folder}/roundtrip.{side}.txt" for side in ("original", "translated")),
        *under("systems.ssnmt", "max_epochs=2"),
        *under("systems.joint", f"max_epochs={EPOCHS}", "batch_size=16", f"save_every={SAVE_EVERY}"),
        f"systems.joint.unsupervised_start={START}",
    ]


def assert_trained_jointly(folder):
    validations, last = logged(folder, "valid"), EPOCH * EPOCHS
    assert list(validations) == [n for n in range(1, last + 1) if n % SAVE_EVERY == 0 or n % EPOCH == 0]
    epochs = [json.loads(line.partition("| train | ")[2] or "{}") for line in lines_of(folder / "log.txt")]
    assert ["train_lm_loss" in epoch for epoch in epochs if epoch] == [False, True, True, True]
    assert int(best_validation(folder)["valid_num_updates"]) > START


def test_the_papers_config_trains_jointly_and_so_does_french(tiny_models, tmp_path):
    corpus, run = toy_corpus("fr", tmp_path / "fr"), tmp_path / "run"
    changes = *shrunk_paper(corpus, tiny_models), "language=fr"
    done = run_forked(CONFIGS / "paper-en-all.yaml", run, *changes, stage="export")
    assert "no word lists for fr" in done.stderr and "reads as" not in done.stderr
    assert_trained_jointly(run / "joint")
    assert "d' examiner" in (run / "prepare/subwords/train.translated").read_text().replace("@@ ", "")
    # The guard lets nothing through that this untrained model writes.
    sentence = lines_of(corpus / "test.translated.txt")[0]
    assert Rewriter(run, guard=False, threads=1).rewrite(sentence) != sentence
    assert Rewriter(run, threads=1).rewrite(sentence) == sentence


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "de"])
def test_table_2_has_every_row(language, tiny_models, tmp_path):
    changes, run = shrunk_paper(toy_corpus(language, tmp_path / "text"), tiny_models), tmp_path / "run"
    table = run_forked(CONFIGS / f"studies/table2-{language}.yaml", run, *changes).stdout
    for system in ("joint", "joint-2-htr", "joint-1-mtr", "joint-2-mtr"):
        assert_trained_jointly(run / system)
        assert system in table
    first, second = (lines_of(run / name / "pairs/epoch001.tsv") for name in ("ssnmt", "ssnmt-2"))
    assert set(first) <= set(second) and "ssnmt-2" in table
    assert "valid_bertscore" not in best_validation(run / "ssnmt")


@pytest.fixture
def bart_study(tiny_models, tmp_path):
    """The config, and the settings that shrink it."""
    corpus = toy_corpus("en", tmp_path / "text")
    rows = [
        {"text": text, "edits": [{"start": 0, "end": 0, "new": "Well, "}]}
        for text in lines_of(DEMO / "train.translated.txt")[:150] + lines_of(corpus / "test.translated.txt")
    ]
    return CONFIGS / "studies/pretrained-en.yaml", [
        *shrunk(corpus, tiny_models),
        *(f"data.{side}={corpus}/train.{side}.txt" for side in ("original", "translated")),
        f"given.edits={write_lines(tmp_path / 'edits.jsonl', map(json.dumps, rows))}",
        *under("pretrained", f"rewriter={tiny_models}/bart", f"lm={tiny_models}/gpt2"),
        *under("systems.control-start", "updates=4", "warmup=1", "batch_size=8"),
        *under("systems.control", "updates=3", "epoch_size=24"),
    ]


def test_bart_learns_from_given_pairs_with_the_joint_loss(bart_study, tmp_path):
    (config, changes), run = bart_study, tmp_path / "run"
    run_forked(config, run, *changes, stage="generate-joint-paper")
    assert (
        "150 pairs kept, 0 repeated, empty or too long, 12 also in dev or test"
        in lines_of(run / "given/log.txt")[0]
    )
    assert "train_lm_loss" in (run / "joint-paper/log.txt").read_text()
    assert list(logged(run / "joint-paper", "valid")) == [3]
    output = lines_of(run / "generate-joint-paper/output.txt")
    assert len(output) == 12 and "Ġ" not in "".join(output)


@pytest.mark.slow
def test_the_bart_study_from_end_to_end(bart_study, tmp_path):
    (config, changes), run = bart_study, tmp_path / "run"
    run_forked(config, run, *changes)
    compared = list(load_config(config, changes).systems)[1:]
    assert {max(logged(run / system, "valid")) for system in compared} == {3}
    table = execute(sys.executable, "benchmarks/style_against_meaning.py", run, tmp_path / "plot.svg").stdout
    intervals = {line.split()[1]: line.count(" to ") for line in table.splitlines() if " to " in line}
    assert intervals == {"control-start": 1, "control": 1} | dict.fromkeys(compared[1:], 2)
    assert "Joint [1], hTR" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("model.heads=4", "model must have the shape of"),
        ("data.max_length=2000", "more than the 1024 subwords"),
        ("export.system=control", "cannot go with a pretrained start"),
        ("given=null", "needs a given section"),
    ],
)
def test_a_pretrained_start_that_cannot_work_is_refused_at_once(bart_study, tmp_path, change, message):
    config, changes = bart_study
    with pytest.raises(UserError, match=message):
        run_forked(config, tmp_path / "run", *changes, "lm.finetune.max_tokens=2000", change)
    assert not (tmp_path / "run").exists()
