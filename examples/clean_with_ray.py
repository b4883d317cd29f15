"""Filters and rewrites a sharded Parquet data set on Ray Data.

    python examples/clean_with_ray.py shards/ cleaned/ --column text --below 0.8

It joins the cluster named in RAY_ADDRESS, or else starts Ray on this machine.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa

from untranslate import Detector, Rewriter


class Clean:
    """Ray unpickles the two models once in each worker."""

    def __init__(self, detector: Detector, rewriter: Rewriter, column: str, below: float) -> None:
        self.detector, self.rewriter, self.column, self.below = detector, rewriter, column, below

    def __call__(self, rows: pa.Table) -> pa.Table:
        # Scoring is far cheaper than rewriting, so it comes first.
        rows = rows.filter(pa.array(self.detector.keeps(rows[self.column], below=self.below), pa.bool_()))
        field = rows.schema.field(self.column)
        rewritten = pa.array(self.rewriter.rewrite(rows[self.column]), field.type)
        return rows.set_column(rows.schema.get_field_index(self.column), field, rewritten)


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """A Ray that stays on the loopback interface and reports to no one."""
    with tempfile.TemporaryDirectory() as home:
        # Without this file, Ray asks the clouds' metadata servers where it runs, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        quiet = {"HOME": home, "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        with patch.dict(os.environ, quiet):
            import ray  # It reads those variables now.

            ray.init("local", num_cpus=workers + 1, include_dashboard=False)  # One more reads and writes.
            try:
                yield
            finally:
                ray.shutdown()


def clean(options: argparse.Namespace) -> None:
    import ray.data

    models = Detector(), Rewriter(options.model, threads=1)
    ray.data.read_parquet(options.source).map_batches(
        Clean,
        fn_constructor_args=(*models, options.column, options.below),
        compute=ray.data.ActorPoolStrategy(size=options.workers),
        num_cpus=1,
        batch_format="pyarrow",
        batch_size=256,
    ).write_parquet(options.target, mode=ray.data.SaveMode.ERROR)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", help="a folder of Parquet files")
    parser.add_argument("target", help="a new folder")
    parser.add_argument("--column", default="text")
    parser.add_argument("--below", type=float, default=0.8)
    parser.add_argument("--model", help="as in `untranslate rewrite`")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if "RAY_ADDRESS" in os.environ:
        clean(options)
    else:
        with local_ray(options.workers):
            clean(options)
