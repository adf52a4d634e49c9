"""How long `check` takes over 1,000 different sentences on a 50-row table, against importing LangGraph.

The time is that of a process's first call: reading the table, loading the critic and its word lists,
splitting the text and judging it. Only the import of LangGraph comes before.
"""

import random
import sys
import time
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path

import tables
from measure import YARDSTICK, in_new_process, least, report, yardstick_seconds

import chartproof

SENTENCES = 1_000
TABLES = {"years": tables.years, "towns": tables.towns}
FORMS = tomllib.loads(Path(__file__).with_name("sentences.toml").read_text(encoding="utf-8"))


def sentences(shape: str, rows: tables.Rows) -> list[str]:
    chance = random.Random(0)
    header, *body = rows
    written: dict[str, None] = {}
    while len(written) < SENTENCES:
        first, second = sorted(chance.sample(body, 2))
        column, other = chance.sample(range(1, len(header)), 2) if shape == "years" else (1, 1)
        a, b = (header[column], header[other]) if shape == "years" else (first[0], second[0])
        slots = {"t": first[0], "u": second[0], "v": first[column], "w": second[column]}
        written[chance.choice(FORMS[shape]).format(a=a, b=b, n=chance.randrange(2, 50), **slots)] = None
    return list(written)


def check(shape: str) -> tuple[float, Counter[str]]:
    import langgraph.graph  # noqa: F401

    rows = TABLES[shape](50)
    text = " ".join(sentences(shape, rows))
    start = time.perf_counter()
    result = chartproof.check(rows, text, title="Sales (in million euros)")
    return time.perf_counter() - start, Counter(sentence.verdict for sentence in result.sentences)


def main() -> bool:
    verdicts = {}

    def seconds(shape: str) -> float:
        elapsed, verdicts[shape] = in_new_process(check, shape)
        return elapsed

    times = least({"yardstick": yardstick_seconds} | {shape: partial(seconds, shape) for shape in TABLES})
    print(f"Wall time over that of python -c {YARDSTICK!r}")
    met = []
    for shape in TABLES:
        name = f"{verdicts[shape].total():,} sentences on 50 {shape}"
        met.append(report(name, times[shape], times["yardstick"], limit=2))
        print(" ", ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts[shape].items())))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
