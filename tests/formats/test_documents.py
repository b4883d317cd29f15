"""Plain text, Markdown, HTML, PO and XLIFF. In a template, $S is to be rewritten and $X is to stay."""

import subprocess
from itertools import count
from shutil import which

import pytest
from editing import NEW, OLD, Scripted, edit_file, edit_text

from untranslate import UserError
from untranslate.formats.html import html_proses
from untranslate.formats.opening import open_document
from untranslate.formats.units import Text, Unit
from untranslate.rewriting.findings import DOES_NOT_FIT, settle
from untranslate.rewriting.proposals import Decision, Outcome, Proposal
from untranslate.text.passages import Change

XLIFF_1 = """<?xml version="1.0"?>
<!DOCTYPE xliff PUBLIC "-//XLIFF//DTD XLIFF//EN" "xliff.dtd">
<xliff version='1.2' xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>
<trans-unit id="é"><source>$X</source><target>😀 <x id="1"/> <g id="2">$S</g> $S</target><note>$X</note>
  <alt-trans><target>$X</target></alt-trans></trans-unit>
<trans-unit translate="no"><source>$X</source><target>$X</target></trans-unit>
<group translate="no"><trans-unit><target>$X</target></trans-unit></group>
<trans-unit approved="yes"><target>$X</target></trans-unit>
<trans-unit><target state="final">$X</target></trans-unit>
<trans-unit><seg-source>$X</seg-source>
  <target><mrk mtype="seg">$S</mrk><mrk mtype="protected">$X</mrk></target></trans-unit>
<trans-unit><target><ph>$X</ph> &lt;code&gt;$X&lt;/code&gt; <![CDATA[<b>$S</b>]]></target></trans-unit>
<trans-unit><source>$X</source><target/></trans-unit>
</body></file></xliff>
"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0">
<file id="a"><unit><notes><note>$X</note></notes>
  <segment><source>$X</source><target><pc id="1">$S</pc><ph id="2"/></target></segment>
  <ignorable><source>$X</source><target>$X</target></ignorable>
  <segment state="final"><source>$X</source><target>$X</target></segment></unit></file>
<file id="b"><unit><segment state="reviewed">
  <target><sm id="m" translate="no"/>$X<em startRef="m"/> $S <mrk translate="no">$X</mrk></target>
</segment></unit>
<unit><ignorable><target><sm id="m" translate="no"/></target></ignorable>
  <segment><target>$X</target></segment><segment><target><pc>$X<em startRef="m"/></pc> $S</target></segment>
</unit></file></xliff>"""
PO = """# $X
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=n != 1;\\n"
"X-Note: $X\\n"

#. $X
#, c-format
#| msgid "$X"
msgctxt "$X"
msgid "$X %d"
msgid_plural "$X %d"
msgstr[0] "%d. $S"
msgstr[1] ""
"%d. $S "
"He said \\"$X\\" $S"

#~ msgid "gone"
#~ msgstr "$X"
"""
TEMPLATES = [
    ("a.txt", "\ufeff$S\n\n  $S\u2028$S\x0c$S"),
    ("a.md", "---\ntitle: $X\n---\n\n$S\n"),
    ("a.md", "\ufeff+++\ntitle = '$X'\n+++\n$S"),
    ("a.md", "# $X\n\n$X\n===\n\n> $X\n> $X\n\n$S\n"),
    ("a.md", "````\n```\n$X\n```\n$X\n````\n$S\n\n    for example in examples:\n\n~~~py\n$X\n~~~"),
    ("a.md", "<!-- a\n\n$X\n\n-->\n\n$S <!-- $X --> `$X` <code>$X</code> $$ $X $$ ![$X](a '$X') $S"),
    ("a.md", "Read *$X* and [$X] and ~~$X~~. **$S**\n\n[$X]: /a '$X'\n"),
    ("a.md", "- [ ] $S\n  1. $S\n\n| $S | é |\n|-|-|\n| `a\\|b` | $S |\n\nSo[^1].\n\n[^1]: $S\n"),
    ("a.md", "<p>$S</p>\n<pre>\n$X\n\n$X\n</pre>\n\n<div translate='no'>\n\n$X\n\n</div>\n\n$S"),
    ("a.md", "$S\n\n{% highlight py %}\n$X\n\n$X\n\n$X\n{% endhighlight %}\n\n$S"),
    ("a.md", "{{< highlight go >}}\n$X\n{{< /highlight >}}\n\n$S"),
    ("a.md", ":::note $X\n$S\n:::\n"),
    ("a.html", "<head><title>$X</title><style>/* $X */</style></head><h2>$X</h2><p title='$X'>$S<p>$S"),
    ("a.html", "<script>if (a<b) '$X'</script><pre><b>$X</b></pre><blockquote><p>$X</blockquote>$S"),
    ("a.html", "<ul><li translate=NO>$X<li>$S <code><b>$X</b></code> <q>$X</q> <i>$X</i></ul> 1 < 2. $S"),
    ("a.html", "<p>He said &ldquo;$X&rdquo; and &quot;$X&quot;. $S <span class='a notranslate'>$X</span>"),
    ("a.html", "<p>$S <!-- never closed <p>$X"),
    ("a.xlf", XLIFF_1),
    ("a.xliff", XLIFF_2),
    ("a.po", PO),
]


