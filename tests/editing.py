"""Proposers for testing how edits are put back: one that follows a script, and one that edits at random."""

import io
import random
import re
import zipfile
from itertools import count
from typing import NamedTuple
from xml.etree import ElementTree

from untranslate.formats.opening import open_document
from untranslate.rewriting.chunks import decide
from untranslate.rewriting.engine import Engine
from untranslate.rewriting.findings import settle
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.proposals import Proposal
from untranslate.text.passages import Change, apply_changes, changes_between

OLD, NEW = "Allow me to congratulate you on this report.", "Let me congratulate you on this report."
SCRIPT = {"Allow me to": "Let me", "an essential": "a vital", "for example": "for instance"}
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{WORD_NAMESPACE}}}"


class Scripted:
    """Each phrase is one proposal: one change if `whole`, or else the fewest that make it."""

    language = "en"

    def __init__(self, script=SCRIPT, *, whole=True):
        self.script, self.whole = script, whole

    def propose(self, passages):
        return [list(self.found(passage.text)) for passage in passages]

    def found(self, text):
        for old, new in self.script.items():
            for match in re.finditer(re.escape(old), text):
                changes = [Change(0, len(old), new)] if self.whole else changes_between(old, new)
                end = text.find(".", match.end()) + 1 or len(text)
                sentence = len(text) - len(text[text.rfind(".", 0, match.start()) + 1 :].lstrip()), end
                yield Proposal(sentence, tuple(change.shifted(match.start()) for change in changes), 0.9)


class Wild:
    """Replaces, drops, adds and moves words, adds commas and splits sentences. New words begin with zz."""

    language = "en"

    def __init__(self, seed):
        self.random = random.Random(seed)

    def propose(self, passages):
        return [[p for _ in range(3) for p in self.found(passage.text)] for passage in passages]

    def found(self, text):
        words = [match.span() for match in re.finditer(r"\S+", text)]
        if len(words) < 3:
            return
        first = self.random.randrange(len(words) - 1)
        last = min(first + self.random.randrange(4), len(words) - 2)
        start, end, following = words[first][0], words[last][1], words[last + 1][0]
        new = " ".join(self.random.choices(["zzone", "zzé", "zz’s", "zzr&zzd"], k=self.random.randint(1, 4)))
        target = self.random.choice(words[last + 1 :])[1]
        changes = self.random.choice(
            [
                [Change(start, end, new)],
                [Change(start, following, "")],
                [Change(end, target, "")],
                [Change(start, start, new + " ")],
                [Change(end, end, ",")],
                [Change(end, words[last + 1][1], ". " + new)],
                [Change(start, following, ""), Change(target, target, ", " + text[start:end])],
            ]
        )
        yield Proposal((0, len(text)), tuple(changes), self.random.random())


def engine_of(proposer, *, guard=False, keep=()):
    return Engine(proposer, Guard("en", keep=keep, enabled=guard))


class Edited(NamedTuple):
    content: bytes
    findings: list
    expected: list  # the words of each passage, with the kept proposals made
    document: object


def edit_file(path, proposer=None, *, guard=False, **options):
    document, stream, ids = open_document(path, **options), io.BytesIO(), count(1)
    findings, expected = [], []

    def units():
        for unit, outcomes in decide(engine_of(proposer or Scripted(), guard=guard), document.units):
            findings.extend(own := settle(unit, outcomes, ids))
            for index, passage in enumerate(unit.passages):
                kept = [f.decision.proposal for f in own if f.kept and f.passage == index]
                expected.extend(apply_changes(passage.text, [c for p in kept for c in p.changes]).split())
            yield unit

    document.write(stream, units())
    return Edited(stream.getvalue(), findings, expected, document)


def edit_text(folder, name, text, proposer=None, **options):
    (folder / name).write_bytes(text.encode())
    return edit_file(folder / name, proposer, **options).content.decode()


def words_in(path, **options):
    units = open_document(path, **options).units
    return [word for unit in units for passage in unit.passages for word in passage.text.split()]


def write_docx(path, body, **parts):
    """The least that Word opens. `parts` are further ones, such as `footnotes`, with their content."""
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    office = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    schemas = "http://schemas.openxmlformats.org"

    def relationships(targets):
        links = "".join(
            f'<Relationship Id="{kind}" Target="{to}" '
            f'Type="{schemas}/officeDocument/2006/relationships/{kind}"/>'
            for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{links}</Relationships>'

    types = (
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            kind = name.replace("document", "document.main")
            types += f'<Override PartName="/word/{name}.xml" ContentType="{office}.{kind}+xml"/>'
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{WORD_NAMESPACE}">{content}</w:{name}>')
        archive.writestr(
            "[Content_Types].xml", f'<Types xmlns="{schemas}/package/2006/content-types">{types}</Types>'
        )
        archive.writestr("_rels/.rels", relationships({"officeDocument": "word/document.xml"}))
        others = {name: f"{name}.xml" for name in parts if name != "document"}
        archive.writestr("word/_rels/document.xml.rels", relationships(others))
    return path


def run(text, properties=""):
    """A run of Word."""
    return f'<w:r>{properties and f"<w:rPr>{properties}</w:rPr>"}<w:t xml:space="preserve">{text}</w:t></w:r>'


def part(content, name="word/document.xml"):
    return zipfile.ZipFile(io.BytesIO(content)).read(name).decode()


def letters(content, *, without=""):
    """Each character with its formatting, and every other child of a run, less our changes of one kind."""
    root = ElementTree.fromstring(part(content))
    ours = [change for change in root.iter(W + without) if change.get(W + "author") == "untranslate"]
    gone = {run for change in ours for run in change}
    found = []
    for element in root.iter(W + "r"):
        look = [item.tag for item in element.findall(W + "rPr/*")]
        for child in [] if element in gone else element:
            is_text = child.tag in (W + "t", W + "delText")
            found += [(letter, look) for letter in (child.text or "" if is_text else [child.tag])]
    return [item for item in found if item[0] != W + "rPr"]
