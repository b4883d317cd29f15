import json
from collections import Counter
from itertools import combinations, count

import pytest
from helpers import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from untranslate.commands.corpus import app
from untranslate.corpora.europarl import Turn, parse_turns, speaker_key
from untranslate.corpora.passages import Passage, usable_sentences
from untranslate.errors import UserError
from untranslate.recipes.registry import load_config
from untranslate.text.lines import read_lines

SAMPLES = ROOT.parent / "shared" / "data" / "native"
DAYS = [f"01-03-{day:02}" for day in range(1, 13)]
SPEAKERS = {
    "native": 'NAME="Ashby (PSE )."',
    "german": 'LANGUAGE="DE" NAME="Brandt"',
    "spanish": 'LANGUAGE="ES" NAME="Ortega"',
    "untagged": 'NAME="Brandt"',
    "invalid": 'LANGUAGE="NI" NAME="Novak"',
    "chair": 'NAME="President"',
    "official": 'NAME="Carr" AFFILIATION="Member of the Commission"',
}


def build(*arguments):
    return CliRunner().invoke(app, ["europarl", *map(str, arguments)], catch_exceptions=False).stdout


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def piles(folder):
    return {path.name.partition(".txt")[0]: list(read_lines(path)) for path in folder.glob("*.txt*")}


@pytest.fixture
def release(tmp_path):
    """Each sentence names its speaker's kind and its day, as its second and fourth word."""
    folder = tmp_path / "release" / "txt" / "en"
    folder.mkdir(parents=True)
    serial = count()
    for day in [*DAYS, "97-05-06", "09-10-22-001"]:
        lines = ["<CHAPTER ID=1>", "The heading of this debate is long."]
        for kind, attributes in SPEAKERS.items():
            lines += [f"<SPEAKER ID=1 {attributes}>", "We say this every day.", "<P>", "(Applause)", "<P>"]
            lines.append(
                " ".join(f"The {kind} of {day} makes points, {next(serial)} points." for _ in range(3))
            )
        write_lines(folder / f"ep-{day}.txt", lines)
    return folder


def test_splits_are_labelled_balanced_and_disjoint(release, tmp_path):
    manifest = json.loads(build(release.parent.parent, "-o", tmp_path / "out", "--json"))
    found = piles(tmp_path / "out")
    assert found.pop("speakers") == ["ashby"]
    every = [line for lines in found.values() for line in lines]
    assert len(every) == len(set(every)) == sum(manifest["kept"].values())
    words = {
        name: [line.split() for line in lines if line.startswith("The")] for name, lines in found.items()
    }
    days = [{line[3] for line in words["mono"]}]
    assert days == [{"97-05-06", "09-10-22-001"}]
    for split in ("train", "dev", "test"):
        assert len(found[f"{split}.original"]) == len(found[f"{split}.translated"]) >= 3
        assert {line[1] for line in words[f"{split}.original"]} == {"native"}
        assert {line[1] for line in words[f"{split}.translated"]} <= {"german", "spanish"}
        days.append({line[3] for line in words[f"{split}.original"] + words[f"{split}.translated"]})
        assert {f"20{day}" for day in days[-1]} == set(manifest["days"][split])
    assert all(first.isdisjoint(second) for first, second in combinations(days, 2))
    # Five sentences a turn and a heading a day: each is either kept or counted.
    assert len(every) + sum(manifest["dropped"].values()) == (len(DAYS) + 2) * (5 * len(SPEAKERS) + 1)