def filled(template, sentence):
    return template.replace("$X", OLD).replace("$S", sentence)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize(("name", "template"), TEMPLATES, ids=range(len(TEMPLATES)))
def test_only_prose_changes(tmp_path, name, template, end):
    template = template.replace("\n", end)
    assert edit_text(tmp_path, name, filled(template, OLD), guard=True) == filled(template, NEW)


def test_wrapped_text_has_code_bullets_and_quotations(tmp_path):
    template = "\t$S\n$S\n\n    for example in examples:\n        go()\n\n* $S\n> $X\n```\n$X\n\n$X\n```\n$S"
    assert edit_text(tmp_path, "a", filled(template, OLD), format="wrapped") == filled(template, NEW)


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(
    ("format", "before", "after"),
    [
        ("wrapped", "This is an\nessential part.", "This is a\nvital part."),
        ("wrapped", "Allow me\r\nto congratulate you.", "Let me\r\ncongratulate you."),
        ("wrapped", "So Allow\nme\nto\ngo on with it.", "So Let\nme\ngo\non with it."),
        ("lines", "Allow me to\tcongratulate you.", "Let me\tcongratulate you."),
        ("lines", "Allow me to\u2028congratulate you.", "Let me\u2028congratulate you."),
        ("markdown", "- It is an\r\n  essential part.\r\n", "- It is a\r\n  vital part.\r\n"),
        ("markdown", "> It is an\r\n> essential part.\r\n", "> It is an\r\n> essential part.\r\n"),
        (
            "markdown",
            "😀 Q&amp;A \\* done. It is an *essential* part[^1].\n\n[^1]: A.",
            "😀 Q&amp;A \\* done. It is a *vital* part[^1].\n\n[^1]: A.",
        ),
        ("html", "<p>It is an\n    <b>essential</b> part.", "<p>It is a\n    <b>vital</b> part."),
        (
            "po",
            'msgid "a"\nmsgstr "It is an "\n"essen"\n"tial part."',
            'msgid "a"\nmsgstr "It is a vital"\n""\n" part."',
        ),
    ],
)
def test_a_sentence_is_seen_whole_and_its_layout_stays(tmp_path, format, before, after, whole):
    assert edit_text(tmp_path, "a", before, Scripted(whole=whole), format=format) == after


@pytest.mark.parametrize(
    "marks", ['""', "“”", "‹›", ("``", "''"), ("&quot;", "&quot;"), ("&ldquo;", "&rdquo;")]
)
@pytest.mark.parametrize("format", ["wrapped", "markdown"])
def test_a_quotation_over_three_lines_is_protected(tmp_path, format, marks):
    template = f"She said: {marks[0]}It went well.\n$X\nThank you.{marks[1]} $S\n"
    assert edit_text(tmp_path, "a", filled(template, OLD), format=format, guard=True) == filled(template, NEW)


