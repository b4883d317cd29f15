"""Feeds mutated input to the parsers that we wrote, under caps on memory and time. Needs POSIX.

    python tests/fuzz.py sgml europarl json tables set --seconds 600

A parser must give a sound result or a one-line UserError. Any other outcome is saved in --out, with exit 1.
"""

import argparse
import contextlib
import io
import json
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from untranslate.corpora.europarl import parse_turns
from untranslate.corpora.passages import Passage, usable_sentences
from untranslate.corpora.test_sets import read_test_set
from untranslate.errors import UserError
from untranslate.formats.opening import open_document
from untranslate.recipes.registry import load_config
from untranslate.text.passages import Change

MEMORY_BYTES, CPU_SECONDS, LONGEST_INPUT = 2 << 30, 5, 100_000
CONFIG = Path(__file__).resolve().parent.parent / "configs" / "demo.yaml"
MARKS = [*"<>/\"'\\=&;:,.{}[]()-!?*#~ \t\r\n\0", "\r\n", "\ufeff", "\u2028", "é", "😀", "9" * 30, "1e999"]


def sgml(text, folder):
    (path := folder / "set.en").write_bytes(text.encode())
    test_set = read_test_set(path, path)
    assert {len(test_set.origins), *map(len, test_set.references)} == {len(test_set.sources)}


def europarl(text, folder):
    turns = list(parse_turns(text.split("\n")))
    passages = [Passage(str(t.exclusion()), "mono", found) for t in turns for _, found in t.passages()]
    for sentence in usable_sentences(passages, "en", Counter()):
        assert sentence.text.strip() and not set(sentence.text) & set("\t\r\n")


def records(text, path):
    """Untouched, the file comes back whole. With a word put in each text, those texts are read back."""

    def through(word):
        document, out = open_document(path, fields=["text"]), io.BytesIO()
        units = list(document.units)
        texts = [found for unit in units for found in unit.texts if found.value.strip()]
        for found in texts if word else []:
            found.changes = [Change(len(found.value), len(found.value), word)]
        document.write(out, units)
        return out.getvalue(), [found.edited for found in texts]

    path.write_bytes(text.encode())
    assert through("")[0] == text.encode()
    edited, expected = through(" word")
    path.write_bytes(edited)
    return expected


def json_spans(text, folder):
    expected = records(text, path := folder / "rows.jsonl")
    rest, values = path.read_text("utf-8"), []
    while rest := rest.lstrip(" \t\r\n\ufeff"):
        value, end = json.JSONDecoder(parse_int=str).raw_decode(rest.replace("\ufeff", " "))
        values, rest = values + (value if isinstance(value, list) else [value]), rest[end:]
    assert json.dumps(values).count(' word"') >= len(expected)


def tables(text, folder):
    records(text, folder / ("rows.tsv" if "\t" in text else "rows.csv"))


def overrides(text, folder):
    with contextlib.redirect_stderr(io.StringIO()):
        load_config(CONFIG, text.replace("\0", "").split(" --set "))  # No argument can hold a NUL.


TARGETS = {
    "sgml": (
        sgml,
        '<?xml version="1.0"?>\n<!-- c -->\n<mteval><refset refid="a">\n<DOC docid="d" origlang=de>\n'
        '<p><seg id="1">R&D &amp; a < b</seg>\n<seg id="2"/></p></DOC></refset></mteval>\n',
        '<dataset><doc id="d" origlang="en" testsuite="t"><src lang="en"><seg id="1">a</seg></src></doc>'
        '<doc id="e"><src><seg id="1">b &#233;</seg></src><ref lang="de"><seg id="1">c</seg>'
        "</ref></doc></dataset>",
    ),
    "europarl": (
        europarl,
        '<CHAPTER ID=1>\nA heading\n<SPEAKER ID=2 LANGUAGE="DE" NAME="A "B" (PSE )." AFFILIATION="C"/>\n'
        ", rapporteur.- (FR) It is today' s vote. (Applause)We are for it. <P> ( IT) So are they, Mr X.\n"
        "<SpeakerType>Council</SpeakerType> <BRK> That is all for now.\n",
    ),
    "json": (
        json_spans,
        '{"id": 1E3, "text": "A \\"b\\" \\u00e9\\ud83d\\ude00 \\/ *c*\\n", "m": [{"text": null}, [true]]}\n'
        '{"text": ""}\n',
        '[\n {"text": "One.", "a.b": {}},\n {"Text": "Two `x` <b>y</b>."}\n]\n',
    ),
    "tables": (
        tables,
        'A title,\r\nid,"Source\n(German)",text\r\n1,"a ""b""","c,\nd"\r\n\r\n2,,=e\r\n3\r\n',
        'id\ttext\n1\t"An open quote\n2\tplain "text"\n',
        "\ufefftext;id\n a ;1\n",
    ),
    "set": (
        overrides,
        "dae.updates=0700 --set seed=2024-13-45 --set language=en",
        "data.folder=~nouser/x --set data.mono=[a, b] --set joint=null",
        "dae={updates: &a 5, lr: *a, <<: {x: !!float 1e-3}} --set resources.workers=2 --set format=1",
    ),
}


def mutated(seeds, rng):
    text = rng.choice(seeds)
    for _ in range(rng.randint(1, 6)):
        start, donor = rng.randint(0, len(text)), rng.choice(seeds)
        piece = donor[(at := rng.randrange(len(donor))) : at + rng.randint(1, 24)]
        piece = rng.choice(["", piece, rng.choice(MARKS)])
        # Long repeats are what shows a parser that is worse than linear.
        times = LONGEST_INPUT // (2 * len(piece)) if piece and rng.random() < 0.003 else 1
        text = text[:start] + piece * times + text[start + rng.choice([0, 0, 1, 3, 20]) :]
    return text[:LONGEST_INPUT]


def fault(parse, text, folder):
    """Where and how `parse` fails on `text`, or None."""
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        parse(text, folder)
    except UserError as error:
        return "a message of several lines" if "\n" in str(error) else None
    except OSError as error:  # The command shows these as one line too.
        return "too slow" if isinstance(error, TimeoutError) else None
    except Exception as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if "site-" not in frame.filename
        ]
        frame = frames[-1]
        return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def time_out(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="+", choices=list(TARGETS))
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/fuzz"))
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, time_out)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    faults = set()
    for name in options.targets:
        (parse, *seeds), rng, tried = TARGETS[name], random.Random(options.seed), 0
        with tempfile.TemporaryDirectory() as folder:
            with contextlib.suppress(UserError):
                parse(seeds[0], Path(folder))  # Imports are not the parser's time.
            started = time.process_time()
            with contextlib.suppress(KeyboardInterrupt):
                while time.process_time() - started < options.seconds:
                    text, tried = mutated(seeds, rng), tried + 1
                    if (found := fault(parse, text, Path(folder))) and (name, found) not in faults:
                        faults.add((name, found))
                        options.out.mkdir(parents=True, exist_ok=True)
                        (saved := options.out / f"{name}-{options.seed}-{tried}.txt").write_bytes(
                            text.encode()
                        )
                        print(f"{name}: {found}; see {saved}", flush=True)
        print(f"{name}: {tried:,} inputs in {time.process_time() - started:.0f} CPU-seconds", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
