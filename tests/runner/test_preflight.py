"""What is found before any training."""

from types import SimpleNamespace

import pytest
from helpers import DEMO_CONFIG, write_lines

from untranslate import UserError
from untranslate.recipes.registry import load_config, plan
from untranslate.runner import preflight

FRENCH = (
    "Nous devons examiner la proposition de la Commission et les amendements que le rapporteur a déposés."
)
GERMAN = "Wir müssen den Vorschlag der Kommission prüfen, und ich bin mit dem Bericht nicht zufrieden."
TURKISH = "Komisyonun önerisini incelemeliyiz çünkü rapor bizi hiç memnun etmedi."
PHRASES = "systems.joint.pairs=synthetic"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Returns the warnings."""

    def check(*overrides, text=None):
        if text:
            pile = write_lines(tmp_path / "pile", [text] * 40)
            overrides += (f"data.original={pile}", f"data.translated={pile}")
        preflight.check_stages(plan(load_config(DEMO_CONFIG, overrides)), tmp_path / "new" / "run")
        return capsys.readouterr().err

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda name, file: name)
    return check


@pytest.mark.parametrize(
    ("overrides", "text", "warning"),
    [
        ([], FRENCH, "pile reads as fr"),
        (["language=deu"], None, "language is de, but"),
        ([], TURKISH, "few of that language's commonest words"),
        (["language=de", PHRASES], GERMAN, "phrases.language_model reads English only"),
        (["language=fr", PHRASES, "phrases.language_model=x"], FRENCH, "entailment_model reads English only"),
        (["language=fr"], FRENCH, "no word lists for fr"),
        (["systems.joint.unsupervised_start=80"], None, "before its unsupervised losses start"),
    ],
)
def test_warnings(check, overrides, text, warning):
    assert warning in check(*overrides, text=text)


def test_text_in_the_named_language_gets_no_warning(check):
    assert check(PHRASES) == check("language=de", text=GERMAN) == ""
    assert "language is" not in check("language=tr", text=TURKISH)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["evaluate.metrics=null", "evaluate.spacy_model=en_absent_trf"], "spacy download en_absent_trf"),
        (["evaluate.metrics=[density]", "language=xh"], "spacy download xh_core_news_sm"),
        (
            ["evaluate.metrics=[entailment]", "evaluate.entailment_model=docs"],
            "docs is no Hugging Face model",
        ),
        (["model.width=40000", "model.layers=999"], "the checkpoints need"),
    ],
)
def test_refusals(check, monkeypatch, overrides, message):
    monkeypatch.chdir(DEMO_CONFIG.parent.parent)
    with pytest.raises(UserError, match=message):
        check(*overrides)


def test_without_fairseq_training_says_so(check, monkeypatch):
    monkeypatch.setattr(preflight, "find_spec", lambda name: name != "fairseq")
    with pytest.raises(UserError, match="needs fairseq, which is not installed"):
        check()


def test_the_estimate_of_a_checkpoint_is_a_close_lower_bound(demo_run):
    vocabulary = len((demo_run / "prepare/text/dict.txt").read_text().splitlines())
    for stage in plan(load_config(DEMO_CONFIG, [f"data.bpe_merges={vocabulary}"])):
        if stage.name in ("dae", "joint"):
            assert (
                0.7
                < stage.checkpoint_bytes / (demo_run / stage.name / "checkpoint_best.pt").stat().st_size
                < 1
            )


def test_too_little_text_for_phrases_shows_before_any_training():
    names = [stage.name for stage in plan(load_config(DEMO_CONFIG, [PHRASES]))]
    assert names[:4] == ["prepare", "phrases", "synthetic", "dae"]


def test_two_workers_do_not_share_one_gpu(monkeypatch):
    monkeypatch.setattr("torch.cuda", SimpleNamespace(is_available=lambda: True, device_count=lambda: 1))
    config = load_config(DEMO_CONFIG, ["workers=2"])
    with pytest.raises(UserError, match="2 workers need a GPU each"):
        preflight.check_machine(config, plan(config))
