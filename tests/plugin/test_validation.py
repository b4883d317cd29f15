import pytest
import torch
from fairseq.data import Dictionary
from helpers import DEMO, SMALL_ENCODER, lines_of

from fairseq_plugins import validation
from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.models.frozen import load_language_model
from untranslate.text.codec import Codec

SOURCES, RIGHT = (lines_of(DEMO / f"test.{name}.txt")[:30] for name in ("translated", "expected"))
DEGENERATE = {
    "one fluent sentence": [RIGHT[0]] * 30,
    "unrelated originals": RIGHT[1:] + RIGHT[:1],
    "a loop": [line[:-1] + " the report" * 3 + "." for line in RIGHT],
    "halves": [" ".join(line.split()[:5]) + "." for line in RIGHT],
    "nothing": [""] * 30,
}


@pytest.fixture(scope="module")
def score(demo_run):
    folder = demo_run / "lm-finetune"
    codec, dictionary = Codec(folder), Dictionary.load(str(folder / "dict.txt"))
    lm = load_language_model(folder / "checkpoint_best.pt", folder / "dict.txt", folder / "dict.txt")
    assert not any(parameter.requires_grad for parameter in lm.parameters())

    def ids(lines):
        return [torch.tensor([*map(dictionary.index, codec.subwords(line)), 2]) for line in lines]

    validator = validation.UnsupervisedValidator(
        ids(SOURCES), dictionary, bertscore_model=SMALL_ENCODER, language="en", min_similarity=0.5
    )
    return lambda lines: validator.score(lm, *(pad_batch(ids(side), dictionary) for side in (SOURCES, lines)))


def test_right_rewrites_beat_copies(score):
    right, copies = score(RIGHT), score(SOURCES)
    assert right["loss"] < copies["loss"]
    assert right["loss"] == pytest.approx(30 - right["bertscore"] + right["entropy"])
    assert (right["damaged"], copies["damaged"], copies["unchanged"]) == (0, 0, 30)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_output_loses_even_when_the_lm_finds_it_perfect(score, name, monkeypatch):
    copies = score(SOURCES)
    monkeypatch.setattr(validation, "token_losses", lambda lm, tokens, **_: torch.zeros(tokens.shape))
    assert score(DEGENERATE[name])["loss"] > copies["loss"]
