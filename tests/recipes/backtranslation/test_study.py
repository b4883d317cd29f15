import json
import re

import numpy as np
import pytest
import yaml
from forked import run_forked
from helpers import ROOT, lines_of, untranslate, write_lines

from untranslate.errors import UserError
from untranslate.recipes.backtranslation import prepare as corpus
from untranslate.recipes.backtranslation import synthetic
from untranslate.recipes.backtranslation.analysis import choose, route
from untranslate.recipes.backtranslation.config import Study
from untranslate.recipes.backtranslation.decoding import as_sentence
from untranslate.recipes.registry import load_config, plan
from untranslate.runner.slurm import _as_yaml
from untranslate.runner.stage import select, settings_of
from untranslate.runner.training_log import logged
from untranslate.text.codec import TAG


def share_with(word, path):
    return np.mean([word in line for line in lines_of(path)])


def test_the_study_from_end_to_end(study_config, tmp_path):
    run = tmp_path / "run"
    table = run_forked(study_config, run).stdout

    real = lines_of(run / "prepare/subwords/train.fr")
    sources = lines_of(run / "mix-tagged-bt/train.fr")
    assert sources[: len(real)] == real
    assert len(sources) == len(real) + len(lines_of(run / "mono/subwords.txt"))
    assert all(line.split()[0] == TAG and line.count(TAG) == 1 for line in sources[len(real) :])
    for untagged in ("mix-tagged-bt/train.en", "mix-tagged-bt/valid.fr", "mix-vanilla/train.fr"):
        assert share_with(TAG, run / untagged) == 0

    # The same model writes as the translators do, or, given the tag, as the monolingual text does.
    assert share_with("regards", run / "generate-tagged-bt/toy.txt") > 0.8
    assert share_with("watches", run / "generate-tagged-bt/toy+tag.txt") > 0.9

    result = json.loads((run / "evaluate/metrics.json").read_text())
    assert result["choices"]["selection+tag"]["translated"] == "tagged-bt+tag"
    scores = {system["name"]: system for system in result["tests"]["toy"]["systems"]}
    assert scores["vanilla"]["original"] > 80 > scores["vanilla"]["translated"]
    assert scores["selection+tag"]["all"] > scores["vanilla"]["all"]
    forced = result["tests"]["toy"]["forced"][0]["bleu"]
    assert forced["original"]["against_baseline"]["difference"] < 0
    assert forced["translated"]["against_baseline"]["difference"] > 0
    assert "tagged-bt+tag less tagged-bt" in table
    assert "tagged-bt+tag less tagged-bt" in (run / "report/report.html").read_text()

    more = untranslate("run", study_config, "--out", run, "--dry-run", "--set", "backtranslate.beam=3").stdout
    current = set(re.findall(r"# (\S+) \(up to date\)", more))
    assert current == {"prepare", "mono", "reverse", "mix-vanilla", "train-vanilla", "generate-vanilla"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes", "tests"),
    [
        ("backtranslation-paper-low", [], ["toy"]),  # It differs from the high one in sizes alone.
        ("studies/backtranslation-europarl-equal", ["training.warmup=2"], ["toy", "toy, seed 2"]),
    ],
)
def test_the_large_studies_with_their_sizes_shrunk(study_config, tmp_path, name, changes, tests):
    toy, run = yaml.safe_load(study_config.read_text()), tmp_path / "run"
    files = toy["data"] | {"folder": ".", "mono_top_up": None}
    files["tests"] |= dict.fromkeys(("newstest2017", "newstest2018", "newstest2019", "test"))
    small = {"fp16": False, "source": "fr", "data": files, "model": toy["model"]}
    study_config.write_text(yaml.safe_dump({"extends": f"{ROOT}/configs/{name}.yaml", **small}))
    sizes = "training.updates=6", "training.save_every=4", "training.max_tokens=128", "backtranslate.shards=1"
    done = run_forked(study_config, run, *sizes, "data.pairs=300", "data.mono_lines=40", *changes)

    assert "unequal updates" not in done.stderr
    assert {tuple(logged(folder, "valid")) for folder in run.glob("train-*")} == {(4, 6)}
    assert list(json.loads((run / "evaluate/metrics.json").read_text())["tests"]) == tests
    assert all(test in done.stdout for test in tests)
    assert ("toy, all seeds" in done.stdout) == (len(tests) > 1)


