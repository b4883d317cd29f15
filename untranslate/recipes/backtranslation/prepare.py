"""The steps that turn the study's files into subwords: scored sets, training pairs and monolingual text."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, compress, islice, repeat
from pathlib import Path

import numpy as np

from untranslate.bleu.origins import label_origins, optional_judge
from untranslate.corpora.test_sets import read_origins, read_test_set
from untranslate.errors import UserError
from untranslate.recipes.backtranslation.config import DEV
from untranslate.recipes.backtranslation.scored_sets import ScoredSet, load_sets
from untranslate.recipes.prepared import MIN_TRAINING_SENTENCES
from untranslate.runner.step import run_step
from untranslate.text.codec import Codec
from untranslate.text.learning import learn_codec
from untranslate.text.lines import read_lines, write_lines
from untranslate.text.sentences import SentenceSplitter

MAX_TEST_SUBWORDS = 1000  # fairseq has 1,024 positions
_KEPT = "kept"
_JUDGED_AT_ONCE = 10_000


def scored_set(
    source: Path,
    target: Path,
    out: Path,
    language: str,
    *,
    origins: Path | None = None,
    judge: Path | None = None,
    max_words: int = 0,
    device: str = "auto",
) -> None:
    """Write OUT, a dev or test set. Only the source's length counts, as a reference may not be consulted."""
    test_set = read_test_set(source, target, origins, language)
    kept = [not _too_long(line, max_words) for line in test_set.sources]
    if not any(kept):
        raise UserError(f"{source} has no segment of at most {max_words} words")
    sources, codes = list(compress(test_set.sources, kept)), list(compress(test_set.origins, kept))
    labels = label_origins(sources, codes, language, optional_judge(judge, device))
    out.parent.mkdir(exist_ok=True)
    ScoredSet(sources, [list(compress(texts, kept)) for texts in test_set.references], labels).save(out)
    print(f"report: {out.stem}: {_summary(Counter(labels.labels))}", *labels.notes())


def pairs(
    source: Path,
    target: Path,
    out: Path,
    languages: tuple[str, str],
    *,
    origins: Path | None = None,
    judge: Path | None = None,
    size: int = 0,
    max_words: int = 0,
    bpe_merges: int = 32_000,
    max_length: int = 150,
    seed: int = 1,
    device: str = "auto",
) -> None:
    """Write OUT/text/LANGUAGE and OUT/subwords, given OUT/sets."""
    _require_equal_lengths([source, target, *filter(None, [origins])])
    sets = load_sets(out)
    held_out, counts = _held_out(sets.values()), Counter[str]()
    lines = zip(read_lines(source), read_lines(target), strict=True)
    usable = _count(
        counts, (_fault(a, max_words, held_out) or _fault(b, max_words, held_out) for a, b in lines)
    )
    if counts[_KEPT] < (needed := max(size, MIN_TRAINING_SENTENCES)):
        raise UserError(f"Too little text in {source}: {needed:,} pairs are needed ({_summary(counts)})")
    chosen = _sample(usable, size, seed, counts)

    codecs = [
        learn_codec(
            partial(_chosen_lines, path, chosen),
            SentenceSplitter(language, [], [], []),  # Lines are aligned, so none is split.
            out / "text" / language,
            merges=bpe_merges,
            max_length=max_length,
        )
        for path, language in zip((source, target), languages, strict=True)
    ]
    subwords = out / "subwords"
    subwords.mkdir(exist_ok=True)
    sources, targets = (_chosen_lines(path, chosen) for path in (source, target))
    labels = _training_labels(_chosen_lines(source, chosen), chosen, origins, languages[0], judge, device)
    written = _write_pairs(subwords / "train", codecs, sources, targets, labels)
    _move(counts, "too long", counts[_KEPT] - written)
    dev = sets[DEV]
    if not _write_pairs(subwords / "valid", codecs, dev.sources, dev.targets, dev.origins.labels):
        raise UserError("no dev pair fits data.max_length")
    for name, scored in sets.items():
        encoded = [codecs[0].subwords(line) for line in scored.sources]
        for number, pieces in enumerate(encoded, 1):
            if len(pieces) > MAX_TEST_SUBWORDS:
                raise UserError(f"{name}, segment {number}: more than {MAX_TEST_SUBWORDS:,} subwords")
        write_lines(out / "sets" / f"{name}.subwords", map(" ".join, encoded))
    print(f"report: training pairs: {_summary(counts)}")


