"""Balanced train, dev and test files from labelled passages. Sentences wait on disk, not in memory."""

import gzip
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from untranslate.corpora.passages import MONO, ORIGINAL, TRANSLATED, Passage, usable_sentences
from untranslate.errors import UserError
from untranslate.files import (
    building_folder,
    checksums,
    read_versioned,
    refuse_foreign_files,
    sha256,
    write_versioned,
)
from untranslate.text.lines import read_lines, write_lines

MANIFEST = "corpus.json"
SPLITS = ("train", "dev", "test")
_FORMAT = 1
_SIDES = (ORIGINAL, TRANSLATED)
_MOST_HELD_OUT = 0.1

_Sizes = Mapping[str, Counter[str]]  # group -> pile -> sentences


@dataclass(frozen=True, kw_only=True)
class Layout:
    language: str = "en"
    held_out: int | None = 4000  # None: each passage's group is the name of its split.
    mono_lines: int = 0  # 0 for all
    compress: bool = False
    seed: int = 1


def check_destination(folder: Path) -> None:
    """The folder is replaced as a whole, so it may hold nothing but what an earlier run wrote."""
    manifest = folder / MANIFEST
    recorded = read_versioned(manifest, _FORMAT, "a corpus").get("sha256") if manifest.exists() else None
    ours = []
    if recorded and isinstance(recorded, dict):
        present = [name for name in recorded if (folder / name).is_file()]
        ours = [MANIFEST, *(name for name in present if sha256(folder / name) == recorded[name])]
    refuse_foreign_files(folder, ours)


def write_corpus(
    passages: Iterable[Passage],
    out: Path,
    layout: Layout,
    source: Mapping[str, Any],
    notes: Mapping[str, Iterable[str]] | None = None,
) -> dict[str, Any]:
    """Returns the manifest. `source` goes into it once all is read; `notes` are further files, by name."""
    check_destination(out)
    dropped: Counter[str] = Counter()
    with building_folder(out) as work:
        spool = work / "spool"
        sizes: _Sizes = defaultdict(Counter)
        with spool.open("w", encoding="utf-8") as stream:
            for sentence in usable_sentences(passages, layout.language, dropped):
                sizes[sentence.group][sentence.label] += 1
                stream.write("\t".join(sentence) + "\n")
        _require_both_sides(_total(sizes, sizes), "the input", dropped)

        generator = random.Random(layout.seed)
        groups = _assign_groups(sizes, layout.held_out, generator)
        names, available, kept = _plan_files(sizes, groups, layout, dropped)
        _copy_sample(spool, names, available, kept, generator)
        spool.unlink()
        for name, lines in (notes or {}).items():
            write_lines(work / name, lines)
        manifest = {
            "source": dict(source),
            "layout": asdict(layout),
            "kept": kept,
            "dropped": dict((+dropped).most_common()),
            "days": {} if layout.held_out is None else groups,
            "sha256": checksums(work),
        }
        write_versioned(work / MANIFEST, _FORMAT, manifest)
        check_destination(out)  # Minutes may have passed.
    return manifest


def _total(sizes: _Sizes, groups: Iterable[str]) -> Counter[str]:
    return sum((sizes[group] for group in groups), Counter())


def _smaller_side(size: Counter[str]) -> int:
    return min(size[side] for side in _SIDES)


def _require_both_sides(size: Counter[str], where: str, dropped: Counter[str]) -> None:
    if not _smaller_side(size):
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in (+dropped).most_common(3))
        raise UserError(
            f"{where} has {size[ORIGINAL]:,} original and {size[TRANSLATED]:,} translated sentences, "
            f"and needs both" + (f" (dropped: {reasons})" if reasons else "")
        )


def _assign_groups(sizes: _Sizes, held_out: int | None, generator: random.Random) -> dict[str, list[str]]:
    """The groups of each split."""
    labelled = sorted(group for group, size in sizes.items() if size[ORIGINAL] or size[TRANSLATED])
    if held_out is None:
        return {split: [split] for split in SPLITS}
    if not held_out:
        return {"train": labelled}
    free = [day for day in labelled if _smaller_side(sizes[day])]
    if len(free) < len(SPLITS):
        raise UserError(
            f"train, dev and test need {len(SPLITS)} sitting days with both originals and translations, "
            f"and the input has {len(free)}; add days, or give --held-out 0 for training files only"
        )
    generator.shuffle(free)
    wanted = max(1, min(held_out, int(_smaller_side(_total(sizes, labelled)) * _MOST_HELD_OUT)))
    held: dict[str, list[str]] = {"dev": [], "test": []}
    for split, reserved in (("test", 2), ("dev", 1)):  # a day for each split still to come
        while len(free) > reserved and _smaller_side(_total(sizes, held[split])) < wanted:
            held[split].append(free.pop())
        held[split].sort()
    return {"train": sorted(set(labelled).difference(*held.values())), **held}


def _plan_files(
    sizes: _Sizes, groups: dict[str, list[str]], layout: Layout, dropped: Counter[str]
) -> tuple[dict[tuple[str, str], str], dict[str, int], dict[str, int]]:
    """The file for each group and pile, and for each file the sentences that it could and should get."""
    large = ".txt.gz" if layout.compress else ".txt"
    names: dict[tuple[str, str], str] = {}
    available, kept = {}, {}
    for split, members in groups.items():
        size = _total(sizes, members)
        _require_both_sides(size, f"the {split} split", dropped)
        lines = _smaller_side(size)
        if split != "train" and layout.held_out:
            lines = min(lines, layout.held_out)
        for side in _SIDES:
            name = f"{split}.{side}{large if split == 'train' else '.txt'}"
            names |= {(group, side): name for group in members}
            available[name], kept[name] = size[side], lines
            dropped[f"{side}, left out to balance the splits"] += size[side] - lines
    name = MONO + large
    names |= {(group, MONO): name for group in sizes}
    available[name] = _total(sizes, sizes)[MONO]
    kept[name] = min(available[name], layout.mono_lines or available[name])
    dropped["over --mono-lines"] += available[name] - kept[name]
    return names, available, kept


def _copy_sample(
    spool: Path,
    names: dict[tuple[str, str], str],
    available: dict[str, int],
    kept: dict[str, int],
    generator: random.Random,
) -> None:
    """Selection sampling: a uniform sample of the exact size, in one pass and in the order read."""
    to_come, needed = dict(available), dict(kept)
    with ExitStack() as stack:
        files: dict[str, Any] = {}
        for name in kept:
            files[name] = stack.enter_context(spool.with_name(name).open("wb"))
            if name.endswith(".gz"):  # Without a time stamp, the same seed gives the same bytes.
                files[name] = stack.enter_context(gzip.GzipFile(fileobj=files[name], mode="wb", mtime=0))
        for line in read_lines(spool):
            group, pile, text = line.split("\t")
            name = names[group, pile]
            if generator.randrange(to_come[name]) < needed[name]:
                files[name].write(f"{text}\n".encode())
                needed[name] -= 1
            to_come[name] -= 1
