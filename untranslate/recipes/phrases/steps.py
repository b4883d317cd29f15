"""The phrase steps: mine and verify phrase pairs, then make sentence pairs from them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from untranslate.errors import UserError
from untranslate.recipes.phrases import synthesis
from untranslate.recipes.phrases.config import Phrases, Synthetic
from untranslate.recipes.phrases.piles import Corpus
from untranslate.runner.step import run_step
from untranslate.text.codec import Codec, join_subwords
from untranslate.text.lines import read_lines
from untranslate.text.phrase_pairs import load_phrase_pairs, save_phrase_pairs
from untranslate.text.tables import tsv_row

_DEFAULT = Phrases()


def _corpus(prepared: Path) -> Corpus:
    def sentences(pile: str) -> Iterator[list[str]]:
        return (join_subwords(line.split()) for line in read_lines(prepared / "subwords" / f"train.{pile}"))

    return Corpus(**{pile: sentences(pile) for pile in ("original", "translated", "mono")})


def verify(
    prepared: Path,
    out: Path,
    *,
    cache: Annotated[Path, typer.Option()],
    min_count: int = _DEFAULT.min_count,
    min_lean: float = _DEFAULT.min_lean,
    budget: int = _DEFAULT.budget,
    screen_model: str = _DEFAULT.screen_model,
    entailment_model: str = _DEFAULT.entailment_model,
    language_model: str = _DEFAULT.language_model,
    min_entailment: float = _DEFAULT.min_entailment,
    max_divergence: float = _DEFAULT.max_divergence,
    max_reluctance: float = _DEFAULT.max_reluctance,
    seed: int = 1,
    device: str = "auto",
) -> None:
    """Write the candidates and the accepted pairs into OUT."""
    from untranslate.recipes.phrases.candidates import mine_candidates
    from untranslate.recipes.phrases.checkers import Entailment, Preference
    from untranslate.recipes.phrases.verification import REFUSALS, Verifier

    corpus, language = _corpus(prepared), Codec(prepared / "text").language
    candidates = mine_candidates(corpus, language, min_count=min_count, min_lean=min_lean)
    print(f"{len(candidates):,} candidates", flush=True)
    verifier = Verifier(
        corpus,
        language,
        screen=Entailment(screen_model, device, cache).scores,
        entailment=Entailment(entailment_model, device, cache).scores,
        preference=Preference(language_model, device, cache).scores,
        min_entailment=min_entailment,
        max_divergence=max_divergence,
        max_reluctance=max_reluctance,
        seed=seed,
    )
    accepted, checked = [], 0
    with (out / "candidates.tsv").open("w", encoding="utf-8") as table:
        table.write(tsv_row("translated", "original", "places", "lean", "similarity", *REFUSALS, "verdict"))
        for batch in verifier.verify(candidates, budget):
            for verdict in batch:
                translated, original, _, lean, similarity = verdict.candidate
                scores = [
                    round(verdict.scores[name], 3) if name in verdict.scores else "" for name in REFUSALS
                ]
                cells = " ".join(translated), " ".join(original), verdict.places
                table.write(
                    tsv_row(
                        *cells, round(lean, 2), round(similarity, 3), *scores, verdict.refusal or "accepted"
                    )
                )
                if not verdict.refusal:
                    accepted.append(corpus.pair(translated, original, round(verdict.scores["divergence"], 3)))
            checked += len(batch)
            table.flush()
            print(f"{checked:,} of {budget:,} checked, {len(accepted):,} accepted", flush=True)
    if not accepted:
        raise UserError(
            f"none of {checked:,} phrase pairs passed; give more text, or lower phrases.min_count"
        )
    save_phrase_pairs(out / "pairs.json", accepted)


def synthesise(
    prepared: Path,
    pairs: Path,
    out: Path,
    *,
    copies: int = Synthetic().copies,
    held_out: int = 500,
    seed: int = 1,
) -> None:
    """Write OUT/train.SIDE and OUT/valid.SIDE."""
    codec = Codec(prepared / "text")
    examples = synthesis.synthesise(_corpus(prepared), load_phrase_pairs(pairs), copies, seed)
    held_out = min(held_out, max(1, len(examples) // 10))
    for split, part in (("valid", examples[:held_out]), ("train", examples[held_out:])):
        for index, side in enumerate(("translated", "original")):
            lines = (" ".join(codec.segment(example[index])) + "\n" for example in part)
            (out / f"{split}.{side}").write_text("".join(lines), encoding="utf-8")
    print(f"{len(examples):,} pairs, of which {sum(a == b for a, b in examples):,} are copies")


if __name__ == "__main__":
    run_step(verify, synthesise)
