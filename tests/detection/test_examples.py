"""The scripts in examples/ give what one process gives, and reach no other host."""

import http.server
import sys
import threading

import helpers
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, execute

from untranslate import Rewriter


@pytest.fixture
def requests_made(monkeypatch, tmp_path):
    """A proxy of our own stands in for the network, and notes who knocks."""
    seen = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def log_request(self, *_):
            seen.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever).start()
        names = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "RAY_PROMETHEUS_HOST")
        environment = helpers.ENVIRONMENT | dict.fromkeys(names, f"http://127.0.0.1:{server.server_port}")
        environment |= dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1,localhost")
        environment |= {"HF_DATASETS_CACHE": str(tmp_path / "cache")}
        environment.pop("RAY_ADDRESS", None)
        monkeypatch.setattr(helpers, "ENVIRONMENT", environment)
        yield seen
        server.shutdown()


@pytest.mark.parametrize("library", [pytest.param("ray", marks=pytest.mark.slow), "datasets"])
def test_shards_are_filtered_and_rewritten_by_two_workers(tmp_path, detector, says, requests_made, library):
    pytest.importorskip(library)
    edited = "It is an essential part of the reform."
    texts = [edited, says.translated, None, says.original] * 4 + [says.translated] * 4
    (shards := tmp_path / "shards").mkdir()
    table = pa.table({"id": range(len(texts)), "text": texts})
    for start in range(0, len(texts), 4):
        pq.write_table(table.slice(start, 4), shards / f"{start:02}.parquet")
    script = ROOT / "examples" / f"clean_with_{library}.py"
    execute(sys.executable, script, shards, tmp_path / "out", "--model", "phrases", "--below", 0.9)

    rewritten = Rewriter("phrases").rewrite(texts)
    rows = [
        {"id": i, "text": rewritten[i]} for i, kept in enumerate(detector.keeps(texts, below=0.9)) if kept
    ]
    assert len(rows) == 12 and rows[0]["text"] != edited
    assert pq.read_table(tmp_path / "out").sort_by("id").to_pylist() == rows
    assert requests_made == []
