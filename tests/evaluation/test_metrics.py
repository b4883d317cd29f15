import json
import sys

import numpy as np
import pytest
from helpers import DEMO, SMALL_ENCODER, error_of, execute, lines_of, untranslate, write_lines

from untranslate import UserError
from untranslate.evaluation.bertscore import BertScorer
from untranslate.evaluation.evaluate import evaluate
from untranslate.evaluation.request import Request
from untranslate.evaluation.statistics import Figure, paired_test
from untranslate.evaluation.verdict import failed_checks

SOURCES, RIGHT, UNRELATED = (
    lines_of(DEMO / f"test.{name}.txt")[:60] for name in ("translated", "expected", "original")
)


def evaluated(folder, sources, outputs, **options):
    files = {name: write_lines(folder / name, lines) for name, lines in outputs.items()}
    source = write_lines(folder / "source", sources)
    return evaluate(Request(source=source, outputs=files, bertscore_model=SMALL_ENCODER, **options))


@pytest.fixture(scope="module")
def rows(demo_run, tmp_path_factory):
    systems = {
        "copy": SOURCES,
        "right": RIGHT,
        "unrelated": UNRELATED,
        "halves": [" ".join(line.split()[: len(line.split()) // 2]) for line in SOURCES],
        "loops": [line[:-1] + " very very very." for line in SOURCES],
        "artefact": ["Well, " + line for line in RIGHT],
    }
    result = evaluated(
        *(tmp_path_factory.mktemp("systems"), SOURCES, systems),
        original=DEMO / "dev.original.txt",
        judges=[demo_run / "judge-linear/linear"],
        metrics=["bertscore", "accuracy", "retrained", "identical"],
    )
    return {row["name"]: row for row in result["rows"]}


@pytest.mark.parametrize(
    ("name", "check"), [("unrelated", "bertscore"), ("halves", "length_off"), ("loops", "loops")]
)
def test_junk_fails_the_verdict(rows, name, check):
    assert rows[name]["meaning_kept"] is False
    assert any(failed.startswith(check) for failed in rows[name]["failed_checks"])


def test_a_copy_passes_with_no_gain_and_right_rewrites_with_one(rows):
    assert rows["copy"]["meaning_kept"] is rows["right"]["meaning_kept"] is True
    assert rows["copy"]["figures"] == rows["translations"]["figures"]
    assert rows["copy"]["figures"]["identical"] == 60
    assert rows["right"]["figures"]["flagged"] < 0.1 < 0.9 < rows["copy"]["figures"]["flagged"]


def test_copies_do_not_hide_damage(tmp_path):
    sources = lines_of(DEMO / "train.translated.txt")[:1000]
    outputs = [line + " Yes yes" for line in sources[:10]] + sources[10:]
    result = evaluated(tmp_path, sources, {"out": outputs}, metrics=["bertscore"])
    assert result["loops"] == 0.01 and result["failed_checks"] == ["loops 0.200 > 0.02"]


def test_only_a_retrained_judge_sees_a_new_artefact(rows):
    assert rows["artefact"]["figures"]["flagged"] < 0.5
    assert (
        rows["right"]["figures"]["retrained_accuracy"]
        < 0.65
        < 0.8
        < rows["artefact"]["figures"]["retrained_accuracy"]
    )


def test_figures_worked_out_by_hand(tmp_path):
    pairs = [
        ("We do not pay 12 fees to Spain.", "We don't pay 12 fees to Spain."),
        ("Spain has two, and two more.", "Italy has two, and three more."),
        ("", ""),
        ("It is never so.", ""),
        ("Yes yes", "Yes yes"),
    ]
    sources, outputs = zip(*pairs, strict=True)
    result = evaluated(tmp_path, sources, {"out": outputs}, metrics=["bertscore", "ttr", "identical"])
    expected = {
        "lines": 4,
        "identical": 1,
        "empty": 1,
        "numbers_kept": 0.75,
        "names_kept": 0.75,
        "negations_kept": 0.75,
    }
    assert {key: result[key] for key in expected} == expected
    assert result["length_ratio"] == pytest.approx((9 + 8 + 0 + 2) / (9 + 8 + 5 + 2))
    assert result["rows"][0]["figures"]["ttr"] == pytest.approx((1 + 7 / 8 + 1 + 1) / 4)
    worst = result["rows"][1]["examples"]["worst"][0]
    assert (worst["line"], worst["bertscore_f1"]) == (4, 0)


def test_bertscore_is_that_of_the_reference_package():
    import bert_score

    scorer, outputs = BertScorer(SMALL_ENCODER), RIGHT[:4] + UNRELATED[:4]
    expected = bert_score.score(outputs, SOURCES[:8], model_type=SMALL_ENCODER, num_layers=6)[2]
    assert scorer.f1(SOURCES[:8], outputs) == pytest.approx(expected.numpy(), abs=1e-4)


def test_unchanged_and_repeated_sentences_are_not_encoded_again():
    scorer, encoded = BertScorer(SMALL_ENCODER), []
    scorer._model.register_forward_hook(lambda _, __, output: encoded.append(len(output[0])))
    scores = scorer.f1(["same", "a cat", "a cat", "gone"], ["same", "a dog", "a dog", ""])
    scorer.f1(["a cat"], ["a cow"])
    assert sum(encoded) == 3 and scores[0] == 1 and scores[3] == 0


def test_entailment_has_a_direction_and_tightens_the_verdict(tmp_path):
    sources = ["The Council approved the plan and the budget.", "We want to help.", "Prices rose last year."]
    outputs = ["The Council approved the plan.", "We would like to help.", "Prices fell last year."]
    result = evaluated(tmp_path, sources, {"out": outputs}, metrics=["entailment"])
    assert [round(3 * result[f"entailment{way}"]) for way in ("_forward", "_backward", "")] == [2, 1, 1]
    assert not failed_checks({"bertscore_rescaled": 0.9})
    assert failed_checks({"bertscore_rescaled": 0.9, "entailment": result["entailment"]})


def test_lexical_density_counts_content_words_that_are_no_stop_words(tmp_path):
    import spacy

    tagger = spacy.blank("en")
    for word, tag in {"Cats": "NOUN", "make": "VERB", "odd": "ADJ", "Tom": "PROPN"}.items():
        ruler = (
            tagger.get_pipe("attribute_ruler") if tagger.pipe_names else tagger.add_pipe("attribute_ruler")
        )
        ruler.add([[{"ORTH": word}]], {"POS": tag})
    tagger.to_disk(tmp_path / "tagger")
    lines = ["Cats make Tom odd."]
    result = evaluated(
        tmp_path, lines, {"out": lines}, metrics=["density"], spacy_model=str(tmp_path / "tagger")
    )
    assert result["lexical_density"] == 100 * 2 / 5
    with pytest.raises(UserError, match="python -m spacy download absent"):
        evaluated(tmp_path, lines, {"out": lines}, metrics=["density"], spacy_model="absent")


def test_perplexity_is_the_one_that_fairseq_reports(demo_run, tmp_path):
    from untranslate.runner.training_log import best_validation

    lines = lines_of(DEMO / "dev.original.txt")
    result = evaluated(tmp_path, lines, {"out": lines}, metrics=["perplexity"], lm=demo_run / "lm-finetune")
    assert result["perplexity"] == pytest.approx(
        float(best_validation(demo_run / "lm-finetune")["valid_ppl"]), abs=0.01
    )


def test_intervals_and_paired_tests():
    values = np.random.default_rng(0).normal(size=400)
    figure = Figure.mean(values)
    assert np.diff(figure.interval)[0] == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)
    # Far inside either interval, and still certain once the sentences are paired.
    assert paired_test(figure, Figure.mean(values + 0.01))["p"] < 0.01
    assert paired_test(figure, Figure.mean(values[::-1]))["p"] > 0.9


def test_the_command_loads_only_what_its_metrics_need():
    files = ["--source", DEMO / "test.translated.txt", "--output", DEMO / "test.expected.txt"]
    done = execute(
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "untranslate",
        "evaluate",
        *files,
        "--metrics",
        "ttr,identical",
        "--json",
    )
    result = json.loads(done.stdout)
    assert result["identical"] == 0 and 0.9 < result["ttr"] < 1 and "meaning_kept" not in result
    assert not {"torch", "spacy", "fairseq"} & {
        line.rpartition("|")[2].strip() for line in done.stderr.splitlines()
    }


def test_bad_requests(tmp_path):
    two, three = write_lines(tmp_path / "two", "ab"), write_lines(tmp_path / "three", "abc")
    assert "two has 2 lines, but " in (message := error_of("evaluate", "--source", two, "--output", three))
    assert message.endswith("three has 3")
    same = ["evaluate", "--source", two, "--output", two]
    assert "needs --judge" in error_of(*same, "--metrics", "accuracy")
    assert "no metric 'bleu'" in error_of(*same, "--metrics", "bleu")
    assert "would be overwritten" in error_of(*same, "--html", two)


def test_sentences_stay_text_in_the_report(tmp_path):
    source = write_lines(tmp_path / "in", ["<script>alert(1)</script> is bad =SUM(A1)"])
    output = write_lines(tmp_path / "<i>.txt", ["<script>alert(1)</script> is <img src=x> =SUM(A1)"])
    untranslate(
        "evaluate",
        "--source",
        source,
        "--output",
        output,
        "--metrics",
        "loops",
        "--html",
        tmp_path / "r.html",
    )
    page = (tmp_path / "r.html").read_text()
    assert "&lt;script&gt;" in page and "<del>bad</del>" in page
    assert not any(tag in page for tag in ("<script", "<img", "<i>", "<link"))


def test_a_runs_report_has_its_curves_and_pairs(demo_run):
    page = (demo_run / "report/report.html").read_text()
    for part in (
        "Style against meaning",
        "Similarity loss (Eq. 5)",
        "1,400 mined pairs",
        "<del>guarantee</del>",
    ):
        assert part in page
