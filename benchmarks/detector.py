"""The bundled detector's error rates and speed, beside those of a TF-IDF judge that learns the same text.

    python benchmarks/detector.py SPEECHES GENERAL ARTICLES.sgm...

The folders are those of data/train_detector.py, with test.{original,translated}.txt, and test.machine.txt in
GENERAL. The SGML files are the English sides of WMT test sets. It prints the tables of the detector's card.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from untranslate import Detector
from untranslate.judges.linear import LinearJudge

sys.path.append(str(Path(__file__).parent.parent / "data"))
from train_detector import SIDES, read_articles, read_pile

Sides = list[list[str]]  # originals, translations
Score = Callable[[list[str]], Sequence[float] | np.ndarray]
SENTENCE_WORDS, RESAMPLES = ((1, 10), (11, 25), (26, 1000)), 200


def auc(originals: np.ndarray, translations: np.ndarray) -> float:
    labels = np.repeat([0, 1], [len(originals), len(translations)])
    return float(roc_auc_score(labels, np.concatenate([originals, translations])))


def calibration_error(originals: np.ndarray, translations: np.ndarray) -> float:
    """The mean gap between the score and the share of translations, in ten bins. Sides weigh the same."""
    gaps = np.zeros(10)
    for label, scores in enumerate((originals, translations)):
        np.add.at(gaps, np.minimum(scores * 10, 9).astype(int), (scores - label) / (2 * len(scores)))
    return float(np.abs(gaps).sum())


def table_row(name: str, sides: Sides, score: Score, baseline: Score) -> str:
    originals, translations = scores = [np.array(score(side)) for side in sides]
    rng = np.random.default_rng(0)
    resampled = [auc(*(rng.choice(side, len(side)) for side in scores)) for _ in range(RESAMPLES)]
    cells = [
        name,
        f"{len(originals):,} + {len(translations):,}",
        "{:.3f} ({:.2f} to {:.2f})".format(auc(*scores), *np.percentile(resampled, [2.5, 97.5])),
        f"{auc(*(np.array(baseline(side)) for side in sides)):.3f}",
        *(f"{np.mean(originals >= at):.1%} / {np.mean(translations < at):.1%}" for at in (0.5, 0.8)),
        f"{calibration_error(*scores):.3f}",
    ]
    return f"| {' | '.join(cells)} |"


def test_sets(speeches: Path, general: Path, article_files: list[Path]) -> dict[str, Sides]:
    sets = {}
    for name, folder in (("Speeches", speeches), ("News", general)):
        sets[f"{name}, one sentence"] = sides = [read_pile(folder, f"test.{side}") for side in SIDES]
        for low, high in SENTENCE_WORDS:
            span = f"{low} to {high}" if high < 1000 else f"over {low - 1}"
            sets[f"... of {span} words ({name.lower()})"] = [
                [text for text in side if low <= len(text.split()) <= high] for side in sides
            ]
    # The first 250 are among the labelled edits.
    sets["Machine translations, one sentence"] = [sides[0], read_pile(general, "test.machine")[250:]]
    by_file = {}
    for path in article_files:
        articles, labels = read_articles(path)
        by_file[path.name.split("-")[0]] = [
            list(compress(articles, np.equal(labels, side))) for side in (0, 1)
        ]
    every = [[article for own in by_file.values() for article in own[side]] for side in (0, 1)]
    for words in (50, 100, 200):
        sets[f"Articles, first {words} words"] = [
            [" ".join(a.split()[:words]) for a in side] for side in every
        ]
    return sets | {"Whole articles": every} | {f"... of {name}": own for name, own in by_file.items()}


def balanced_judge(folders: list[Path]) -> LinearJudge:
    """A domain's smaller side is repeated, or the judge would take the domain itself for a sign."""
    piles: Sides = [[], []]
    for folder in folders:
        sides = [read_pile(folder, f"train.{side}") for side in SIDES]
        for pile, side in zip(piles, sides, strict=True):
            pile += side * round(max(map(len, sides)) / len(side))
    return LinearJudge.train(*piles)


def per_cpu_second(score: Score, texts: list[str]) -> float:
    started = time.process_time()
    score(texts)
    return len(texts) / (time.process_time() - started)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs=2)
    parser.add_argument("articles", type=Path, nargs="+")
    options = parser.parse_args()
    detector, judge = Detector(), balanced_judge(options.folders)
    sets = test_sets(options.folders[0], options.folders[1], options.articles)
    sentences = [text for side in sets["Speeches, one sentence"] for text in side]
    ours, theirs = (per_cpu_second(score, sentences) for score in (detector.score, judge.probabilities))
    print(f"{ours:,.0f} sentences a CPU-second, {ours / theirs:.2f} times the judge's {theirs:,.0f}\n")
    print("| Text | Originals + translations | AUC (95%) | TF-IDF | Errors at 0.5 | At 0.8 | Calibration |")
    print("|---" * 7 + "|")
    for name, sides in sets.items():
        print(table_row(name, sides, detector.score, judge.probabilities))
