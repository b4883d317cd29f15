"""Trains the bundled detector. It takes about two CPU-minutes and 4 GB.

    python data/train_detector.py SPEECHES GENERAL ARTICLES.sgm -o untranslate/models/detector

SPEECHES and GENERAL are folders with {train,dev}.{original,translated}.txt, which may be gzipped. The weights
come from train and their calibration from dev. ARTICLES.sgm, the English side of a WMT test set, sets one
number: how much less each further sentence of a text tells.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from untranslate.corpora.wmt import read_segments
from untranslate.detection.bundled import HEADS, PatternModel, Settings
from untranslate.detection.features import BUCKET_BITS, COMMON_WORDS, PATTERNS, Hasher, sentences_of
from untranslate.text.lines import read_lines

SIDES = ("original", "translated")
BORROWED_SPEECHES, BORROWED_WEIGHT = 25_000, 0.2  # a side, for the general model, which has little text
KEPT_WEIGHTS = (800_000, 600_000, 40_000)  # [heads]; this is what fits 2.5 MB
LEVELS = 31  # on each side of 0
Pile = list[tuple[str, ...]]


def read_pile(folder: Path, name: str) -> list[str]:
    path = folder / f"{name}.txt"
    return list(filter(str.strip, read_lines(path if path.exists() else folder / f"{name}.txt.gz")))


def read_articles(path: Path) -> tuple[list[str], list[bool]]:
    """Each article's text, and whether it is a translation."""
    segments = read_segments(path, "src")
    articles: dict[tuple[str, bool], list[str]] = {}
    for key, text in next(iter(segments.versions.values())).items():
        articles.setdefault((key[0], segments.origins[key] != "en"), []).append(text)
    return [" ".join(lines) for lines in articles.values()], [translated for _, translated in articles]


def tokenised(texts: list[str]) -> Pile:
    return [sentence for text in texts for sentence in sentences_of(text)]


def counts(hasher: Hasher, pile: Pile) -> sparse.csr_matrix:
    """[sentences, buckets], over the root of each sentence's length."""
    blocks = []
    for start in range(0, len(pile), 5000):
        buckets, starts, lengths = hasher.features(pile[start : start + 5000])
        columns = buckets.T.ravel()
        values = np.repeat(lengths**-0.5, lengths * len(PATTERNS)).astype(np.float32) * (columns != 0)
        rows = np.append(starts * len(PATTERNS), len(columns))
        blocks.append(sparse.csr_matrix((values, columns, rows), (len(lengths), 1 << BUCKET_BITS)))
        blocks[-1].sum_duplicates()
        blocks[-1].eliminate_zeros()
    return sparse.vstack(blocks, "csr")


def fit(piles: list[tuple[sparse.csr_matrix, int, float]], kept: int) -> tuple[np.ndarray, float, float]:
    """From piles with their label and weight: int8 weights [buckets], their scale, and the bias."""
    sizes = [pile.shape[0] for pile, _, _ in piles]
    labels, importance = (np.repeat([pile[part] for pile in piles], sizes) for part in (1, 2))
    seen = [np.bincount(pile.indices, minlength=pile.shape[1]) for pile, _, _ in piles]
    columns = np.flatnonzero(sum(seen) >= 2)
    frequency = sum(times[columns] for times in seen)
    by_side = np.ones((2, len(columns)))
    for times, (_, label, weight) in zip(seen, piles, strict=True):
        by_side[label] += weight * times[columns]
    by_side /= by_side.sum(1, keepdims=True)
    # A pattern that is rare, or that leans to one side, is held back less (Wang and Manning 2012).
    freedom = np.sqrt(np.log(len(labels) / frequency + 1)) * (np.abs(np.log(by_side[1] / by_side[0])) + 0.5)
    features = sparse.vstack([pile[:, columns] for pile, _, _ in piles], "csr")
    freedom /= np.linalg.norm(features.data * freedom[features.indices]) / np.sqrt(len(labels))
    features.data *= freedom[features.indices]
    fitted = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=0)
    weights = fitted.fit(features, labels, importance).coef_[0] * freedom
    chosen = np.argsort(-(weights**2) * frequency, kind="stable")[:kept]
    scale = np.quantile(np.abs(weights[chosen]), 0.999) / LEVELS
    table = np.zeros(1 << BUCKET_BITS, np.int8)
    table[columns[chosen]] = np.clip(np.round(weights[chosen] / scale), -127, 127)
    return table, float(scale), float(fitted.intercept_[0])


