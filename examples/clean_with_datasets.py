"""Filters and rewrites a sharded Parquet data set with Hugging Face `datasets`, in several processes.

python examples/clean_with_datasets.py shards/ cleaned.parquet --column text --below 0.8
"""

import argparse
from pathlib import Path

from datasets import Dataset

from untranslate import Detector, Rewriter


def clean(rows: Dataset, column: str, below: float, model: str | None, workers: int) -> Dataset:
    detector, rewriter = Detector(), Rewriter(model, threads=1)
    options = {"input_columns": column, "batched": True, "num_proc": workers}
    kept = rows.filter(lambda texts: detector.keeps(texts, below=below), **options)
    return kept.map(lambda texts: {column: rewriter.rewrite(texts)}, features=rows.features, **options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path, help="a folder of Parquet files")
    parser.add_argument("target", type=Path, help="a new Parquet file")
    parser.add_argument("--column", default="text")
    parser.add_argument("--below", type=float, default=0.8)
    parser.add_argument("--model", help="as in `untranslate rewrite`")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if options.target.exists():
        parser.error(f"{options.target} exists already")
    shards = Dataset.from_parquet(sorted(map(str, options.source.glob("*.parquet"))))
    clean(shards, options.column, options.below, options.model, options.workers).to_parquet(options.target)
