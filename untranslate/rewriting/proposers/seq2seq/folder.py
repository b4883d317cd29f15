"""The layout of a model folder. It holds data alone: text, JSON and CTranslate2's weight file."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.files import read_versioned
from untranslate.rewriting.proposers.seq2seq.lexicon import Lexicon
from untranslate.text.codec import Codec

FORMAT = 1
MANIFEST, WEIGHTS, LEXICON, CARD = "model.json", "weights", "lexicon.json.gz", "README.md"
BUNDLED = Path(__file__).parents[3] / "models" / "phrases"


@dataclass(frozen=True)
class ModelFolder:
    weights: Path
    codec: Codec
    lexicon: Lexicon
    beam: int

    @classmethod
    def load(cls, folder: Path) -> "ModelFolder":
        if not (folder / MANIFEST).exists() and (folder / "export" / "model").is_dir():
            folder = folder / "export" / "model"  # A run folder stands for the model that it exported.
        manifest = read_versioned(folder / MANIFEST, FORMAT, "a model folder")
        try:
            return cls(folder / WEIGHTS, Codec(folder), Lexicon.load(folder / LEXICON), int(manifest["beam"]))
        except (OSError, ValueError, TypeError, KeyError, EOFError, zlib.error) as error:
            raise UserError(f"the model folder {folder} is damaged: {error}") from None
