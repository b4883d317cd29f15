"""Configs and --set as people get them wrong."""

import random
import time

import pytest
from helpers import DEMO, DEMO_CONFIG, ROOT

from untranslate import UserError
from untranslate.recipes.registry import load_config, plan

BASE = f"extends: {DEMO_CONFIG}\n"
LEVELS = "".join(f"a{n + 1}: &a{n + 1} {{x: *a{n}, y: *a{n}, z: *a{n}}}\n" for n in range(30))


def load(folder, text, *overrides):
    (folder / "c.yaml").write_text(text)
    return load_config(folder / "c.yaml", overrides)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "systems: {}\nseed: 2\nsystems: {}", "line 4: the key 'systems' is already on line 2"),
        (BASE + "dae: {lr: 1, 'lr': 2}", "the key 'lr' is already"),
        ("a0: &a0 {x: 1}\n" + LEVELS, "with its aliases written out"),
        ("a: &a [*a]", "with its aliases written out"),
        ("a: " + "[" * 5000, "not valid YAML"),
        (BASE + "seed: 2024-13-45", "seed: Input should be a valid integer"),
        (BASE + "seed: !!bool maybe", "not valid YAML"),
        (BASE + "seed: 99999999999", "seed: Input should be less than"),
        (BASE + "dae: {updates: yes}", "dae.updates: YAML reads this as true"),
        (BASE + "language: no", "text in quotes"),
        (BASE + "language: english", "'english' is not a language code"),
        (BASE + "format: 2", "has format 2, but this release reads up to 1"),
        (BASE + "format: 7\nnew_key: 1", "has format 7"),
        (BASE + "data: {mono: ~nouser/x}", "~nouser/x does not exist"),
        (BASE + "data: {folder: ~nouser}", "~nouser/train.original.txt does not exist"),
        (BASE + "data: {folder: loop}", "loop/train.original.txt does not exist"),
        (BASE + 'data: {mono: "a\\0b"}', "control character"),
        (BASE + "systems: {joint-b: {like: joint-c}}", "like must name an earlier system"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_gets_one_line(tmp_path, text, message):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(UserError, match=message) as error:
        load(tmp_path, text)
    assert "\n" not in str(error.value)


def test_configs_that_extend_each_other_many_times_over_are_refused(tmp_path):
    (tmp_path / "0.yaml").write_text("seed: 1")
    for n in range(40):
        (tmp_path / f"{n + 1}.yaml").write_text(f"extends: [{n}.yaml, {n}.yaml]")
    with pytest.raises(UserError, match="more than 100 configs"):
        load_config(tmp_path / "40.yaml")


def test_numbers_are_decimal_and_times_and_dates_are_text(tmp_path):
    config = load(
        tmp_path, BASE + "seed: 010\nresources: {slurm: {all: {begin: 2031-01-02}}}", "dae.updates=0700"
    )
    assert (config.seed, config.dae.updates) == (10, 700)
    assert config.resources.slurm["all"] == {"begin": "2031-01-02"}
    assert (
        load_config(DEMO_CONFIG, ["resources.slurm.all.time=1:30.5"]).resources.slurm["all"]["time"]
        == "1:30.5"
    )


def test_a_repeated_override_is_not_dropped_in_silence(capsys):
    assert load_config(DEMO_CONFIG, ["seed=2", "seed=3"]).seed == 3
    assert "--set seed is given twice" in capsys.readouterr().err


@pytest.mark.parametrize("key", ["screen_model", "entailment_model", "language_model"])
def test_a_model_folder_is_relative_to_where_it_was_named(tmp_path, monkeypatch, key):
    for folder in ("model", "work/model"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    text = BASE + f"phrases: {{{key}: model}}"
    assert getattr(load(tmp_path, text).phrases, key) == str(tmp_path / "model")
    assert getattr(load(tmp_path, text, f"phrases.{key}=model").phrases, key) == str(tmp_path / "work/model")
    assert getattr(load(tmp_path, text, f"phrases.{key}=org/name").phrases, key) == "org/name"


def test_a_file_name_that_looks_like_yaml_is_a_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("2024", "a: b #1.txt"):
        (tmp_path / name).touch()
        assert load_config(DEMO_CONFIG, [f"data.mono={name}"]).data.mono == tmp_path / name


def test_an_inherited_data_folder_is_found_beside_its_own_config(tmp_path):
    assert load(tmp_path, BASE).data.folder == DEMO.resolve()


def test_a_study_still_answers_to_its_first_name(tmp_path):
    old, new = ROOT / "configs/variants.yaml", ROOT / "configs/studies/variants.yaml"
    assert load_config(old) == load(tmp_path, f"extends: {old}") == load_config(new)


KEYS = """seed format recipe language data data.folder data.mono data.original dae dae.updates dae.lr systems
systems.joint systems.joint.like systems.joint.init systems.x.y noise.mask_rates resources.slurm.all.time
resources.slurm evaluate.metrics phrases.screen_model roundtrip.forward extends workers data.folder.x"""
PIECES = [
    *"[]{}:,-.'\"#~/=&*!|>%@?\n\t\0 é\udc80",
    *[
        "null",
        "yes",
        "0",
        "07",
        "0x",
        "0b_",
        "1e999",
        ".nan",
        "9" * 5000,
        "a" * 300,
        "&a ",
        "*a",
        "<<: ",
        "like",
    ],
    *[
        "!!int ",
        "!!float ",
        "!!set ",
        "!!binary ",
        "!!omap ",
        "2024-13-45",
        "1:2",
        "~nouser",
        "joint",
        "---",
        "...",
    ],
]


def fuzz(seconds=0.0, tries=0, seed=0):
    """For a long run: python -c 'import test_config_faults as t; t.fuzz(600)'."""
    rng, deadline, refused = random.Random(seed), time.process_time() + seconds, 0
    while (tries := tries - 1) >= 0 or time.process_time() < deadline:
        key = rng.choice(KEYS.split()) + rng.choice(["", "", "", rng.choice(PIECES)])
        override = key + "=" + "".join(rng.choices(PIECES, k=rng.randint(0, 5)))
        try:
            plan(load_config(DEMO_CONFIG, [override]))
        except UserError as error:
            assert "\n" not in str(error), repr(override)
            refused += 1
        except OSError:  # such as a name that is too long, which the command reports in one line
            pass
        except Exception as error:
            raise AssertionError(repr(override[:200])) from error
    return refused


def test_any_override_is_taken_or_refused():
    assert 50 < fuzz(tries=150) < 150
