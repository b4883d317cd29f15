"""Random documents under random free edits. Words of prose begin with zz, and all else must stay."""

import csv
import io
import json
import random
import re
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import polib
import pytest
from editing import Scripted, Wild, edit_file, words_in
from markdown_it import MarkdownIt

PROSE = re.compile(r"zz[a-zé’]*(?:&(?:amp;)?zzd)?|Q&(?:amp;)?A|&lt;|\\?\"|[ ,.7]")
SPELLINGS = {"&#233;": "é", "&#8217;": "’", "\\u00e9": "é", "\\u2019": "’"}


def prose(chance, inline=(), gaps=(" ",)):
    """`inline` holds patterns for markup, in which W stands for words."""

    def words(most):
        chosen = chance.choices(["zza", "zzbe", "zzcé", "zzdo", "zzef"], k=chance.randint(1, most))
        return chosen[0] + "".join(chance.choice([" ", " ", *gaps]) + word for word in chosen[1:])

    parts = [words(5)]
    for _ in range(chance.randint(0, 4) if inline else 0):
        parts += [chance.choice(inline).replace("W", words(3)), words(5)]
    return " ".join(parts) + "."


MARKDOWN = ["*W*", "**W**", "_W_", "[W](/to)", "`code one two`", "\\*", "Q&amp;A", "<b>W</b>", "<br>", "7."]
HTML = ["<em>W</em>", "<a href='a>b'>W</a>", "<code>one two</code>", "<!-- c -->W", "<img src=x>", "&lt;"]


def lines(chance):
    return "".join(
        prose(chance, ["{name}", "https://a.example/b"], ["\t", "\u2028"]) + "\r\n" for _ in range(4)
    )


def wrapped(chance):
    return f"{prose(chance, ['%s'], [chr(10)])}\n\n  - {prose(chance, ['`c d`'], [chr(10) + '    '])}\n"


def markdown(chance):
    end = chance.choice(["\n", "\r\n"])
    blocks = [
        prose(chance, MARKDOWN, [end]),
        "- " + prose(chance, MARKDOWN, [end + "  "]),
        "# one two three",
        f"| {prose(chance, MARKDOWN)} | b |{end}|-|-|",
        f"> one two{end}> three four",
        f"```{end}one two three{end}```",
    ]
    return (end * 2).join(chance.sample(blocks, len(blocks))) + end


def html(chance):
    first, second = (prose(chance, HTML, ["\n  "]) for _ in range(2))
    return f"<!doctype html><title>one two three</title><p title='one two three'>{first}<li>\n{second}\n</li>"


def po(chance):
    first, second = (prose(chance, ["%s", '\\"W\\"', "--all"], [' "\n"', "\\n"]) for _ in range(2))
    source = '#. one two three\nmsgid "one two"\nmsgid_plural "b"'
    return f'{source}\nmsgstr[0] "{first}"\nmsgstr[1] ""\n"{second}"\n'


def xliff(chance):
    target = prose(
        chance, ['<g id="1">W</g>', '<x id="2"/>', "&lt;", "<bx/>W<ex/>", "<![CDATA[W]]>"], ["\r\n "]
    )
    unit = f"<trans-unit><source>one two three</source><target>{target}</target></trans-unit>"
    return f"<?xml version='1.0'?><xliff version='1.2'><file><body>{unit}</body></file></xliff>"


def records(chance):
    rows = [{"a": "one two three", "text": text} for text in (markdown(chance), wrapped(chance))]
    return json.dumps(rows, indent=1, ensure_ascii=chance.random() < 0.5)


def table(chance):
    stream = io.StringIO()
    rows = [("one two three", prose(chance, ['"W"', "*W*"], ["\n"])) for _ in range(3)]
    csv.writer(stream).writerows([("a", "text"), *rows, ("four", "zza zzbe zzdo zzef")])
    return stream.getvalue()


def tags(text):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = parser.handle_endtag = lambda *tag: found.append(tag)
    parser.feed(text)
    return found


def without_prose(text):
    for spelling, character in SPELLINGS.items():
        text = text.replace(spelling, character)
    return PROSE.sub("", text)


# What another parser finds besides the prose.
FORMATS = {
    "lines": (lines, lambda text: text.count("\n")),
    "wrapped": (wrapped, lambda text: [bool(line.strip()) for line in text.split("\n")]),
    "markdown": (markdown, lambda text: tags(MarkdownIt().enable("table").render(text))),
    "html": (html, tags),
    "po": (po, lambda text: [(e.msgid, e.comment, list(e.msgstr_plural)) for e in polib.pofile(text)]),
    "xliff": (xliff, lambda text: [(e.tag, e.attrib) for e in ElementTree.fromstring(text).iter()]),
    "json": (records, lambda text: [row["a"] for row in json.loads(text)]),
    "csv": (table, lambda text: [(row[0], len(row)) for row in csv.reader(io.StringIO(text, newline=""))]),
}


@pytest.mark.parametrize("format", FORMATS)
def test_exactly_the_kept_edits_are_made_and_nothing_else_changes(tmp_path, format):
    generate, structure = FORMATS[format]
    options = {"format": format, "fields": ["text"] if format in ("json", "csv") else []}
    path, kept, refused = tmp_path / "file", 0, 0
    for seed in range(60):
        source = generate(random.Random(seed))
        path.write_bytes(source.encode())
        assert edit_file(path, Scripted({}), **options).content.decode() == source
        edited = edit_file(path, Wild(seed), **options)
        path.write_bytes(edited.content)
        result = edited.content.decode()
        assert words_in(path, **options) == edited.expected, (seed, source, result)
        assert structure(result) == structure(source), (seed, source, result)
        # A line break may move past a piece of markup.
        assert Counter(without_prose(result)) == Counter(without_prose(source)), (seed, source, result)
        assert result.count("one two") == source.count("one two")
        kept += sum(finding.kept for finding in edited.findings)
        refused += sum("markup" in finding.notes[0].reason for finding in edited.findings)
    assert kept > max(50, 1.5 * refused)
