"""How long the command takes, from start to exit, against importing LangGraph."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import tables
from measure import YARDSTICK, least, python_seconds, report, yardstick_seconds


def main() -> bool:
    with TemporaryDirectory() as folder:
        table = tables.save(tables.years(12), Path(folder, "energy.csv"))
        seconds = least(
            {
                "yardstick": yardstick_seconds,
                "help": lambda: python_seconds("-m", "chartproof", "--help"),
                "summary": lambda: python_seconds("-m", "chartproof", "summarize", str(table)),
            }
        )
    print(f"Wall time over that of python -c {YARDSTICK!r}")
    return all(
        [
            report("chartproof --help", seconds["help"], seconds["yardstick"], limit=0.25),
            report(
                "chartproof summarize, 12 rows by 3 series",
                seconds["summary"],
                seconds["yardstick"],
                limit=1.5,
            ),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
