import json
import unicodedata

import pytest
from helpers import SMALL_ENCODER, invoke, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from untranslate import UserError
from untranslate.evaluation.diffs import line_edits
from untranslate.text.edits import edited_words


@pytest.fixture
def evaluate(tmp_path):
    def run(sources, outputs, *options):
        files = (
            "--source",
            write_lines(tmp_path / "s", sources),
            "--output",
            write_lines(tmp_path / "o", outputs),
        )
        return json.loads(invoke("evaluate", *files, "--metrics", "facts", "--json", *options).stdout)

    return run


@pytest.mark.parametrize(
    ("source", "output", "kept"),
    [
        ("I thank Mr Schulz.", "I thank Mr. Schulz.", 1),
        ("The US is large.", "The U.S. is large.", 1),
        ("I thank Désir and Müller.", unicodedata.normalize("NFD", "I thank Désir and Müller."), 1),
        ("I thank Mr Schulz.", "I thank Mr. Scholz.", 0),
    ],
)
def test_a_names_spelling_is_not_its_loss(evaluate, source, output, kept):
    assert evaluate([source], [output])["names_kept"] == kept


@pytest.mark.parametrize("language", ["en-GB", "ENG"])
def test_negations_count_under_any_code_for_english(evaluate, language):
    assert evaluate(["It is not so."], ["It is so."], "--lang", language)["negations_kept"] == 0


def test_a_language_that_is_none(evaluate):
    with pytest.raises(UserError, match="--lang: 'English' is not a language code"):
        evaluate(["Yes."], ["Yes."], "--lang", "English")


def test_trailing_blank_lines(evaluate):
    sources, outputs = ["It is not so.", "Yes."], ["It is so.", "Yes."]
    assert (
        evaluate([*sources, ""], outputs)
        == evaluate(sources, [*outputs, "", " "])
        == evaluate(sources, outputs)
    )


@pytest.mark.parametrize("times", [600, 1001])
def test_a_long_line_that_repeats_itself(evaluate, tmp_path, times):
    result = evaluate(["the cat " * times], ["the dog " * times], "--html", tmp_path / "report.html")
    assert result["rows"][1]["edits"] == [{"from": "cat", "to": "dog", "count": times}]


RUNS = st.lists(st.sampled_from(["a", "b", " ".join(map(str, range(70)))]), max_size=8)
WORDS = RUNS.map(lambda runs: " ".join(runs).split())


@settings(max_examples=60)
@given(WORDS, WORDS)
def test_edits_found_by_windows_give_the_output(source, output):
    words = list(source)
    for edit in reversed(line_edits(source, output)):
        words = edited_words(words, [edit])
    assert words == output


@pytest.mark.parametrize(("name", "layer"), [("distilroberta-base", 5), ("my-model", None)])
def test_a_bertscore_model_is_read_at_its_tuned_layer_or_gets_a_note(tmp_path, name, layer):
    from huggingface_hub import snapshot_download

    folder = tmp_path / name
    folder.symlink_to(
        snapshot_download(SMALL_ENCODER, allow_patterns=["config.json", "*.safetensors", "tok*"])
    )
    text = write_lines(tmp_path / "s", ["Yes."])
    options = "--metrics", "bertscore", "--bertscore-model", folder, "--json"
    done = invoke("evaluate", "--source", text, "--output", text, *options)
    assert f"{name}_L{layer or 6}" in done.stdout
    assert ("no tuned layer" in done.stderr) == (layer is None)


def test_the_tuned_layers_are_those_of_bert_score():
    from bert_score.utils import model2layers

    from untranslate.evaluation.bertscore import _LAYERS

    assert _LAYERS.items() <= {(name.rpartition("/")[2], layer) for name, layer in model2layers.items()}
