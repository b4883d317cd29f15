"""Edits other people's files at random, and asks a second parser whether anything but prose changed.

    python tests/real_files.py FILE_OR_FOLDER... [--spec spec.txt]

It reads Markdown, HTML, PO, XLIFF and Word. `--spec` adds each example of the CommonMark specification.
"""

import argparse
import io
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import polib
from editing import Scripted, Wild, edit_file, letters, words_in
from markdown_it import MarkdownIt

from untranslate import UserError
from untranslate.formats.folders import find_files
from untranslate.formats.names import format_by_name

NO_PROSE = {"pre", "code", "script", "style", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


def html_frame(content):
    """Tags with their attributes, comments, and the text of code, headings and quotations."""
    found, depths, parser = [], Counter(), HTMLParser()

    def tag(name, step, *attributes):
        depths[name] = max(depths[name] + step, 0)
        found.append((name, step, *attributes))

    parser.handle_starttag = lambda name, attributes: tag(name, 1, *attributes)
    parser.handle_endtag = lambda name: tag(name, -1)
    parser.handle_comment = found.append
    parser.handle_data = lambda text: any(depths[name] for name in NO_PROSE) and found.append(text)
    parser.feed(re.sub("<!---?>", "<!---->", content.decode()))  # Python 3.11 misreads empty comments.
    return found


def markdown_frame(content):
    return html_frame(MarkdownIt().enable(["table", "strikethrough"]).render(content.decode()).encode())


def po_frame(content):
    checked = subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=content, capture_output=True)
    catalogue = polib.pofile(content.decode())
    entries = [(e.msgid, e.msgid_plural, e.comment, e.flags, e.obsolete and e.msgstr) for e in catalogue]
    return f"msgfmt exits with {checked.returncode}", catalogue.metadata, entries, content.count(b"\n")


def xliff_frame(content):
    root = ElementTree.fromstring(content)
    for target in root.findall(".//{*}target"):
        for element in target.iter():
            element.text, element.tail = "", element.tail if element is target else ""
    return ElementTree.tostring(root)


def word_frame(content):
    def part(name):
        if not re.fullmatch(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml", name):
            return archive.read(name)
        return [
            (e.tag, e.tag.endswith("}t") or e.attrib) for e in ElementTree.parse(archive.open(name)).iter()
        ]

    archive = zipfile.ZipFile(io.BytesIO(content))
    return [(name, part(name)) for name in archive.namelist()]


FRAMES = {
    "markdown": markdown_frame,
    "html": html_frame,
    "po": po_frame,
    "xliff": xliff_frame,
    "docx": word_frame,
}


def lettered(words):
    """A passage that has lost its last letter is no longer read."""
    return [word for word in words if any(map(str.isalpha, word))]


def check(path, seeds, scratch):
    """The number of edits made, and the faults."""
    source, format = path.read_bytes(), format_by_name(path)
    made, faults = 0, [] if edit_file(path, Scripted({})).content == source else ["changed without an edit"]
    frame, copy = FRAMES[format](source), scratch / f"copy{path.suffix}"
    for seed in range(seeds):
        edited = edit_file(path, Wild(seed))
        made += sum(finding.kept for finding in edited.findings)
        copy.write_bytes(edited.content)
        holds = {
            "more than prose changed": FRAMES[format](edited.content) == frame,
            "reads back otherwise": lettered(words_in(copy)) == lettered(edited.expected),
        }
        if format == "docx":
            tracked = edit_file(path, Wild(seed), track_changes=True).content
            holds["refusing all differs"] = letters(tracked, without="ins") == letters(source)
            holds["accepting all differs"] = letters(tracked, without="del") == letters(edited.content)
        faults += [f"seed {seed}: {fault}" for fault, is_sound in holds.items() if not is_sound]
    return made, faults


def spec_examples(spec, folder):
    examples = re.findall(r"^`{32} example\n(.*?)^\.\n", spec.read_text(encoding="utf-8"), re.M | re.S)
    for number, example in enumerate(examples, 1):
        # Most have too few words for an edit, so each is also tried with its usual words tripled.
        longer = re.sub(r"\b(foo|bar|baz|aaa|bbb|link)\b", r"\1 \1 \1", example, flags=re.I)
        for name, text in [(f"example-{number}.md", example), (f"example-{number}-longer.md", longer)]:
            (folder / name).write_bytes(text.replace("→", "\t").encode())
            yield folder / name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path)
    parser.add_argument("--spec", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options, counts = parser.parse_args(), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        paths = [path for path in find_files(options.inputs) if format_by_name(path) in FRAMES]
        for path in [*paths, *(spec_examples(options.spec, Path(scratch)) if options.spec else ())]:
            count = counts[format_by_name(path)]
            try:
                made, faults = check(path, options.seeds, Path(scratch))
            except UserError as error:
                print("refused:", error)
                count["refused"] += 1
                continue
            count.update(files=1, edits=made, faulty=len(faults[:1]))
            if faults:
                print(path, *faults, sep="; ")
    for format, count in counts.items():
        print(format, dict(count))
    return any(count["faulty"] for count in counts.values())


if __name__ == "__main__":
    sys.exit(main())
