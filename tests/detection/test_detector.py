import json
import math
import multiprocessing
import pickle
import random
import shutil
import sys
import warnings

import pytest
from helpers import DEMO, ROOT, execute, lines_of
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from train_detector import read_articles, read_pile, train_detector

from untranslate import Detector, UserError
from untranslate.detection.bundled import FOLDER, PatternModel
from untranslate.detection.evidence import Evidence
from untranslate.detection.features import sentences_of
from untranslate.judges.folder import load_judge
from untranslate.judges.training import train_judge

DATA = ROOT.parent / "shared" / "data"
needs_corpora = pytest.mark.skipif(not DATA.exists(), reason="needs Europarl and WMT's test sets")


def auc(scores, originals):
    return roc_auc_score([index >= originals for index in range(len(scores))], scores)


@needs_corpora
@pytest.mark.parametrize(("domain", "least"), [("europarl-en", 0.85), ("general-en", 0.79)])
def test_single_sentences_are_ranked_and_calibrated(detector, domain, least):
    sides = [detector.score(read_pile(DATA / domain, f"test.{side}")) for side in ("original", "translated")]
    assert auc(sides[0] + sides[1], len(sides[0])) >= least
    for low in (0.1, 0.4, 0.7):
        original, translated = (sum(low <= p < low + 0.2 for p in side) / len(side) for side in sides)
        assert translated / (original + translated) == pytest.approx(low + 0.1, abs=0.08)


@needs_corpora
def test_whole_articles(detector):
    texts, labels = zip(*map(read_articles, sorted(DATA.glob("wmt/newstest201[47]*.en.sgm"))), strict=True)
    assert len(scores := detector.score(texts[0] + texts[1])) == 306
    assert roc_auc_score(labels[0] + labels[1], scores) >= 0.93


def test_it_is_small_and_needs_numpy_alone():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 2_500_000
    heavy = ["scipy", "sklearn", "torch", "nltk", "sacremoses", "onnxruntime", "ctranslate2", "pyarrow"]
    code = f"import sys; sys.modules |= dict.fromkeys({heavy}); from untranslate.cli import main; main()"
    assert "of 1 lines" in execute(sys.executable, "-c", code, "detect", "score", stdin="It is so.").stderr


def test_a_score_does_not_depend_on_its_neighbours(detector):
    texts = lines_of(DEMO / "train.translated.txt")[:450]
    assert detector.score(iter(texts))[::50] == pytest.approx([detector.score(text) for text in texts[::50]])


def test_more_sentences_say_more_but_a_repeat_does_not(detector, says):
    once = detector.score(says.translated)
    assert detector.score(f"{says.translated} " * 30) == pytest.approx(once)
    assert detector.score(f"{says.translated} {says.translated.replace('situation', 'problem')}") > once


def test_evidence_adds_up_as_on_paper():
    assert Evidence(math.log(3), 1).probability(0.5) == pytest.approx(0.75)
    assert Evidence(2 * math.log(3), 3).probability(0.5) == pytest.approx(0.75)
    assert Evidence(-1e6, 1).probability(0.5) == 0


@pytest.mark.parametrize(
    "template", ["{}\r\n", "\ufeff{}", "- **{}**\n\n```\nin fact = also\n```", "<p>{}</p>"]
)
def test_layout_markup_and_code_do_not_count(detector, says, template):
    wrapped = says.original.replace(" for ", "\nfor ")
    assert detector.score(template.format(wrapped)) == pytest.approx(detector.score(says.original))


def test_where_sentences_end():
    text = 'Mr. Ash of the U.S. Navy came at 5 p.m. Monday. "Why?" He left in 2020. Then\nthe end'
    assert [tokens[1] for tokens in sentences_of(text)] == ["Mr", '"', "He", "Then", "the"]


@pytest.mark.filterwarnings("ignore:.*do not read as English")
@given(st.text(st.characters(), max_size=40))
def test_any_string_gets_a_probability(detector, text):
    assert 0 <= detector.score(text) <= 1


def test_what_has_no_prose(detector, says):
    none, nan, *empty = detector.score([None, math.nan, "", "12 + 3", "`code`"])
    assert none is None and math.isnan(nan) and empty == [0.5] * 3 and detector.score([]) == []
    assert detector.keeps([None, "", says.original, says.translated], below=0.4) == [True, True, True, False]


@pytest.mark.parametrize("wrong", [{"text": "a"}, b"a", [b"a"], [["a"]], 3, "a" * 1_000_001], ids=range(6))
def test_what_is_no_text_is_refused(detector, wrong):
    with pytest.raises(UserError):
        detector.score(wrong)


def test_wrong_arguments(detector):
    for below in (50, math.nan, "0.5"):
        with pytest.raises(UserError, match="from 0 to 1"):
            detector.keeps(["a"], below=below)
    with pytest.raises(UserError, match="texts go to score"):
        Detector(["A text."])


@pytest.mark.parametrize(
    "text", ["Nous avons besoin de cette réforme dès maintenant.", "我们现在需要这项改革。"]
)
def test_another_language_gets_a_warning(detector, says, text):
    with pytest.warns(UserWarning, match="1 of 1 texts do not read as English"):
        detector.score(text)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        detector.score([says.original, "Golfer Langer Is Awarded The Sport Pyramid", "Yes."])


def test_it_pickles_without_its_weights_and_forks(detector, says):
    assert len(pickle.dumps(detector)) < 1000
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(detector.score, [says.original]) == detector.score(says.original)


def test_a_judge_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    piles, texts = (
        (DEMO / "dev.original.txt", DEMO / "dev.translated.txt"),
        lines_of(DEMO / "test.translated.txt"),
    )
    train_judge(piles, None, tmp_path / "j", encoder=None)
    pickled = pickle.dumps(Detector("j"))
    monkeypatch.chdir(ROOT)
    assert pickle.loads(pickled).score(texts) == pytest.approx(
        load_judge(tmp_path / "j").probabilities(texts)
    )
    train_judge(piles[::-1], None, tmp_path / "j", encoder=None)
    assert pickle.dumps(Detector(tmp_path / "j")) != pickled


def test_each_file_cut_emptied_or_lost_is_named(tmp_path):
    folder, rng = shutil.copytree(FOLDER, tmp_path / "detector"), random.Random(0)
    for path in (folder / "detector.json", folder / "weights.npz"):
        whole = path.read_bytes()
        for length in (rng.randrange(1, len(whole) - 2), 0, None):
            path.unlink() if length is None else path.write_bytes(whole[:length])
            with pytest.raises(UserError, match=path.name):
                PatternModel.load(folder)
        path.write_bytes(whole)


def test_training_learns_the_demos_habits(tmp_path):
    originals, translations = (lines_of(DEMO / f"test.{side}.txt") for side in ("original", "translated"))
    (articles := tmp_path / "a.sgm").write_text(
        f'<doc docid="a" origlang="en"><seg id="1">{originals[0]}</seg></doc>'
        f'<doc docid="b" origlang="de"><seg id="1">{translations[0]}</seg></doc>'
    )
    for name in ("original", "translated"):
        for split in ("train", "dev"):
            shutil.copy(DEMO / f"dev.{name}.txt", tmp_path / f"{split}.{name}.txt")
    train_detector((tmp_path, tmp_path), articles, tmp_path / "out")
    evidence = PatternModel.load(tmp_path / "out").weigh(originals + translations)
    assert auc([own.log_odds for own in evidence], len(originals)) > 0.95
    assert json.loads((tmp_path / "out" / "detector.json").read_text())["format"] == 1
