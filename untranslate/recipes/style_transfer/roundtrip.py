"""Makes aligned (machine translationese, original) pairs for validation, by translating there and back."""

from itertools import islice
from pathlib import Path

from untranslate.errors import UserError
from untranslate.runner.step import run_step
from untranslate.text.byte_pairs import open_codec
from untranslate.text.lines import read_aligned, read_lines, write_lines

_BATCH = 16


def translate(
    source: Path,
    out: Path,
    forward: str,
    backward: str,
    *,
    language: str = "en",
    pivot: str = "de",
    sentences: int = 500,
    beam: int = 5,
    device: str = "auto",
) -> None:
    """Write OUT/original.txt and OUT/translated.txt, using two Hugging Face translation models."""
    originals = list(islice(read_lines(source), sentences))
    there = _translate(originals, forward, language, pivot, beam, device)
    back = _translate(there, backward, pivot, language, beam, device)
    for name, lines in (("original.txt", originals), ("translated.txt", back)):
        (out / name).write_text("".join(" ".join(line.split()) + "\n" for line in lines), encoding="utf-8")


def _translate(lines: list[str], name: str, source: str, target: str, beam: int, device: str) -> list[str]:
    from untranslate.pretrained import load_pretrained

    tokenizer, model = load_pretrained(name, "AutoModelForSeq2SeqLM", device)
    options = {}
    if hasattr(tokenizer, "get_lang_id"):  # M2M100 serves every direction and has to be told which.
        tokenizer.src_lang = source
        options["forced_bos_token_id"] = tokenizer.get_lang_id(target)
    translations = []
    for start in range(0, len(lines), _BATCH):
        batch = tokenizer(lines[start : start + _BATCH], return_tensors="pt", padding=True, truncation=True)
        output = model.generate(
            input_ids=batch.input_ids.to(model.device),
            attention_mask=batch.attention_mask.to(model.device),
            num_beams=beam,
            max_new_tokens=2 * batch.input_ids.size(1) + 10,
            **options,
        )
        translations += tokenizer.batch_decode(output, skip_special_tokens=True)
    return translations


def encode(text_folder: Path, original: Path, translated: Path, out: Path) -> None:
    """Write OUT/valid.original and OUT/valid.translated: the subwords of the pairs that fit the model."""
    codec = open_codec(text_folder)
    lines = zip(*read_aligned(original, translated), strict=True)
    encoded = [tuple(map(codec.subwords, pair)) for pair in lines]
    pairs = [pair for pair in encoded if all(map(codec.fits, pair))]
    if len(pairs) < 2:
        raise UserError(f"{translated} holds fewer than 2 usable round trips: the rest are empty or too long")
    for side, sentences in zip(("original", "translated"), zip(*pairs, strict=True), strict=True):
        write_lines(out / f"valid.{side}", map(" ".join, sentences))
    print(f"report: {len(pairs):,} pairs kept, {len(encoded) - len(pairs):,} empty or too long")


if __name__ == "__main__":
    run_step(translate, encode)
