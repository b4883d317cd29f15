"""The time and memory of `detect filter` on Parquet, against the same with a tenth of the rows.

python benchmarks/filter_scale.py SENTENCES.txt [--rows 1000000]
"""

import argparse
import multiprocessing
import resource
import tempfile
from pathlib import Path

from timing import measure

from untranslate.text.lines import read_lines


def write_rows(sentences: Path, path: Path, rows: int) -> None:
    """No two rows are alike. They form one row group, which is the hardest case for memory."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    lines = list(read_lines(sentences))
    texts = [f"{lines[row % len(lines)]} ({row})" for row in range(rows)]
    pq.write_table(
        pa.table({"id": range(rows), "text": texts}), path, row_group_size=rows, compression="zstd"
    )


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options, costs = parser.parse_args(), []
    for rows in (options.rows // 10, options.rows):
        with tempfile.TemporaryDirectory() as name:
            # In another process, since the command would inherit this one's peak of memory.
            writer = multiprocessing.Process(
                target=write_rows, args=(options.sentences, Path(name, "in.parquet"), rows)
            )
            writer.start()
            writer.join()
            before = cpu_seconds()
            script = "untranslate detect filter in.parquet -o out.parquet --field text --below 0.5"
            seconds, megabytes = measure(script, Path(name))
            costs.append(cpu_seconds() - before)
            kept = Path(name, "log").read_text().splitlines()[-1]
            print(f"{kept}: {seconds} s, {costs[-1]:.1f} CPU-seconds, {megabytes} MB", flush=True)
    print(f"Ten times the rows take {costs[1] / costs[0]:.1f} times the CPU time.")
