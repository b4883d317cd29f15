import json

import make_demo_corpus
import pytest
from helpers import DEMO, lines_of, write_lines

from untranslate import UserError
from untranslate.recipes.style_transfer.prepare import prepare
from untranslate.text.codec import Codec

ORIGINALS, TRANSLATIONS = (lines_of(DEMO / f"train.{side}.txt")[:200] for side in ("original", "translated"))


def prepared(folder, originals, translations, **options):
    files = write_lines(folder / "og.txt", originals), write_lines(folder / "tr.txt", translations)
    prepare(*files, folder / "out", bpe_merges=500, held_out=10, **options)
    return json.loads((folder / "out" / "report.json").read_text())


def test_the_committed_demo_corpus_is_the_generators():
    assert {path.name: lines_of(path) for path in DEMO.iterdir()} == make_demo_corpus.corpus()


def test_what_is_dropped_is_counted(tmp_path):
    at_limit, over, far_over = (" ".join(["the"] * words) for words in (31, 32, 96))
    originals = [" ".join(ORIGINALS[:3]), "", "  ", *ORIGINALS[2:], "Yes", at_limit, over, far_over]
    held_out = {
        "dev_original": write_lines(tmp_path / "dev.txt", ORIGINALS[-5:]),
        "test_original": write_lines(tmp_path / "test.txt", ORIGINALS[-2:]),
    }
    report = prepared(tmp_path, originals, TRANSLATIONS, max_length=32, **held_out)
    assert report["valid.original"] == {"kept": 3, "also in test.original": 2}
    assert report["train.original"] == {
        "kept": 197,
        "blank": 2,
        "repeated": 1,
        "also in valid.original": 3,
        "also in test.original": 2,
        "too long": 2,
    }
    assert at_limit in lines_of(tmp_path / "out/subwords/train.original")


def test_carved_splits_share_no_sentence_and_one_vocabulary(tmp_path):
    mono = write_lines(tmp_path / "mono.txt", [*ORIGINALS, "Zoë quizzes us."])
    report = prepared(tmp_path, ORIGINALS, TRANSLATIONS, mono=mono)
    assert [report[f"{split}.translated"]["kept"] for split in ("train", "valid", "test")] == [180, 10, 10]
    sentences = [line for path in (tmp_path / "out/sentences").iterdir() for line in lines_of(path)]
    assert len(sentences) == len(set(sentences)) == 401
    symbols = {line.split()[0] for line in lines_of(tmp_path / "out/text/dict.txt")}
    assert {"<mask>", "<BT>", "ë"} <= symbols and (len(symbols) + 4) % 8 == 0
    assert set((tmp_path / "out/subwords/train.all").read_text().split()) <= symbols


def test_german_keeps_its_nouns_capital(tmp_path):
    sides = [
        [f"Der Rat {verb} die Maßnahme {n}, sagt der Rat." for n in range(120)] for verb in ("prüft", "mag")
    ]
    prepared(tmp_path, *sides, language="de")
    sentences = Codec(tmp_path / "out/text").encode("Der Rat prüft. Rat mag die Maßnahme.")
    assert [sentence.words[:2] for sentence in sentences] == [["der", "Rat"], ["Rat", "mag"]]


def test_two_words_are_too_little(tmp_path):
    with pytest.raises(UserError, match=r"Too little text in .*og\.txt: at least 100 distinct sentences"):
        prepared(tmp_path, ["two words"], TRANSLATIONS)