@pytest.mark.parametrize(
    ("format", "text", "script"),
    [
        ("markdown", "It is *very* good.", {"very good": "good"}),
        ("markdown", "It is **now** good here.", {"now good here": "good here now"}),
        ("markdown", "We go in [order to](a) win it.", {"in order": "so as not"}),
        (
            "markdown",
            "It is[^1] good here today.\n\n[^1]: A.",
            {"It is good here today": "today It is good here"},
        ),
        ("markdown", "We saw\nabout 1. That is all.", {"about 1": "1"}),
        ("markdown", "See [it](the old page) now.", {"the old page": "the"}),
        ("markdown", "[See [it] now](a)", {"[it] now": "it now"}),
        ("markdown", "Click **Make a copy** now.", {"a copy": "copies"}),
        ("html", "<p>Choose File &gt; <b>Make a copy</b>.", {"a copy": "copies"}),
        ("markdown", "| a b c |\n|-|", {"b": "b | d"}),
        ("markdown", "One  \ntwo three.", {"One\ntwo": "One two"}),
        ("html", "<p>Press <kbd>Q</kbd> now.", {"\ue000 now": "now"}),
        ("po", 'msgid "a"\nmsgstr "Use the &File menu"', {"the &File": "the"}),
        ("po", 'msgid "a"\nmsgstr "Fifty per cent"', {" per cent": " % d"}),
        ("lines", "so =A1 it is", {"so =": "="}),
        ("lines", "One two", {"two": "two\nthree"}),
    ],
)
def test_an_edit_that_cannot_be_put_back_whole_is_refused_whole(tmp_path, format, text, script):
    (tmp_path / "a").write_text(text, encoding="utf-8")
    edited = edit_file(tmp_path / "a", Scripted(script, whole=False), format=format)
    assert edited.content.decode() == text
    (finding,) = edited.findings
    assert finding.notes[0].reason == DOES_NOT_FIT or finding.notes[0].reason.startswith("touches")


def test_of_two_edits_that_would_empty_a_link_one_is_made(tmp_path):
    prose = html_proses("See <a>onetwo</a> now.")[0]
    unit = Unit(1, [Text(prose.raw, [prose])])
    decisions = [
        Decision(Proposal((0, 15), (Change(start, start + 3, ""),)), None, "", confidence)
        for start, confidence in [(4, 0.6), (7, 0.9)]
    ]
    findings = settle(unit, [Outcome(decisions, [])], count(1))
    assert [finding.kept for finding in findings] == [False, True]
    assert unit.texts[0].edited == "See <a>one</a> now."


def test_wrapped_text_read_as_lines_gets_a_hint_and_no_wrong_article(tmp_path):
    (path := tmp_path / "a.txt").write_text("This is an\nessential part of the reform.\n")
    edited = edit_file(path, Scripted({"essential": "vital"}))
    assert edited.content == path.read_bytes() and "--format wrapped" in edited.document.hints[0]
    assert not edit_file(path, format="lines").document.hints
    path.write_text(f"{OLD}\nA headline\n{OLD}\n")
    assert not edit_file(path).document.hints


def test_closed_segments_are_counted(tmp_path):
    (path := tmp_path / "a.xlf").write_text(filled(XLIFF_1, OLD), encoding="utf-8")
    assert edit_file(path).document.skipped == {"marked final": 2, 'marked translate="no"': 2}


@pytest.mark.skipif(not which("msgfmt"), reason="needs gettext")
def test_gettext_accepts_the_rewrite(tmp_path):
    result = edit_text(tmp_path, "a.po", filled(PO, OLD))
    subprocess.run(["msgfmt", "-c", "-o", tmp_path / "a.mo", "-"], input=result.encode(), check=True)
    assert NEW.encode() in (tmp_path / "a.mo").read_bytes()


BOMB = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlf", "<xliff>\n<file></xliff>", r"a.xlf, line 2: malformed XML \(mismatched tag\)"),
        ("a.xlf", "", "malformed XML"),
        ("a.xlf", f'<!DOCTYPE x [<!ENTITY e0 "ha">{BOMB}]><xliff>&e12;</xliff>', "declares the entity 'e0'"),
        ("a.xlf", "<xliff>" + "<group>" * 100_000, "nested more than 200"),
        ("a.xlf", "<tmx/>", "not XLIFF"),
        ("a.html", "<div>" * 100_000, "a.html: nested more than 200"),
        ("a.md", ">" * 10_000 + " a", "a.md: nested more than 200"),
        ("a.md", "a\n\nb\0", "line 3: not UTF-8"),
        ("a.po", 'msgid "a"\nmsgstr "b\n', "line 2: not gettext PO"),
        ("a.tex", OLD, "is LaTeX.*--format wrapped"),
        ("a.rst.gz", OLD, "is reStructuredText"),
        ("a.xlsx", "PK", "is a spreadsheet.*CSV"),
        ("a.txt", "\x1f\x8b\x08", "compressed with gzip"),
        ("a", '{"text": "a"}', "--field"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_by_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content.encode("latin-1"))
    with pytest.raises(UserError, match=message):
        list(open_document(tmp_path / name).units)


def test_another_format_is_read_as_text_on_request(tmp_path):
    assert edit_text(tmp_path, "a.tex", OLD, format="wrapped") == NEW
