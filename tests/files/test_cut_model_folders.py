"""A fairseq model's folder. An editor's is tried in tests/editor, and a judge's in tests/evaluation."""

import json
import random
import shutil

import pytest
from helpers import DEMO, lines_of

from untranslate import Rewriter, UserError
from untranslate.rewriting.models import BUNDLED, CARD, MANIFEST, write_manifest

TEXTS = [*lines_of(DEMO / "test.translated.txt")[:3], "It is an essential part of the reform."]


@pytest.mark.parametrize("first_release", [False, True])
def test_each_file_cut_emptied_or_lost_is_noticed(tmp_path, first_release):
    folder, rng = shutil.copytree(BUNDLED["phrases"], tmp_path / "model"), random.Random(0)
    if first_release:
        (folder / MANIFEST).write_text(json.dumps({"format": 1, "made_by": "untranslate 0.1.0", "beam": 5}))
    else:
        write_manifest(folder, beam=5)
    assert Rewriter(folder).rewrite(TEXTS) == Rewriter("phrases").rewrite(TEXTS) != TEXTS
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != CARD]
    assert len(files) == 9
    for path in files:
        whole = path.read_bytes()
        anywhere = rng.randrange(1, len(whole) - 2)
        at_a_line_end = whole.rfind(b"\n", 0, len(whole) // 2) + 1
        for length in (anywhere, at_a_line_end, 0, None):
            path.unlink() if length is None else path.write_bytes(whole[:length])
            with pytest.raises(UserError) as error:
                Rewriter(folder, threads=1)
            message = str(error.value)
            named = path.parent.name if first_release and path.parent != folder else path.name
            assert "\n" not in message and named in message, (path.name, length, message)
        path.write_bytes(whole)