def mono(
    prepared: Path,
    language: str,
    out: Path,
    files: list[Path],
    *,
    size: int = 0,
    max_words: int = 0,
    seed: int = 1,
) -> None:
    """Write OUT: the subwords of SIZE lines. A file is drawn on only when those before it are used up."""
    codec, held_out = Codec(prepared / "text" / language), _held_out(load_sets(prepared).values())
    seen: set[bytes] = set()
    chosen: dict[Path, np.ndarray] = {}
    total = 0
    for path in files:
        if size and total == size:
            break
        counts = Counter[str]()
        faults = (_fault(line, max_words, held_out) or _repeat(line, seen) for line in read_lines(path))
        chosen[path] = _sample(_count(counts, faults), size and size - total, seed, counts)
        total += counts[_KEPT]
        print(f"report: {path.name}: {_summary(counts)}")
    if total < max(size, 1):
        raise UserError(f"Too little text in {files[0]}: {total:,} usable lines, of {max(size, 1):,} needed")
    sentences = (codec.subwords(line) for path in chosen for line in _chosen_lines(path, chosen[path]))
    written = write_lines(out, map(" ".join, filter(codec.fits, sentences)))
    print(f"report: {written:,} lines to back-translate, {total - written:,} too long")


def _require_equal_lengths(paths: list[Path]) -> None:
    first, *others = (sum(1 for _ in read_lines(path)) for path in paths)
    for path, length in zip(paths[1:], others, strict=True):
        if length != first:
            raise UserError(f"{paths[0]} has {first} lines, but {path} has {length}")


def _held_out(sets: Iterable[ScoredSet]) -> set[str]:
    return {text for scored in sets for text in chain(scored.sources, *scored.references) if text}


def _too_long(line: str, max_words: int) -> bool:
    return 0 < max_words < len(line.split())


def _fault(line: str, max_words: int, held_out: set[str]) -> str | None:
    if not line.strip():
        return "blank"
    if _too_long(line, max_words):
        return "too long"
    return "also in dev or test" if " ".join(line.split()) in held_out else None


def _repeat(line: str, seen: set[bytes]) -> str | None:
    before = len(seen)
    seen.add(hashlib.blake2b(" ".join(line.split()).encode(), digest_size=8).digest())
    return "repeated" if len(seen) == before else None


def _count(counts: Counter[str], faults: Iterable[str | None]) -> np.ndarray:
    """Whether each line is free of faults: [lines]."""
    usable = bytearray()
    for fault in faults:
        counts[fault or _KEPT] += 1
        usable.append(not fault)
    return np.frombuffer(usable, dtype=bool)


def _sample(usable: np.ndarray, size: int, seed: int, counts: Counter[str]) -> np.ndarray:
    """`usable` [lines], thinned at random to at most `size`; 0 keeps all."""
    chosen = np.zeros_like(usable)
    chosen[np.random.default_rng(seed).permutation(np.flatnonzero(usable))[: size or None]] = True
    _move(counts, "not drawn", counts[_KEPT] - int(chosen.sum()))
    return chosen


def _move(counts: Counter[str], reason: str, lines: int) -> None:
    counts.update({_KEPT: -lines, reason: lines})


def _chosen_lines(path: Path, chosen: np.ndarray) -> Iterator[str]:
    return compress(read_lines(path), chosen)


def _training_labels(
    sources: Iterator[str],
    chosen: np.ndarray,
    origins: Path | None,
    language: str,
    folder: Path | None,
    device: str,
) -> Iterator[str]:
    judge, codes = (
        optional_judge(folder, device),
        compress(read_origins(origins) if origins else repeat(None), chosen),
    )
    while batch := list(islice(sources, _JUDGED_AT_ONCE)):
        yield from label_origins(batch, list(islice(codes, len(batch))), language, judge).labels


def _write_pairs(
    prefix: Path, codecs: list[Codec], sources: Iterable[str], targets: Iterable[str], labels: Iterable[str]
) -> int:
    """Write PREFIX.LANGUAGE for both languages, and PREFIX.origins, for the pairs that fit."""
    first, second = codecs
    written = 0
    with (
        prefix.with_suffix(f".{first.language}").open("w", encoding="utf-8") as source_file,
        prefix.with_suffix(f".{second.language}").open("w", encoding="utf-8") as target_file,
        prefix.with_suffix(".origins").open("w", encoding="utf-8") as label_file,
    ):
        for source, target, label in zip(sources, targets, labels, strict=True):
            left, right = first.subwords(source), second.subwords(target)
            if first.fits(left) and second.fits(right):
                print(*left, file=source_file)
                print(*right, file=target_file)
                print(label, file=label_file)
                written += 1
    return written


def _summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common() if count) + "."


if __name__ == "__main__":
    run_step(scored_set, pairs, mono)
