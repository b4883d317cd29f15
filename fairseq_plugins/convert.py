"""Converts a checkpoint for CTranslate2. Its own command cannot, as it loads before our mends apply."""

from pathlib import Path

from ctranslate2.converters import FairseqConverter

from untranslate.runner.step import run_step


def convert(checkpoint: Path, data: Path, out: Path) -> None:
    """Write the folder OUT. DATA holds the dictionary."""
    FairseqConverter(str(checkpoint), str(data)).convert(str(out), force=True)


if __name__ == "__main__":
    run_step(convert)
