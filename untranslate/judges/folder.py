"""A judge's folder: judge.json beside weights in JSON or safetensors, never a pickle."""

from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.files import (
    building_folder,
    checksums,
    read_versioned,
    refuse_foreign_files,
    verify_checksums,
    write_versioned,
)
from untranslate.judges.judge import Judge

FORMAT = 1
MANIFEST = "judge.json"
# What each kind consists of. The first release's manifests list no files.
_FILES = {
    "linear": ["weights.json.gz"],
    "encoder": ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"],
}


def check_destination(folder: Path) -> None:
    """The folder is replaced as a whole, so it may hold nothing but an earlier judge."""
    try:
        manifest = _manifest(folder)
        ours = [MANIFEST, *(manifest.get("sha256") or _FILES[manifest["kind"]])]
    except UserError:
        ours = []
    refuse_foreign_files(folder, ours)


def save_judge(judge: Judge, folder: Path, facts: dict[str, Any]) -> None:
    """`facts` say in the manifest how the judge was made."""
    with building_folder(folder) as work:
        judge.save(work)
        write_versioned(work / MANIFEST, FORMAT, {"kind": judge.kind, **facts, "sha256": checksums(work)})
        check_destination(folder)


def load_judge(folder: Path, device: str = "auto") -> Judge:
    """Open a folder that `save_judge` wrote."""
    manifest = _manifest(folder)
    verify_checksums(folder, manifest.get("sha256"))
    for name in manifest.get("sha256") or _FILES[manifest["kind"]]:
        if not (folder / name).is_file():
            raise UserError(f"{folder / name} is missing")
    if manifest["kind"] == "linear":
        from untranslate.judges.linear import LinearJudge

        return LinearJudge.load(folder)
    from untranslate.judges.encoder import EncoderJudge

    return EncoderJudge.load(folder, device)


def _manifest(folder: Path) -> dict[str, Any]:
    manifest = read_versioned(folder / MANIFEST, FORMAT, "a judge")
    if manifest.get("kind") not in list(_FILES):
        raise UserError(f"{folder / MANIFEST} names no known kind of judge")
    return manifest