def prepare(folder, **options):
    out = folder / "prepared"
    out.mkdir(exist_ok=True)
    dev = {"origins": folder / "dev.origins"}
    corpus.scored_set(folder / "dev.fr", folder / "dev.en", out / "sets/dev.json", "fr", **dev)
    options = {"origins": folder / "train.origins", "bpe_merges": 100} | options
    corpus.pairs(folder / "train.fr", folder / "train.en", out, ("fr", "en"), **options)
    return out


def test_only_translated_sources_are_tagged_by_origin(study_config, tmp_path):
    synthetic.mix(
        prepare(tmp_path, size=200) / "subwords", tmp_path / "prepared", ("fr", "en"), tag_translated=True
    )
    for split, size in (("train", 200), ("valid", 24)):
        sources, targets = (lines_of(tmp_path / f"prepared/{split}.{language}") for language in ("fr", "en"))
        assert len(sources) == size
        assert [line.startswith(TAG) for line in sources] == ["watches" in line for line in targets]


def test_a_judge_labels_pairs_of_unknown_origin(study_config, tmp_path, monkeypatch):
    class FlagsCats:
        def probabilities(self, texts):
            return np.array([float("chat" in text) for text in texts])

    monkeypatch.setattr("untranslate.bleu.origins.load_judge", lambda *_: FlagsCats())
    subwords = prepare(tmp_path, origins=None, judge=tmp_path) / "subwords"
    flagged = [label == "translated" for label in lines_of(subwords / "train.origins")]
    assert flagged == ["chat" in line for line in lines_of(subwords / "train.fr")]


def test_text_never_becomes_the_tag_and_dev_text_never_trains(study_config, tmp_path):
    write_lines(tmp_path / "train.fr", [f"{TAG} {line}" for line in lines_of(tmp_path / "train.fr")])
    subwords = prepare(tmp_path) / "subwords"
    assert share_with(TAG, subwords / "train.fr") == 0
    assert set(lines_of(tmp_path / "train.en")) & set(lines_of(tmp_path / "dev.en"))
    assert not set(lines_of(subwords / "train.en")) & set(lines_of(subwords / "valid.en"))

    write_lines(tmp_path / "fairseq.out", [f"H-1\t-1\tb {TAG}", f"H-0\t-1\t{TAG} a"])
    synthetic.collect(tmp_path / "fairseq.out", tmp_path / "sources")
    assert lines_of(tmp_path / "sources") == ["a", "b"]


def test_monolingual_text_is_topped_up_only_as_needed(study_config, tmp_path):
    first = write_lines(
        tmp_path / "first", ["The cat.", "", "The cat.", "The dog.", "The cat the cat the cat."]
    )
    second = write_lines(tmp_path / "second", ["The dog.", "The red cat.", "The red dog.", "The red wolf."])
    prepared, out = prepare(tmp_path), tmp_path / "mono"
    corpus.mono(prepared, "en", out, [first, second], size=3, max_words=4)
    assert [len(line.split()) for line in lines_of(out)] == [3, 3, 4]
    with pytest.raises(UserError, match="5 usable lines, of 6 needed"):
        corpus.mono(prepared, "en", out, [first, second], size=6, max_words=4)


def test_a_smaller_amount_is_part_of_a_larger_one(study_config, tmp_path):
    subwords = prepare(tmp_path) / "subwords"
    for language in ("fr", "en"):
        write_lines(tmp_path / f"synthetic.{language}", [f"{language}{number}" for number in range(50)])
    drawn = []
    for size in (10, 30):
        synthetic.mix(subwords, subwords.parent, ("fr", "en"), shard=[tmp_path], size=size)
        sources, targets = (
            lines_of(subwords.parent / f"train.{language}")[-size:] for language in ("fr", "en")
        )
        assert [line.replace("fr", "en") for line in sources] == targets
        drawn.append(set(sources))
    assert len(drawn[0]) == 10
    assert drawn[0] < drawn[1]


