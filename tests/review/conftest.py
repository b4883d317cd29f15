import pytest
from editing import Scripted, engine_of

from untranslate.review import request


@pytest.fixture
def loads(monkeypatch, tmp_path):
    """Runs a test in an empty folder, with a scripted model. Holds the options of each load."""
    seen = []

    def load_engine(model, **options):
        seen.append(options)
        return engine_of(Scripted(whole=False), keep=options["keep"])

    monkeypatch.setattr(request, "load_engine", load_engine)
    monkeypatch.chdir(tmp_path)
    return seen
