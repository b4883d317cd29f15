"""What release 0.1.0 (commit ac23ddb) wrote still opens, and its options still work.

make_archive.py made the archive with that release: a tiny run, its configs, and what its commands printed.
"""

import json
import re
import shlex
import tarfile
from pathlib import Path

import pytest
from forked import run_forked
from helpers import ROOT, invoke, lines_of, write_lines

from untranslate import UserError
from untranslate.recipes.registry import load_config, plan

JUDGE, ENCODER = "run/judge-linear/linear", "{models}/encoder"
PILES = "--original original.txt --translated translated.txt"
MPDE = "corpus mpde --lang en --from de --seed 2 --json --mono original.txt"
NINE = r"train.original.txt(.gz)?\W+9\b"
# Each command, and a pattern for what it prints.
COMMANDS = {
    "--version": r"untranslate \d",
    "run run.yaml --out run --stage dae --set seed=2 --dry-run --slurm": "^sbatch .* --stage prepare",
    "rewrite rows.jsonl --field text --model run --strength 0.7 --guard --explain notes.jsonl --beam 2"
    " --device cpu --threads 1 --output out.jsonl": r"\A\Z",
    "rewrite translated.txt --model run/export/model --no-guard -o -": r"^The \w+ has the",
    f"detect train {PILES} --out linear --kind linear --dev-original original.txt"
    " --dev-translated translated.txt --max-lines 50 --seed 2": "50 lines a side, dev accuracy 100.0%",
    f"detect train {PILES} -o encoder --kind encoder --model {ENCODER} --layers 1 --epochs 1 --lr 0.001"
    " --pooling first --warmup 1 --batch-size 64 --device cpu": "dev accuracy",
    f"detect score translated.txt --judge {JUDGE} --json --device cpu": '"flagged": 1.0',
    "evaluate --source translated.txt --output original.txt --name ours --original original.txt --lang en"
    f" --judge {JUDGE} --lm run/lm-finetune --metrics accuracy,bertscore --bertscore-model {ENCODER}"
    " --spacy-model en_core_web_sm --entailment-model cross-encoder/nli-MiniLM2-L6-H768"
    " --json --html report.html --device cpu": '"flagged": 0.0',
    f"mine original.txt original.txt --model {ENCODER} --filter mutual_or_threshold --threshold 1"
    " --neighbours 4 --max-pairs 3 --device cpu --output -": r"\A(.*\n){4}\Z",
    f"mine translated.txt original.txt --model {ENCODER} -o pairs.tsv": r"\A\Z",
    "bleu original.txt --source translated.txt --reference original.txt --source-lang en"
    f" --origins origins.txt --judge {JUDGE} --tokenize intl --json --device cpu": '"translated": 100.0',
    "corpus europarl txt -o days --lang en --from de --held-out 0 --first-day 2000-01-01"
    " --last-day 2001-01-01 --min-turns 1 --mono-lines 5 --gzip --seed 2 --json": NINE,
    "corpus europarl txt --out named --speakers speakers.txt --held-out 0 --no-gzip": NINE,
    f"{MPDE} train.tsv -o by-day --held-out 0 --gzip": NINE,
    f"{MPDE} train.tsv dev.tsv test.tsv --out by-file --keep-splits --no-gzip": NINE,
}


@pytest.fixture
def expected(tmp_path, monkeypatch):
    """Unpacks the archive into the working directory."""
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads((tmp_path / "expected.json").read_text())


def test_its_model_and_its_judge_give_what_they_gave(expected):
    assert expected["rewritten"].count(" has ") > 100
    assert invoke("rewrite", "translated.txt", "--model", "run").stdout == expected["rewritten"]
    scores = json.loads(invoke("detect", "score", "translated.txt", "--judge", JUDGE, "--json").stdout)
    assert scores.keys() >= expected["scores"].keys()
    old, new = ([line["probability"] for line in result["scores"]] for result in (expected["scores"], scores))
    assert new == pytest.approx(old, abs=1e-4)


def test_its_run_is_up_to_date_and_can_be_trained_on(expected, tiny_models):
    # The archive leaves out the logs, from which the report draws its curves.
    assert re.findall(r"(\S+): (?:starting|redoing)", run_forked("run.yaml", "run").stderr) == ["report"]
    joint = "systems.joint={like: ssnmt, init: ssnmt, alpha: 0.9, unsupervised_start: 0, updates: 2}"
    scorer = f"validation.bertscore_model={tiny_models}/encoder"
    record = Path("run/ssnmt/stage.json")
    record.write_text(re.sub(r"sentence-transformers/[\w-]+", f"{tiny_models}/encoder", record.read_text()))
    assert "ssnmt: up to date" in run_forked("run.yaml", "run", joint, scorer, stage="joint").stderr
    assert "train_lm_loss" in Path("run/joint/log.txt").read_text()


def test_an_emptied_file_of_its_run_is_noticed(expected):
    Path("run/prepare/text/dict.txt").write_text("")
    with pytest.raises(UserError, match=r"dict\.txt has been cut"):
        run_forked("run.yaml", "run")


def test_its_configs_give_the_same_stages_with_the_same_settings(expected):
    """So a run that one of them made is not redone. The names work in today's folder too."""
    assert len(expected["settings"]) == 14
    for name, settings in expected["settings"].items():
        changes = ["data.folder=files/in"]
        if name in ("cpu.yaml", "cpu-de.yaml", "phrases.yaml"):
            changes += ["data.original=original.txt", "data.translated=translated.txt"]
        stages = plan(load_config(Path("configs", name), changes))
        for stage in stages:  # The one exception: that release could choose too early a checkpoint.
            stage.settings.pop("the update after which a checkpoint is chosen", None)
        assert {stage.name: stage.settings for stage in stages} == settings, name
        assert {s.name for s in plan(load_config(ROOT / "configs" / name, changes))} == settings.keys()


def test_every_option_still_works(expected, tiny_models):
    originals, translations = lines_of("original.txt")[:9], lines_of("translated.txt")[:9]
    write_lines(Path("rows.jsonl"), [json.dumps({"text": text}) for text in translations])
    write_lines(Path("origins.txt"), ["en", "de", "xx", "en"] * 50)
    write_lines(Path("speakers.txt"), ["Smith"])
    Path("txt/en").mkdir(parents=True)
    turns = (
        '<SPEAKER ID=1 NAME="Smith">',
        *originals,
        '<SPEAKER ID=2 LANGUAGE="DE" NAME="Roth">',
        *translations,
    )
    write_lines(Path("txt/en/ep-00-02-01.txt"), turns)
    for split, part in {"train": slice(9), "dev": slice(9, 11), "test": slice(11, 13)}.items():
        rows = [f"20010301:1-001:0:1\ten\ten\t{text}\t0" for text in lines_of("original.txt")[part]]
        rows += [f"20010301:1-002:0:1\tde\ten\t{text}\t1" for text in lines_of("translated.txt")[part]]
        write_lines(Path(f"{split}.tsv"), ["iid\tsrc\tdest\ttext\tlabel", *rows])

    used = set()
    for command, pattern in COMMANDS.items():
        words = shlex.split(command.format(models=tiny_models))
        done = invoke(*words)
        assert done.exit_code == 0 and re.search(pattern, done.stdout), (command, done.output)
        name = " ".join(words[: 2 if words[0] in ("detect", "corpus") else 1])
        used |= {name, *(f"{name} {word}" for word in words)}
    assert set(expected["options"]) - used == set()
    assert " has " in Path("out.jsonl").read_text() and " has " in Path("pairs.tsv").read_text()
