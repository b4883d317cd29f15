import json
from collections import Counter
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from untranslate.commands.options import AsJson
from untranslate.errors import UserError

app = typer.Typer(no_args_is_help=True, help="Turn a public corpus into training files.")

Out = Annotated[Path, typer.Option("--out", "-o", help="The folder to write.")]
Language = Annotated[Literal["en", "de"], typer.Option("--lang", help="The language of the text.")]
Sources = Annotated[
    str, typer.Option("--from", metavar="CODES", help="Keep only translations from these, such as de,es.")
]
Compress = Annotated[bool, typer.Option("--gzip/--no-gzip", help="Compress the train and mono files.")]
Seed = Annotated[int, typer.Option(min=0)]
_HELD_OUT = "Sentences a side in dev, and in test; 0 for training files only."
_DEFAULT_HELD_OUT = 4000


@app.command()
def europarl(
    source: Annotated[Path, typer.Argument(help="The unpacked source release, or its txt/LANG folder.")],
    out: Out,
    language: Language = "en",
    sources: Sources = "",
    held_out: Annotated[int, typer.Option(min=0, help=_HELD_OUT)] = _DEFAULT_HELD_OUT,
    first_day: Annotated[
        datetime, typer.Option(formats=["%Y-%m-%d"], help="Earlier days go unlabelled into mono.")
    ] = datetime(1999, 7, 1),
    last_day: Annotated[
        datetime, typer.Option(formats=["%Y-%m-%d"], help="Later days go unlabelled into mono.")
    ] = datetime(2006, 9, 30),
    min_turns: Annotated[int, typer.Option(min=1, help="Turns needed to count a speaker as native.")] = 10,
    speakers: Annotated[
        Path | None, typer.Option(help="The native speakers, one name a line, instead of the rule.")
    ] = None,
    mono_lines: Annotated[int, typer.Option(min=0, help="Sentences in mono; 0 for all.")] = 500_000,
    compress: Compress = True,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Label the Europarl source release (Koehn 2005) by its speaker tags, and split it by sitting day."""
    from tqdm import tqdm

    from untranslate.corpora import europarl as release
    from untranslate.corpora.splits import Layout, check_destination, write_corpus
    from untranslate.text.lines import read_lines

    def progress(sittings: list[release.Sitting], task: str) -> Any:
        yield from tqdm(sittings, task, unit="file", leave=False, disable=None)

    origins = _language_codes(sources, language)
    check_destination(out)
    sittings = release.find_sittings(source, language)
    first, last = first_day.date(), last_day.date()
    inside = [sitting for sitting in sittings if first <= sitting.day <= last]
    outside = [sitting for sitting in sittings if not first <= sitting.day <= last]
    if not inside:
        raise UserError(
            f"no sitting lies between --first-day {first} and --last-day {last}; "
            f"the files run from {sittings[0].day} to {sittings[-1].day}"
        )
    if speakers:
        natives = set(map(release.speaker_key, read_lines(speakers))) - {""}
    elif not (natives := release.native_speakers(progress(inside, "Speakers"), language, min_turns)):
        raise UserError(
            f"no member has {min_turns} turns that are almost all untagged, so no text counts as original; "
            "add sitting days, name the native speakers in --speakers, or lower --min-turns"
        )
    passages = chain(
        release.labelled_passages(progress(inside, "Labelled days"), language, natives, origins),
        release.unlabelled_passages(progress(outside, "Other days")),
    )
    layout = Layout(language=language, held_out=held_out, mono_lines=mono_lines, compress=compress, seed=seed)
    facts = {
        "corpus": "Europarl (Koehn 2005)",
        "files": len(sittings),
        "labelled": [str(first), str(last)],
        "from": origins,
        "min_turns": None if speakers else min_turns,
    }
    _report(write_corpus(passages, out, layout, facts, {"speakers.txt": sorted(natives)}), as_json)
    if not speakers and not as_json:
        print(
            f"\nA rule took {len(natives):,} speakers as native. Check them in {out / 'speakers.txt'}, "
            "and give a corrected copy to --speakers."
        )


@app.command()
def mpde(
    tables: Annotated[list[Path], typer.Argument(help="MPDE's TSV files, or folders of them.")],
    out: Out,
    language: Language = "en",
    sources: Sources = "",
    held_out: Annotated[
        int | None, typer.Option(min=0, help=f"{_HELD_OUT}  [default: {_DEFAULT_HELD_OUT}]")
    ] = None,
    keep_splits: Annotated[
        bool, typer.Option("--keep-splits", help="Split as the files' names say, not by sitting day.")
    ] = False,
    mono: Annotated[Path | None, typer.Option(help="Unlabelled text for mono; MPDE has none.")] = None,
    compress: Compress = False,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Read Multilingual Parallel Direct Europarl (Amponsah-Kaakyire et al. 2021), the paper's corpus."""
    from untranslate.corpora.mpde import find_tables, labelled_passages
    from untranslate.corpora.passages import MONO, Passage
    from untranslate.corpora.splits import Layout, write_corpus
    from untranslate.text.lines import read_lines

    if keep_splits and held_out is not None:
        raise UserError("give --keep-splits or --held-out, not both")
    if not keep_splits and held_out is None:
        held_out = _DEFAULT_HELD_OUT
    origins, files = _language_codes(sources, language), find_tables(tables)
    rows: Counter[str] = Counter()
    passages = chain(
        labelled_passages(files, language, origins, keep_splits, rows),
        (Passage(MONO, MONO, line) for line in (read_lines(mono) if mono else [])),
    )
    layout = Layout(language=language, held_out=held_out, compress=compress, seed=seed)
    facts = {
        "corpus": "MPDE (Amponsah-Kaakyire et al. 2021)",
        "files": len(files),
        "rows": rows,
        "from": origins,
    }
    _report(write_corpus(passages, out, layout, facts), as_json)
    if not as_json:
        print(f"\n{rows[language]:,} of {rows.total():,} rows have dest '{language}'; only those were read.")


def _language_codes(text: str, language: str) -> list[str]:
    from untranslate.corpora.europarl import LANGUAGES
    from untranslate.text.languages import language_code

    words, known = text.replace(",", " ").split(), LANGUAGES - {language}
    codes = {language_code(word, "--from") or word for word in words}
    if unknown := codes - known:
        raise UserError(f"--from {min(unknown)}: choose among {', '.join(sorted(known))}")
    return sorted(codes)


def _report(manifest: dict[str, Any], as_json: bool) -> None:
    from untranslate.text.tables import terminal_text

    if as_json:
        print(json.dumps(manifest, ensure_ascii=False))
        return
    days = {split: f"{len(members):,}" for split, members in manifest["days"].items()}
    kept = [(name, f"{n:,}", days.get(name.partition(".")[0], "")) for name, n in manifest["kept"].items()]
    print(terminal_text(("Kept", "Sentences", "Days"), kept))
    if dropped := [(reason, f"{count:,}") for reason, count in manifest["dropped"].items()]:
        print("\n" + terminal_text(("Dropped", "Sentences"), dropped))