def test_unequal_training_files_are_refused_with_both_counts(study_config, tmp_path):
    write_lines(tmp_path / "train.origins", ["fr"] * 499)
    with pytest.raises(UserError, match=r"train.fr has 500 lines, but .*train.origins has 499"):
        prepare(tmp_path)


@pytest.mark.parametrize(
    ("subwords", "language", "expected"),
    [
        ("l' hom@@ me <unk> dort .", "fr", "L'homme dort."),
        ('" it \'s late , " he said .', "en", '"It\'s late," he said.'),
        ("", "de", ""),
    ],
)
def test_outputs_are_cased_and_detokenised(subwords, language, expected):
    assert as_sentence(subwords.split(), language) == expected


def test_selection_routes_each_origin_to_its_best_system():
    sizes = {"original": 5, "translated": 5}
    dev = [
        {"name": "a", "all": 20, "original": 30, "translated": 10, "sizes": sizes},
        {"name": "b", "all": 21, "original": 22, "translated": 20, "sizes": sizes},
    ]
    outputs, labels = (
        {"a": ["a0", "a1", "a2"], "b": ["b0", "b1", "b2"]},
        ["translated", "original", "unknown"],
    )
    assert route(outputs, labels, choose(dev)) == ["b0", "a1", "b2"]
    sizes["original"] = 0
    assert choose(dev)["original"] == "b"


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("target=fr", "two languages"),
        ("recipe=other", "recipe must be one of rewriting, backtranslation"),
        ("data.mono=null", "backtranslations needs data.mono"),
        ("systems.vanilla.tag_synthetic=true", "tag_synthetic needs backtranslations"),
        ("data.tests.toy.source=nowhere", "nowhere does not exist"),
        ("backtranslate.shard=3", "did you mean shards"),
    ],
)
def test_bad_settings(study_config, override, message):
    with pytest.raises(UserError, match=message):
        load_config(study_config, [override])


def test_no_number_changes_a_command_without_marking_its_stage(study_config):
    base = ["data.mono_lines=100", "systems.tagged-bt.backtranslations=10", "systems.tagged-bt.updates=50"]
    study = load_config(study_config, base)
    numbers = {
        k: v
        for k, v in settings_of(study, *Study.model_fields.keys() - {"resources"}).items()
        if type(v) in (int, float)
    }
    assert len(numbers) > 25
    for key in numbers.keys() - {"format", "backtranslate.shards", "systems.vanilla.backtranslations"}:
        value = numbers[key]
        other = value * 2 or 1 if type(value) is int else value / 2 or 0.1
        changed = plan(load_config(study_config, [*base, f"{key}={other}"]))
        differing = [(a, b) for a, b in zip(plan(study), changed, strict=True) if a.commands != b.commands]
        assert differing, f"{key} reaches no command"
        assert all(a.settings != b.settings for a, b in differing), key


def test_slurm_jobs_get_the_very_settings_of_a_study(study_config, tmp_path):
    (tmp_path / "copy.yaml").write_text(_as_yaml(load_config(study_config)))
    assert load_config(tmp_path / "copy.yaml") == load_config(study_config)


def test_the_shipped_configs_plan(tmp_path):
    folder = tmp_path / "files"
    for path in sorted(ROOT.glob("configs/**/backtranslation-*.yaml")):
        for name in re.findall(r"(?:source|target|origins|mono\w*): ([\w./-]+\.\w+)", path.read_text()):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        stages = select(plan(load_config(path, [f"data.folder={folder}"])), "train-tagged-bt")
        assert [stage.name for stage in stages][:4] == ["prepare", "mono", "reverse", "backtranslate-001"]
