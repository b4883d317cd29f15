"""The step that puts the editor and a check into a model folder."""

import json
import shutil
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from untranslate import __version__
from untranslate.recipes.editor.calibration import calibrate, labelled_proposals
from untranslate.recipes.editor.examples import read_examples, read_labels
from untranslate.recipes.editor.taught import taught_swaps
from untranslate.rewriting.models import BUNDLED, CARD, EDITOR_KIND, MANIFEST, model_folder, write_manifest
from untranslate.rewriting.proposers.editor import folder
from untranslate.rewriting.workers import usable_cores
from untranslate.runner.step import run_step


def export(
    editor: Path,
    out: Path,
    *,
    language: str = "en",
    check: Path | None = None,
    edits: Path | None = None,
    labels: Path | None = None,
    sentences: list[Path] | None = None,
    start: str = "",
) -> None:
    """Without --check, it takes that of the editor that it started from, or else the bundled one."""
    shutil.rmtree(out, ignore_errors=True)  # The stage's own folder, after a stop.
    shutil.copytree(editor, out / folder.EDITOR)
    if check and labels:
        shutil.copytree(check, out / folder.CHECK)
        proposer = folder.load_proposer(editor, language, folder.WORTH_CHECKING, usable_cores())
        found = labelled_proposals(proposer, read_labels(labels, sentences or []))
        features = folder.load_features(check, usable_cores())([(text, item) for text, item, _ in found])
        weights = calibrate(features, [grade for _, _, grade in found]).round(4).tolist()
        (out / folder.CHECK / folder.CALIBRATION).write_text(json.dumps(weights) + "\n", encoding="utf-8")
        print(f"Calibrated on {len(found):,} held-out proposals")
    elif lender := _editor_with_a_check([model_folder(start), BUNDLED["editor"]], language):
        borrowed = Path(shutil.copytree(lender / folder.CHECK, out / folder.CHECK))
        taught = taught_swaps(read_examples(edits, sentences or [])) if edits else set()
        swaps = sorted(taught | folder.load_taught(borrowed))
        (borrowed / folder.TAUGHT).write_text(json.dumps(swaps) + "\n", encoding="utf-8")
    card = Template(files("untranslate.recipes.editor").joinpath("card.md.jinja").read_text(encoding="utf-8"))
    facts = {"own_check": bool(check), "has_check": (out / folder.CHECK).exists(), "start": Path(start).name}
    (out / CARD).write_text(
        card.render(facts, language=language, version=__version__) + "\n", encoding="utf-8"
    )
    write_manifest(out, kind=EDITOR_KIND, language=language)


def _editor_with_a_check(paths: list[Path], language: str) -> Path | None:
    editors = (folder.EditorFolder.open(path) for path in paths if (path / MANIFEST).exists())
    return next((editor.path for editor in editors if editor.has_check and editor.language == language), None)


if __name__ == "__main__":
    run_step(export)
