import json
import random
import shutil

import pytest
from helpers import DEMO, lines_of, write_lines

from untranslate import UserError
from untranslate.judges.folder import load_judge
from untranslate.judges.recipe import EncoderRecipe
from untranslate.judges.training import train_judge

PILES = DEMO / "dev.original.txt", DEMO / "dev.translated.txt"
TEXTS = lines_of(DEMO / "test.translated.txt")[:3]


@pytest.fixture(scope="module", params=[None, EncoderRecipe(layers=1)], ids=["linear", "encoder"])
def judge(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    train_judge(PILES, None, folder, encoder=request.param, max_lines=20)
    return folder


@pytest.mark.parametrize("first_release", [False, True])
def test_each_file_cut_emptied_or_lost_is_noticed(judge, tmp_path, first_release):
    folder, rng = shutil.copytree(judge, tmp_path / "judge"), random.Random(0)
    if first_release:
        manifest = json.loads((folder / "judge.json").read_text())
        del manifest["sha256"]
        (folder / "judge.json").write_text(json.dumps(manifest))
    assert list(load_judge(folder).probabilities(TEXTS)) == list(load_judge(judge).probabilities(TEXTS))
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        for length in (rng.randrange(1, len(whole) - 2), 0, None):
            path.unlink() if length is None else path.write_bytes(whole[:length])
            with pytest.raises(UserError, match=r"damaged|missing|has no judge\.json") as error:
                load_judge(folder)
            assert "\n" not in str(error.value) and (first_release or path.name in str(error.value))
        path.write_bytes(whole)


@pytest.mark.parametrize("word", ["w{}", "語{}"])
def test_piles_that_share_no_word(tmp_path, word):
    piles = [write_lines(tmp_path / f"{n}", map(word.format, range(n, n + 30))) for n in (0, 100)]
    with pytest.raises(UserError, match="nothing to learn"):
        train_judge(piles, None, tmp_path / "judge", encoder=None)
