"""Metrics of how a text reads. Each adds figures to the rows, and returns its part of the signature."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from untranslate.errors import PREFIX, UserError
from untranslate.evaluation.defaults import default_spacy_model
from untranslate.evaluation.request import Request
from untranslate.evaluation.statistics import Figure
from untranslate.evaluation.texts import Texts
from untranslate.files import sha256
from untranslate.judges.folder import load_judge
from untranslate.judges.judge import is_flagged

_CONTENT_WORDS = {"NOUN", "VERB", "ADJ", "ADV"}


def accuracy(texts: Texts, request: Request) -> str:
    """The first judge's figures have plain keys; those of the others end in `@` and the folder's name."""
    signatures = []
    for index, folder in enumerate(request.judges):
        judge, suffix = load_judge(folder, request.device), f"@{folder.resolve().name}" if index else ""
        if "flagged" + suffix in texts.rows[0].figures:
            suffix += f"-{index + 1}"
        originals_right = None
        for row, probabilities in texts.per_line(judge.probabilities):
            # Saying nothing earns no credit for style.
            flagged = is_flagged(probabilities) | np.array([not line for line in row.lines])
            row.figures["flagged" + suffix] = Figure.mean(flagged)
            row.figures["original_like" + suffix] = Figure.count(~flagged)
            if row.kind == "originals":
                originals_right = ~flagged
            elif originals_right is not None:
                row.figures["accuracy" + suffix] = Figure.mean(np.concatenate([flagged, originals_right]))
        contents = "".join(sha256(path) for path in sorted(folder.iterdir()) if path.is_file())
        signatures.append(f"{judge.kind}.{hashlib.sha256(contents.encode()).hexdigest()[:8]}")
    return "judge:" + "+".join(signatures)


def retrained(texts: Texts, request: Request) -> str:
    from untranslate.judges.linear import FOLDS, cross_validated_hits

    assert texts.originals
    size = min(len(texts.originals.lines), len(texts.sources))
    if size < 2 * FOLDS:
        raise UserError(f"the metric retrained needs at least {2 * FOLDS} lines a side, and has {size}")
    originals, others = (
        np.random.default_rng(0).permutation(len(lines))[:size]
        for lines in (texts.originals.lines, texts.sources)
    )
    for row in texts.aligned:
        hits = cross_validated_hits(
            [texts.originals.lines[i] for i in originals], [row.lines[i] for i in others]
        )
        row.figures["retrained_accuracy"] = Figure.mean(hits)
    return f"folds:{FOLDS}"


def perplexity(texts: Texts, request: Request) -> str:
    assert request.lm
    checkpoint = request.lm / "checkpoint_best.pt" if request.lm.is_dir() else request.lm
    digest = sha256(checkpoint)
    for row, totals in texts.per_line(
        lambda lines: _language_model_totals(checkpoint, lines, request.device)
    ):
        if totals[:, 1].any():
            row.figures["perplexity"] = Figure(totals[:, 0], totals[:, 1], exponential=True)
    return f"lm:{digest[:8]}"


def _language_model_totals(checkpoint: Path, lines: list[str], device: str) -> np.ndarray:
    """[lines, 2]: nats and subwords. fairseq runs in a process of its own, as everywhere."""
    with tempfile.TemporaryDirectory() as scratch:
        text, totals = Path(scratch, "lines.txt"), Path(scratch, "totals.npy")
        text.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        arguments = [
            "-m",
            "fairseq_plugins.perplexity",
            str(checkpoint),
            str(text),
            str(totals),
            "--device",
            device,
        ]
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2].removeprefix(PREFIX)
            raise UserError(f"cannot use the language model {checkpoint}: {cause}")
        return np.asarray(np.load(totals))


def ttr(texts: Texts, request: Request) -> None:
    for row in texts.rows:
        tokens = [texts.tokens[line] for line in row.lines]
        row.figures["ttr"] = Figure.mean([len(set(words)) / max(1, len(words)) for words in tokens])


def density(texts: Texts, request: Request) -> str:
    import spacy

    name = request.spacy_model or default_spacy_model(texts.language)
    try:
        tagger = spacy.load(name, exclude=["parser", "ner", "lemmatizer", "senter"])
    except (OSError, ValueError):
        raise UserError(
            f"lexical density needs the spaCy pipeline {name}: run `python -m spacy download {name}`, "
            "or name a folder with --spacy-model"
        ) from None

    def count(lines: list[str]) -> np.ndarray:
        documents = tagger.pipe(lines, batch_size=64)
        return np.array(
            [(sum(t.pos_ in _CONTENT_WORDS and not t.is_stop for t in d), len(d)) for d in documents]
        )

    for row, counts in texts.per_line(count):
        row.figures["lexical_density"] = Figure(100 * counts[:, 0], counts[:, 1])
    return f"spacy:{tagger.meta['lang']}_{tagger.meta['name']}-{tagger.meta['version']}"
