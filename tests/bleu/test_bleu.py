import csv
import json

import pytest
import sacrebleu
from helpers import DEMO, ROOT, error_of, lines_of, untranslate, write_lines

from untranslate.bleu.origins import Origins
from untranslate.bleu.scores import score_runs, score_systems
from untranslate.bleu.table import terminal_tables

WMT = ROOT.parent / "shared" / "data" / "wmt"
REFERENCES = lines_of(DEMO / "test.expected.txt")[:80]
WEAK = lines_of(DEMO / "test.translated.txt")[:80]
LABELS = ["original", "translated"] * 40


def test_each_side_gets_sacrebleus_score_and_its_own_test():
    better_on_originals = [(REFERENCES, WEAK)[index % 2][index] for index in range(80)]
    weak, better = score_systems({"weak": WEAK, "better": better_on_originals}, [REFERENCES], Origins(LABELS))
    for subset, rows in (
        ("all", slice(None)),
        ("original", slice(0, 80, 2)),
        ("translated", slice(1, 80, 2)),
    ):
        arguments = WEAK[rows], [REFERENCES[rows]]
        assert weak[subset] == pytest.approx(sacrebleu.corpus_bleu(*arguments).score)
        assert weak["chrf"][subset]["score"] == pytest.approx(sacrebleu.corpus_chrf(*arguments).score)
        assert weak["bleu"][subset]["interval"][0] < weak[subset] < weak["bleu"][subset]["interval"][1]
    assert better["bleu"]["original"]["against_baseline"]["p"] < 0.01
    assert better["bleu"]["translated"]["against_baseline"] == {"difference": 0, "interval": [0, 0], "p": 1}


def test_runs_are_pooled_by_segment():
    def pooled(*runs):
        return score_runs([{"system": lines} for lines in runs], [REFERENCES], Origins(LABELS))[0]

    both = sacrebleu.corpus_bleu(WEAK + REFERENCES, [REFERENCES * 2]).score
    assert pooled(WEAK, REFERENCES)["all"] == pytest.approx(both)
    once, twice = (pooled(*[WEAK] * times)["bleu"]["all"]["interval"] for times in (1, 2))
    assert twice == pytest.approx(once)


@pytest.mark.parametrize(
    ("labels", "missing", "note"),
    [
        (["unknown"] * 80, ["original", "translated"], "No segment has a known origin"),
        (["original"] * 80, ["translated"], "No source is translated"),
        (["unknown", *LABELS[1:]], [], "1 of 80 segments have no known origin"),
    ],
)
def test_an_empty_side_gets_no_score(labels, missing, note):
    results = score_systems({"[b]x": ["", *WEAK[1:]]}, [REFERENCES], Origins(labels))
    assert [subset for subset in ("all", "original", "translated") if results[0][subset] is None] == missing
    assert note in terminal_tables(results)
    assert "[b]x has 1 empty lines" in terminal_tables(results)


def test_the_command_on_plain_text(tmp_path):
    originals = lines_of(DEMO / "test.original.txt")
    source = write_lines(tmp_path / "source", [*originals[:40], *WEAK[:40]])
    reference, output = write_lines(tmp_path / "reference", REFERENCES), write_lines(tmp_path / "out", WEAK)
    origins = write_lines(tmp_path / "origins", ["en"] * 40 + ["de"] * 40)
    files = "--source", source, "--reference", reference

    assert "--source-lang" in error_of("bleu", output, *files, "--origins", origins)
    assert "has 200 segments, but" in error_of("bleu", DEMO / "test.expected.txt", *files)
    done = untranslate("bleu", output, output, *files, "--origins", origins, "--source-lang", "EN", "--json")
    known, same = json.loads(done.stdout)
    assert (known["sizes"], known["all"]) == ({"all": 80, "original": 40, "translated": 40}, same["all"])

    training = "--original", DEMO / "train.original.txt", "--translated", DEMO / "train.translated.txt"
    untranslate("detect", "train", *training, "--max-lines", 300, "--out", tmp_path / "judge")
    done = untranslate("bleu", output, *files, "--judge", tmp_path / "judge", "--json")
    assert "80 of 80 segments are predicted by a judge" in done.stderr
    assert json.loads(done.stdout)[0]["original"] == pytest.approx(known["original"], abs=1)


@pytest.mark.skipif(not WMT.exists(), reason="needs the WMT test sets")
def test_published_systems():
    expected = list(csv.reader(lines_of(WMT / "systems/expected-bleu.tsv"), delimiter="\t"))[1:]
    done = untranslate(
        *("bleu", *(WMT / "systems" / row[0] for row in expected), "--json"),
        *(
            "--source",
            WMT / "newstest2017-ende-src.en.sgm",
            "--reference",
            WMT / "newstest2017-ende-ref.de.sgm",
        ),
    )
    for result, (_, *scores) in zip(json.loads(done.stdout), expected, strict=True):
        found = [result[subset] for subset in ("all", "original", "translated")]
        assert found == pytest.approx(list(map(float, scores)), abs=1e-4)
