import threading

import pytest
from chat_server import ChatServer

from untranslate.rewriting import outside


@pytest.fixture
def workplace(monkeypatch, tmp_path):
    """An empty folder and cache, no key, and two models that have no objection: the rules work alone."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr(outside, "EntailmentModel", lambda *_: lambda pairs: [0.99] * len(pairs))
    monkeypatch.setattr(outside, "bundled_risks", lambda _: lambda proposals: [0.3] * len(proposals))
    return tmp_path


@pytest.fixture
def server(workplace):
    with ChatServer() as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.closing.set()
        running.shutdown()
