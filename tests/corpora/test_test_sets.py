from xml.sax.saxutils import escape

import pytest
from helpers import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st

from untranslate.corpora.test_sets import read_test_set
from untranslate.errors import UserError

WMT = ROOT.parent / "shared" / "data" / "wmt"
TEXT = st.text("ab é&<>\"'=;東\u2028", max_size=20)
DOCUMENTS = st.lists(
    st.tuples(st.sampled_from(["en", "de"]), st.lists(TEXT, min_size=1, max_size=3)), min_size=1, max_size=4
)
XML = """<?xml version='1.0' encoding='utf-8'?>
<dataset id="d"><collection id="c">
<doc id="one" origlang="de"><src lang="de"><p><seg id="1">Eins &amp; zwei</seg></p></src>
 <ref lang="en" translator="A"><p><seg id="1">One &amp; two</seg></p></ref>
 <hyp system="x"><p><seg id="1">x1</seg></p></hyp><hyp system="y"><p><seg id="1">y1</seg></p></hyp></doc>
<doc id="suite" origlang="de" testsuite="t"><src lang="de"><p><seg id="1">Ohne</seg></p></src></doc>
<doc id="two" origlang="en"><src lang="de"><p><seg id="1">Drei</seg></p></src>
 <ref lang="en" translator="A"><p><seg id="1">Three</seg></p></ref>
 <ref lang="en" translator="B"><p><seg id="1">3</seg></p></ref>
 <hyp system="x"><p><seg id="1">x2</seg></p></hyp><hyp system="y"><p><seg id="1"/></p></hyp></doc>
</collection></dataset>"""


def sgml(documents, order=1):
    blocks = [
        [f'<DOC sysid="a" sysid="b" docid="d{index}" ORIGLANG="{origin}">']
        + [f'<seg id="{number}">{text}</seg>' for number, text in enumerate(texts, 1)]
        + ["</DOC>"]
        for index, (origin, texts) in enumerate(documents)
    ]
    return ['<srcset srclang="any">', *(line for block in blocks[::order] for line in block), "</srcset>"]


@given(DOCUMENTS, st.sampled_from(["\n", "\r\n", "\n\n", ""]), st.sampled_from(["", "\ufeff"]))
def test_sgml_round_trip(tmp_path_factory, documents, line_end, mark):
    folder = tmp_path_factory.mktemp("sgml")
    (folder / "set.en.sgm").write_bytes((mark + line_end.join(sgml(documents))).encode())
    test_set = read_test_set(folder / "set.en.sgm", write_lines(folder / "ref", sgml(documents, order=-1)))
    expected = [" ".join(text.split()) for _, texts in documents for text in texts]
    assert test_set.sources == test_set.references[0] == expected
    assert test_set.origins == [origin for origin, texts in documents for _ in texts]
    assert test_set.source_language == "en"


@given(TEXT)
def test_xml_round_trip(tmp_path_factory, text):
    path = write_lines(tmp_path_factory.mktemp("xml") / "set.xml", [XML.replace("Drei", escape(text))])
    assert read_test_set(path, path).sources[1] == " ".join(text.split())


def test_xml_with_a_test_suite_two_references_and_two_systems(tmp_path):
    path = write_lines(tmp_path / "set.xml", [XML])
    test_set = read_test_set(path, path)
    assert (test_set.sources, test_set.origins) == (["Eins & zwei", "Drei"], ["de", "en"])
    assert (test_set.references, test_set.source_language) == ([["One & two", "Three"], [None, "3"]], "de")
    assert test_set.read_hypotheses(path) == {f"{path}:x": ["x1", "x2"], f"{path}:y": ["y1", ""]}
    for lines in (["a", "b"], ["a", "for the suite", "b"]):
        assert list(test_set.read_hypotheses(write_lines(tmp_path / "plain", lines)).values()) == [["a", "b"]]


def test_origins_as_people_write_them(tmp_path):
    text = write_lines(tmp_path / "text.FR.txt", "abcde")
    (tmp_path / "origins").write_bytes(b"\xef\xbb\xbfFR\r\n en-GB \r\n\r\nxx\r\npt_BR")
    test_set = read_test_set(text, text, tmp_path / "origins")
    assert (test_set.origins, test_set.source_language) == (["fr", "en", None, None, "pt"], "fr")


@pytest.mark.parametrize(
    ("source", "reference", "origins", "message"),
    [
        ("abc", "ab", None, "reference has 2 segments, but .*source has 3"),
        ("abc", "abc", ["en", "de"], "origins has 2 segments, but .*source has 3"),
        ("ab", "ab", ["origlang", "en", "de"], "line 1: 'origlang' is not a language code"),
        ("", "", None, "holds no segments"),
        (sgml([("en", "ab")]), sgml([("en", "a")]), None, "source has 2 segments, but .*reference has 1"),
        (sgml([("en", "a")]), sgml([("en", "ab")]), None, "has segment 2 of document d0"),
        (
            [*sgml([("en", "a")])[:-2], '<seg id="2">cut'],
            "ab",
            None,
            "segment 2 of document d0 has no </seg>",
        ),
        ([XML[:200]], "ab", None, "not valid XML"),
    ],
)
def test_refusals(tmp_path, source, reference, origins, message):
    files = {"source": source, "reference": reference, "origins": origins}
    with pytest.raises(UserError, match=message):
        read_test_set(*(write_lines(tmp_path / name, v) for name, v in files.items() if v is not None))


@pytest.mark.skipif(not WMT.exists(), reason="needs the WMT test sets")
@pytest.mark.parametrize(
    ("source", "reference", "segments", "in_english"),
    [
        ("newstest2014-fren-src.en.sgm", "newstest2014-fren-ref.fr.sgm", 3003, 1503),
        ("newstest2017-ende-src.en.sgm", "newstest2017-ende-ref.de.sgm", 3004, 1502),
        ("newstest2019-ende-src.en.sgm", "newstest2019-ende-ref.de.sgm", 1997, 1997),
    ],
)
def test_real_sets(source, reference, segments, in_english):
    test_set = read_test_set(WMT / source, WMT / reference)
    assert (len(test_set.sources), test_set.origins.count("en")) == (segments, in_english)
    assert all(test_set.sources + test_set.references[0])
