import logging
import os
import shutil
import string
import sys
from pathlib import Path

import pytest
from helpers import DEMO, DEMO_CONFIG, lines_of, untranslate
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # With several test processes, one alone runs the demo, and with it every test that needs it.
    for item in items:
        if "demo_run" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("demo"))


def pytest_sessionfinish():
    logging.disable()  # fairseq turns on DEBUG, and the hub's client logs at exit into a closed stream.


@pytest.fixture(autouse=True)
def _exact_floats():
    """The plugin's tasks flush denormal numbers for the whole process, and Hypothesis refuses that."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The real demo, run once. Name a folder in UNTRANSLATE_TEST_RUN to keep it between test runs."""
    run = Path(os.environ.get("UNTRANSLATE_TEST_RUN") or tmp_path_factory.mktemp("demo") / "run")
    untranslate("run", DEMO_CONFIG, "--out", run)
    return run


@pytest.fixture
def run_copy(demo_run, tmp_path):
    return Path(shutil.copytree(demo_run, tmp_path / "moved run"))


@pytest.fixture(scope="session")
def codec(tmp_path_factory):
    from untranslate.text.learning import learn_codec
    from untranslate.text.sentences import SentenceSplitter

    text = [*lines_of(DEMO / "train.translated.txt")[:300], *lines_of(DEMO / "train.original.txt")[:300]]
    text += [" ".join(string.printable[:94]), "So we see that it is yes, and they say no; he said so too."]
    folder = tmp_path_factory.mktemp("codec")
    return learn_codec(lambda: text, SentenceSplitter.learn(text, "en"), folder, merges=600, max_length=64)


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    from stand_ins import save_models

    return save_models(tmp_path_factory.mktemp("models"))
