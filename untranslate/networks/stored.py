"""A network as a model folder holds it: JSON and numbers, and nothing that could run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from untranslate.networks.weights import SUFFIX, Weights, load_weights, save_weights

CONFIG, _TOKENIZER, _TRAINED = "config.json", "tokenizer.json", f"trained{SUFFIX}"
_BYTES_PER_FILE = 80_000_000  # About half of that once compressed: hosts of git refuse large files.


@dataclass(frozen=True)
class StoredNetwork:
    config: dict[str, Any]  # as transformers writes it
    tokenizer: Tokenizer
    pretrained: Weights
    trained: Weights

    @property
    def weights(self) -> Weights:
        return self.pretrained | self.trained

    @classmethod
    def load(cls, folder: Path) -> "StoredNetwork":
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        tokenizer.encode_special_tokens = True  # A user's "<s>" is text.
        parts = map(load_weights, sorted(folder.glob(f"pretrained-*{SUFFIX}")))
        pretrained = {name: value for part in parts for name, value in part.items()}
        config = json.loads((folder / CONFIG).read_bytes())
        return cls(config, tokenizer, pretrained, load_weights(folder / _TRAINED))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        config = {key: value for key, value in self.config.items() if not key.startswith("_")}
        (folder / CONFIG).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
        self.tokenizer.save(str(folder / _TOKENIZER), pretty=False)
        parts: dict[int, Weights] = {}
        size = 0
        for name, value in sorted(self.pretrained.items()):
            size += value.nbytes
            parts.setdefault(1 + size // _BYTES_PER_FILE, {})[name] = value
        for number, part in parts.items():
            save_weights(folder / f"pretrained-{number}{SUFFIX}", part)
        save_weights(folder / _TRAINED, self.trained)
