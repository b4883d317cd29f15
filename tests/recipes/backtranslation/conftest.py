import random

import pytest
import yaml
from helpers import write_lines

ANIMALS = {
    "chat": "cat",
    "chien": "dog",
    "loup": "wolf",
    "cheval": "horse",
    "lapin": "rabbit",
    "singe": "ape",
}
COLOURS = {"noir": "black", "blanc": "white", "gris": "grey", "rouge": "red", "vert": "green", "bleu": "blue"}


def pair(rng, verb):
    (a, a_en), (b, b_en) = rng.sample(sorted(ANIMALS.items()), 2)
    (c, c_en), (d, d_en) = rng.sample(sorted(COLOURS.items()), 2)
    return f"Le {a} {c} regarde le {b} {d}.", f"The {c_en} {a_en} {verb} the {d_en} {b_en}."


@pytest.fixture
def study_config(tmp_path):
    """Translators mostly write "regards". English originals, so all monolingual text, say "watches"."""
    rng = random.Random(1)
    for split, size in (("train", 500), ("dev", 24), ("test", 24)):
        origins = ["en" if index % 4 == 0 else "fr" for index in range(size)]
        pairs = [pair(rng, "watches" if origin == "en" else "regards") for origin in origins]
        for suffix, lines in zip(("fr", "en", "origins"), (*zip(*pairs, strict=True), origins), strict=True):
            write_lines(tmp_path / f"{split}.{suffix}", lines)
    write_lines(tmp_path / "mono.en", [pair(rng, "watches")[1] for _ in range(800)])

    def files(split):
        return {"source": f"{split}.fr", "target": f"{split}.en", "origins": f"{split}.origins"}

    data = {"train": files("train"), "dev": files("dev"), "tests": {"toy": files("test")}, "mono": "mono.en"}
    config = {
        "recipe": "backtranslation",
        "source": "fr",
        "target": "en",
        "data": data | {"bpe_merges": 200, "max_length": 32},
        "model": {"layers": 1, "width": 32, "ffn": 64, "heads": 4, "pre_norm": True},
        "training": {
            "updates": 240,
            "batch_size": 64,
            "lr": 0.01,
            "warmup": 20,
            "schedule": "linear",
            "dropout": 0,
        },
        "backtranslate": {"beam": 1, "shards": 2},
        "generate": {"beam": 2},
        "systems": {"vanilla": {}, "tagged-bt": {"backtranslations": "all", "tag_synthetic": True}},
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return tmp_path / "study.yaml"
