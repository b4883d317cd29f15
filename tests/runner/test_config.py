import pytest
from helpers import DEMO, DEMO_CONFIG, ROOT, error_of, sets

from untranslate import UserError
from untranslate.recipes.registry import load_config, plan
from untranslate.recipes.style_transfer import config as schema
from untranslate.runner.stage import select, settings_of

REWRITING_CONFIGS = sorted(
    path for path in ROOT.glob("configs/**/*.yaml") if not path.name.startswith(("backtranslation", "editor"))
)
DEMO_FILES = [
    *(f"data.{side}={DEMO}/train.{side}.txt" for side in ("original", "translated")),
    *(f"data.{split}_{side}=null" for split in ("dev", "test") for side in ("original", "translated")),
    "data.mono=null",
    f"given.edits={DEMO_CONFIG}",
]


@pytest.mark.parametrize("path", REWRITING_CONFIGS, ids=lambda path: path.name)
def test_every_config_plans_stages_in_a_runnable_order(path):
    done = set()
    for stage in plan(load_config(path, DEMO_FILES)):
        assert stage.needs <= done
        done.add(stage.name)
    assert "report" in done


def test_the_german_paper_config_has_table_8():
    stages = {
        stage.name: stage for stage in plan(load_config(ROOT / "configs/paper-de-all.yaml", DEMO_FILES))
    }
    command = " ".join(stages["joint"].commands[0].arguments)
    flags = [
        "alpha 0.7",
        "unsupervised-start 400",
        "warmup-updates 600",
        "batch-size 40",
        "margin-threshold 1.02",
        "fp16",
    ]
    assert all(f" --{flag} " in command for flag in flags)


def test_all_errors_come_at_once_and_before_any_work(tmp_path):
    wrong = sets("systems.joint.alpha=2", "dae.update=5", "data.mono=absent.txt", "model.heads=7")
    message = error_of("run", DEMO_CONFIG, "--out", tmp_path / "run", *wrong)
    for part in (
        "systems.joint.alpha",
        "did you mean updates?",
        "absent.txt does not exist",
        "multiple of heads",
    ):
        assert part in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "line 1: not valid YAML"),
        ("- a", "key: value"),
        ("extends: c.yaml", "extends itself"),
        (f"extends: {DEMO_CONFIG}\nformat: 2", "format"),
        (f"extends: {DEMO_CONFIG}\nsystems: {{'joint; ls': {{}}}}", "a system is named"),
        ("!!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_bad_config_files(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_config(tmp_path / "c.yaml")


def test_round_trip_validation_needs_round_trips():
    with pytest.raises(UserError, match="mtr needs a roundtrip section"):
        load_config(DEMO_CONFIG, ["systems.joint.validate_on=mtr"])


def test_a_config_saved_on_windows(tmp_path):
    (tmp_path / "c.yaml").write_bytes(b"\xef\xbb\xbf" + DEMO_CONFIG.read_bytes().replace(b"\n", b"\r\n"))
    assert load_config(tmp_path / "c.yaml", [f"data.folder={DEMO}"]) == load_config(DEMO_CONFIG)


def test_no_number_changes_a_command_without_marking_its_stage():
    synthetic = ["systems.joint.pairs=synthetic"]
    config = load_config(DEMO_CONFIG, synthetic)
    numbers = settings_of(config, *schema.Config.model_fields.keys() - {"resources"})
    numbers = {
        key: value for key, value in numbers.items() if type(value) in (int, float) and key != "format"
    }
    assert len(numbers) > 80
    for key, value in numbers.items():
        other = value * 2 or 1 if type(value) is int else value / 2 or 0.1
        changed = plan(load_config(DEMO_CONFIG, [*synthetic, f"{key}={other}"]))
        differing = [(a, b) for a, b in zip(plan(config), changed, strict=True) if a.commands != b.commands]
        assert differing, f"{key} reaches no command"
        assert all(a.settings != b.settings for a, b in differing), key


def test_no_judge_reaches_a_rewriter():
    names = [stage.name for stage in select(plan(load_config(DEMO_CONFIG)), "export")]
    assert names == ["prepare", "dae", "lm-pretrain", "lm-finetune", "ssnmt", "joint", "export"]
