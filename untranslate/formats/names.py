"""Which format a file has, by its name or by the user's word."""

from pathlib import Path

from untranslate.errors import UserError

# Each format, with the endings of its files. `--format` takes those too.
ENDINGS = {
    "lines": ("txt",),
    "wrapped": (),
    "markdown": ("md", "markdown", "mdx", "mdown", "mkd", "rmd", "qmd"),
    "html": ("html", "htm", "xhtml"),
    "po": ("po", "pot"),
    "xliff": ("xliff", "xlf"),
    "docx": ("docx", "dotx"),
    "json": ("json", "jsonl", "ndjson"),
    "csv": ("csv",),
    "tsv": ("tsv", "tab"),
    "parquet": ("parquet", "pq"),
}
RECORDS, BINARY = ("json", "csv", "tsv", "parquet"), ("docx", "parquet")
_BY_ENDING = {ending: name for name, endings in ENDINGS.items() for ending in endings}
_AS_TEXT = "to read it as plain text, markup and all, use --format wrapped or --format lines"
_UNREAD = [
    ("LaTeX", "tex ltx sty cls bib", _AS_TEXT),
    ("reStructuredText", "rst rest", _AS_TEXT),
    ("AsciiDoc", "adoc asciidoc", _AS_TEXT),
    ("lightweight markup", "org textile wiki mediawiki typ texi pod", _AS_TEXT),
    ("XML", "xml sgm sgml tmx resx ts dita svg", "if it is XLIFF, use --format xliff"),
    ("a dialect of XLIFF", "sdlxliff mqxliff mxliff", "--format xliff reads it, but not its tool's locks"),
    ("subtitles", "srt vtt ass", _AS_TEXT),
    ("source code or settings", "py js java c cpp sh yaml yml toml ini properties strings", _AS_TEXT),
    ("a notebook", "ipynb", "export it as Markdown"),
    ("a spreadsheet", "xlsx xlsm xls ods", "save it as CSV"),
    ("a word processor's file", "doc docm odt rtf pages", "save it as .docx"),
    ("a presentation", "pptx ppt odp", "export its text"),
    ("a PDF or an e-book", "pdf epub", "export its text"),
    ("Arrow data", "arrow feather", "save it as Parquet"),
    ("compressed or an archive", "zip tar bz2 xz zst 7z", "unpack it first"),
]
_SIGNATURES = {
    b"\x1f\x8b": "is compressed with gzip; give it a name that ends in .gz, or unpack it",
    b"PK\x03\x04": "is a zip archive; if it is a Word document, name it .docx or use --format docx",
    b"PAR1\x15": "is Parquet; name it .parquet or use --format parquet",
    b"%PDF-": "is a PDF; export its text",
    b"\xd0\xcf\x11\xe0": "is an old or encrypted Office file; save it as .docx or CSV",
}


def ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def format_by_name(path: Path) -> str | None:
    """None for an ending that we do not read, or that says nothing."""
    return _BY_ENDING.get(ending(path))


def named_format(word: str) -> str:
    """The format that the user means by `word`."""
    name = {"text": "wrapped", "word": "docx", **_BY_ENDING}.get(word.lower(), word.lower())
    if name not in ENDINGS:
        raise UserError(f"there is no format '{word}'; choose from {', '.join(ENDINGS)}")
    return name


def refuse_unread_format(path: Path) -> None:
    """Read as plain text, such a file would have its markup edited."""
    for kind, endings, advice in _UNREAD:
        if ending(path) in endings.split():
            raise UserError(f"{path} is {kind}, which untranslate does not read; {advice}")


def refuse_binary(start: bytes, name: str) -> None:
    """For a file that is about to be read as text, by its first bytes."""
    for signature, cause in _SIGNATURES.items():
        if start.startswith(signature):
            raise UserError(f"{name} {cause}")


def refuse_conversion(format: str, output: Path | None) -> None:
    """The output has the input's format, so its name may not promise another."""
    if output is None:
        return
    promised = format_by_name(output)
    is_binary_ending = ending(output) in ("xlsx", "xls", "ods", "doc", "odt", "pdf", "arrow", "zip", "zst")
    other_records = promised in RECORDS and format in RECORDS
    differs = promised not in (None, format) and (other_records or promised in BINARY or format in BINARY)
    if differs or is_binary_ending or (format in BINARY and output.suffix.lower() == ".gz"):
        raise UserError(f"cannot write {output}: the input is {format}, and the output keeps that format")
