"""What ten times the rows costs, from a CSV file to its summary.

Start-up is left out, as it would flatter the ratio: each process first summarizes a small table.
Time is processor time. Memory is the peak of what Python allocates, traced in a run of its own.
"""

import sys
import time
import tracemalloc
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import tables
from measure import in_new_process, least, report

import chartproof

SHAPES = {"3 daily series": tables.days, "1 series of towns": tables.towns}
SIZES = (200, 2_000, 20_000)
LIMIT = 12
TITLE = "Sales (in million euros)"


def seconds(warm_up: Path, table: Path) -> float:
    chartproof.summarize(warm_up, title=TITLE)
    start = time.process_time()
    chartproof.summarize(table, title=TITLE)
    return time.process_time() - start


def megabytes(warm_up: Path, table: Path) -> float:
    chartproof.summarize(warm_up, title=TITLE)
    tracemalloc.start()
    # From a path, the reader reserves room for the largest file allowed, which would hide the growth.
    chartproof.summarize(table.read_bytes(), title=TITLE)
    return tracemalloc.get_traced_memory()[1] / 1e6


def main() -> bool:
    met = []
    for shape, make in SHAPES.items():
        print(shape)
        with TemporaryDirectory() as folder:
            warm_up, *files = (tables.save(make(n), Path(folder, f"{n}.csv")) for n in (20, *SIZES))
            for name, measure, unit, rounds in (("time", seconds, "s", 3), ("memory", megabytes, "MB", 1)):
                runs = [partial(in_new_process, measure, warm_up, file) for file in files]
                cost = least(dict(zip(SIZES, runs, strict=True)), rounds)
                met += [
                    report(
                        f"  {name}, {many:,} rows over {few:,}", cost[many], cost[few], limit=LIMIT, unit=unit
                    )
                    for few, many in pairwise(SIZES)
                ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
