"""Reads the figures in a training stage's log, which is in fairseq's JSON format."""

import json
from pathlib import Path
from typing import Any

LOG = "log.txt"


def parse_log_line(line: str) -> tuple[str, dict[str, Any]]:
    """The logger's name and the figures, or ("", {}) for a line of any other kind."""
    head, brace, rest = line.partition(" | {")
    try:
        return head.rpartition(" | ")[2], json.loads(brace[-1:] + rest)
    except ValueError:
        return "", {}


def logged(folder: Path, logger: str) -> dict[int, dict[str, Any]]:
    """By update, so that after a resume the repeated stretch replaces the lost one."""
    if not (folder / LOG).exists():
        return {}
    with (folder / LOG).open(encoding="utf-8", errors="replace") as lines:
        entries = [figures for source, figures in map(parse_log_line, lines) if source == logger]
    return {int(entry.get("num_updates") or entry["valid_num_updates"]): entry for entry in entries}


def best_validation(folder: Path) -> dict[str, Any]:
    """The figures of checkpoint_best.pt: the last that equal the best so far, as fairseq logs it."""
    latest_first = [entry for _, entry in sorted(logged(folder, "valid").items(), reverse=True)]
    scores = ((entry, entry["valid_loss"]) for entry in latest_first)
    return next((entry for entry, loss in scores if entry.get("valid_best_loss", loss) == loss), {})