def train(speeches: list[Pile], general: list[Pile]) -> tuple[np.ndarray, Settings]:
    """Each domain is (originals, translations). Its sides weigh the same, so that a domain is no sign."""
    words = Counter(
        word.lower() for pile in speeches + general for tokens in pile[:25_000] for word in tokens
    )
    common = [word for word, _ in words.most_common(COMMON_WORDS)]
    hasher = Hasher(common)

    def balanced(piles: list[Pile]) -> list[tuple[sparse.csr_matrix, int, float]]:
        size = np.sqrt(len(piles[0]) * len(piles[1]))
        return [(counts(hasher, pile), side, size / len(pile)) for side, pile in enumerate(piles)]

    spoken, written = balanced(speeches), balanced(general)
    borrowed = [(pile[:BORROWED_SPEECHES], side, BORROWED_WEIGHT) for pile, side, _ in spoken]
    equal = min(map(len, speeches + general))
    domains = [
        (pile[:equal], label, 1.0) for label, own in enumerate((written, spoken)) for pile, _, _ in own
    ]
    tables, scales, biases = zip(*map(fit, (spoken, written + borrowed, domains), KEPT_WEIGHTS), strict=True)
    return np.stack(tables, axis=1), Settings(common, list(scales), list(biases), 0.0)


def calibrated(weights: np.ndarray, settings: Settings, dev: list[Pile]) -> Settings:
    """Platt scaling of both models at once. `dev` alternates originals and translations."""
    model, hasher = PatternModel(weights, settings), Hasher(settings.common_words)
    heads, shares = model.heads(hasher.features([sentence for pile in dev for sentence in pile]))
    sizes = np.array(list(map(len, dev)))
    labels, importance = np.repeat(np.arange(len(dev)) % 2, sizes), np.repeat(sizes.mean() / sizes, sizes)
    fitted = LogisticRegression(fit_intercept=False).fit(
        np.hstack([heads * shares, shares]), labels, importance
    )
    slopes, shifts = np.append(fitted.coef_[0, :2], 1), np.append(fitted.coef_[0, 2:], 0)
    scales, biases = slopes * settings.scales, slopes * settings.biases + shifts
    return replace(settings, scales=scales.tolist(), biases=biases.tolist())


def best_correlation(model: PatternModel, texts: list[str], labels: list[bool]) -> float:
    evidence, sides = model.weigh(texts), np.array(labels, int)
    importance = 1 / np.bincount(sides)[sides]

    def loss(correlation: float) -> float:
        return log_loss(labels, [own.probability(correlation) for own in evidence], sample_weight=importance)

    return min((step / 100 for step in range(1, 101)), key=loss)


def train_detector(domains: tuple[Path, Path], articles: Path, out: Path) -> None:
    piles = {
        split: [tokenised(read_pile(folder, f"{split}.{side}")) for folder in domains for side in SIDES]
        for split in ("train", "dev")
    }
    weights, settings = train(piles["train"][:2], piles["train"][2:])
    settings = calibrated(weights, settings, piles["dev"])
    correlation = best_correlation(PatternModel(weights, settings), *read_articles(articles))
    out.mkdir(parents=True, exist_ok=True)
    PatternModel(weights, replace(settings, correlation=correlation)).save(out)
    print(dict(zip(HEADS, np.count_nonzero(weights, axis=0).tolist(), strict=True)), f"{correlation=}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("speeches", "general", "articles"):
        parser.add_argument(name, type=Path)
    parser.add_argument("-o", "--out", type=Path, required=True)
    options = parser.parse_args()
    train_detector((options.speeches, options.general), options.articles, options.out)