def test_the_seed_decides_and_the_way_of_saving_does_not(release, tmp_path):
    build(release, "-o", tmp_path / "first")
    for path in release.iterdir():
        path.write_text("\ufeff" + path.read_text().replace("\n", " \r\n\r\n"), encoding="utf-8")
    build(release.parent, "-o", tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    build(release, "-o", tmp_path / "second", "--seed", 2)
    assert piles(tmp_path / "first")["test.original"] != piles(tmp_path / "second")["test.original"]


@pytest.mark.parametrize(("config", "flags"), [("europarl-en-cpu", []), ("paper-en-all", ["--no-gzip"])])
def test_the_configs_find_their_files(release, tmp_path, config, flags):
    build(release, "-o", tmp_path / "out", *flags)
    data = load_config(ROOT / "configs" / f"{config}.yaml", [f"data.folder={tmp_path / 'out'}"]).data
    assert [path.is_file() for key, path in data if key.endswith(("original", "translated", "mono"))] == [
        True
    ] * 7


def test_options_choose_speakers_languages_and_sizes(release, tmp_path):
    names = write_lines(tmp_path / "names.txt", ["BRANDT", ""])
    options = ["--speakers", names, "--from", "ES", "--held-out", 0, "--mono-lines", 5]
    build(release, "-o", tmp_path / "out", *options)
    found = piles(tmp_path / "out")
    assert set(found) == {"train.original", "train.translated", "mono", "speakers"}
    assert {line.split()[1] for line in found["train.original"]} - {"say"} == {"untagged"}
    assert {line.split()[1] for line in found["train.translated"]} - {"say"} == {"spanish"}
    assert len(found["mono"]) == 5


def test_german(tmp_path):
    lines = [
        '<SPEAKER ID=1 NAME="Die Präsidentin">',
        "Ich erteile Ihnen das Wort.",
        '<SPEAKER ID=2 LANGUAGE="DE" NAME="Brandt">',
        "Wir stimmen am 3. Mai darüber ab. (Beifall)",
        '<SPEAKER ID=3 NAME="Ashby">',
        "im Namen der Fraktion. – (EN) Über „Fisch“ reden wir später.",
    ]
    write_lines(tmp_path / "ep-03-01-13.txt", lines)
    build(tmp_path, "-o", tmp_path / "out", "--lang", "de", "--min-turns", 1, "--held-out", 0)
    assert piles(tmp_path / "out") == {
        "train.original": ["Wir stimmen am 3. Mai darüber ab."],
        "train.translated": ['Über "Fisch" reden wir später.'],
        "mono": [],
        "speakers": ["brandt"],
    }


@pytest.mark.parametrize("name", ["notes.txt", "speakers.txt"])
def test_a_file_that_the_user_wrote_or_edited_is_never_replaced(release, tmp_path, name):
    build(release, "-o", tmp_path / "out")
    write_lines(tmp_path / "out" / name, ["mine"])
    before = contents(tmp_path / "out")
    with pytest.raises(UserError, match=f"{name} would be lost"):
        build(release, "-o", tmp_path / "out")
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lang", "de"], "holds the 'en' release"),
        (["--from", "german"], "--from: 'german' is not a language code"),
        (["--from", "jpn"], "--from ja: choose among"),
        (["--from", "fi"], "0 translated sentences"),
        (["--min-turns", 13], "no member has 13 turns"),
        (["--first-day", "2005-01-01"], "files run from 1997-05-06 to 2009-10-22"),
        (["--last-day", "2001-03-02", "--min-turns", 1], "the input has 2; add days"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(release, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        build(release, "-o", tmp_path / "out", *options)
    assert [path.name for path in tmp_path.iterdir()] == ["release"]


@given(
    st.lists(
        st.tuples(
            st.text('aé ,.()<>"', max_size=12).map(str.strip),
            st.sampled_from(["", "DE", "SI"]),
            st.lists(st.text("ab&<>", max_size=8).map("A{}.".format), min_size=1, max_size=3),
        ),
        max_size=3,
    ),
    st.sampled_from(
        ['<SPEAKER ID=7 LANGUAGE="{1}" NAME="{0}">', '<speaker id="007" name="{0}" language="{1}"/>']
    ),
)
def test_turns_come_back_as_written(turns, tag):
    lines = []
    for name, code, paragraphs in turns:
        lines += [tag.format(name, code), *(line for text in paragraphs for line in (text, "<P>", ""))]
    assert list(parse_turns(lines)) == [Turn(name, "", code.lower(), text) for name, code, text in turns]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("(DE) We agree.", [("de", "We agree.")]),
        (" . - (DE) We agree.", [("de", "We agree.")]),
        ("in writing. (PL) We agree.", [("pl", "We agree.")]),
        ("rapporteur. – We agree.", [("", "We agree.")]),
        ("We agree. (FR) So do they.", [("", "We agree. "), ("fr", "So do they.")]),
        ("Computing (IT) costs money.", [("", "Computing (IT) costs money.")]),
    ],
)
def test_inline_markers(text, passages):
    (turn,) = parse_turns(['<SPEAKER ID=1 NAME="Ashby">', text])
    assert [passage for passage in turn.passages() if passage[1]] == passages


def test_names():
    assert speaker_key("Désir (PSE ).") == speaker_key("DESIR,") != speaker_key("Désir, Anne")


def test_sentences_are_cleaned_and_kept_once():
    texts = [
        "(Laughter) Today' s vote is on “fish” , is it not? (Uproar) We read Rule 4(2) (as amended).",
        "TODAY'S VOTE IS ON FISH - IS IT NOT?",
        "Thank you! The vote is as follows:",
    ]
    dropped = Counter()
    kept = usable_sentences([Passage("day", "original", text) for text in texts], "en", dropped)
    assert [sentence.text for sentence in kept] == [
        'Today\'s vote is on "fish", is it not?',
        "We read Rule 4(2) (as amended).",
    ]
    assert dropped == {
        "stage direction": 2,
        "repeated": 1,
        "under 4 or over 100 words": 1,
        "not a whole sentence": 1,
    }


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs files of the Europarl source release")
def test_real_files(tmp_path):
    build(SAMPLES, "-o", tmp_path / "out", "--min-turns", 1, "--held-out", 0)
    found = piles(tmp_path / "out")
    assert len(found["train.original"]) == len(found["train.translated"]) > 400
    assert "crowley" in found["speakers"]
    assert not {"president", "schulz", "alexandros alavanos"} & set(found["speakers"])
    text = "\n".join(found["train.original"] + found["train.translated"])
    assert not [debris for debris in ("<", "' s ", "pplause)", "Subject:") if debris in text]
