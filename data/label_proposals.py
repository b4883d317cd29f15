"""Has an editor's proposals graded, to train its check. data/editor/README.md shows a round."""

import gzip
import json
import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import typer

from untranslate.recipes.editor.examples import sentence_hash
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.proposals import Proposal
from untranslate.text.lines import read_lines
from untranslate.text.passages import Passage

app = typer.Typer(add_completion=False)
_SENTENCES_PER_SHEET = 150
_WORDS_BEFORE, _WORDS_AFTER = re.compile(r"(?:\S+\s*){0,2}$"), re.compile(r"(?:\s*\S+){0,3}")


@app.command()
def draw(sentences: Path, out: Path, model: str = "editor", least: float = 0.0, threads: int = 1) -> None:
    """Write sheets of the proposals that pass the rules and have at least this confidence."""
    engine, lines = load_engine(model, strength=1, threads=threads), list(read_lines(sentences))
    out.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(lines), _SENTENCES_PER_SHEET):
        sheet, texts = out / f"{start:05}.txt", lines[start : start + _SENTENCES_PER_SHEET]
        if sheet.exists():
            continue
        shown, rows = [], {}
        for number, (text, outcome) in enumerate(
            zip(texts, engine.edit(list(map(Passage, texts))), strict=True)
        ):
            judged = (d for d in outcome.decisions if not d.refusal or re.search("surer|surely", d.refusal))
            proposals = [d.proposal for d in judged if (d.confidence or 0) >= least]
            shown += [f"{number} {text}"] if proposals else []
            for letter, proposal in zip(ascii_lowercase, proposals, strict=False):
                shown.append(f" {letter}. {_stretch(text, proposal)}")
                edits = [change._asdict() for change in proposal.changes]
                rows[f"{number}{letter}"] = {"text": text, "edits": edits, "evidence": proposal.evidence}
        sheet.with_suffix(".json").write_text(json.dumps(rows), encoding="utf-8")
        sheet.write_text("\n".join(shown) + "\n", encoding="utf-8")


@app.command()
def collect(sheets: Path, labels: Path, own_sentences: Path | None = None) -> None:
    """Write the grades in SHEETS to LABELS. Only sentences of our own are stored as text.

    The grades of 00150.txt are in 00150.grades, and a further reader's in 00150.2.grades.
    """
    own, lines = set(read_lines(own_sentences)) if own_sentences else set(), []
    for answers in sorted(sheets.glob("*.grades")):
        rows = json.loads((sheets / f"{answers.name.partition('.')[0]}.json").read_bytes())
        for number, *grades in map(str.split, filter(str.strip, read_lines(answers))):
            for row, grade in ((rows.get(number + grade[0]), int(grade[1:])) for grade in grades):
                if row:
                    name = (
                        {"text": row["text"]} if row["text"] in own else {"hash": sentence_hash(row["text"])}
                    )
                    lines.append(json.dumps({**name, "edits": row["edits"], "grade": grade}) + "\n")
    labels.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{len(lines):,} labels")


def _stretch(text: str, proposal: Proposal) -> str:
    start, end = proposal.span
    before, after = _WORDS_BEFORE.search(text, 0, start), _WORDS_AFTER.match(text, end)
    start, end = before.start() if before else start, after.end() if after else end
    return "  =>  ".join(replace(proposal, sentence=(start, end)).before_and_after(text))


if __name__ == "__main__":
    app()
