"""Peak memory of `chartproof batch`, all its processes together, over 10,000 inputs against 1,000.

Every input is a different table, so that no cache is spared. Exits 1 past the limit. Linux only.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from measure import report

FEW, MANY = 1_000, 10_000
LIMIT = 1.1
JOBS = 2
SUMMARY_EVERY = 50  # the rest are checks, which take a fraction of the time


def write_inputs(path: Path, count: int) -> None:
    with path.open("w") as file:
        for n in range(count):
            item = {
                "id": n,
                "title": f"Sales in shop {n}",
                "table": [["", "Sales"], ["Tea", n + 2], ["Jam", 1]],
            }
            text = {"text": f"Tea was {n + 2}."} if n % SUMMARY_EVERY else {}
            print(json.dumps(item | text), file=file)


def family(pid: int) -> list[int]:
    children = (
        int(child)
        for task in Path(f"/proc/{pid}/task").glob("*/children")
        for child in task.read_text().split()
    )
    return [pid, *(member for child in children for member in family(child))]


def high_water(pid: int) -> int:
    """The most kilobytes that the process has had resident. The kernel keeps it, so no spike is missed."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])


def peak_megabytes(folder: Path, count: int) -> int:
    inputs, results = folder / f"{count}.jsonl", folder / f"{count}.results.jsonl"
    write_inputs(inputs, count)
    command = [sys.executable, "-m", "chartproof", "batch", inputs, "--out", results, "--jobs", str(JOBS)]
    peaks = {}
    with subprocess.Popen(command) as batch:
        while batch.poll() is None:
            with suppress(OSError, IndexError):  # a process has just ended
                peaks |= {pid: high_water(pid) for pid in family(batch.pid)}
            time.sleep(0.1)
    with results.open("rb") as lines:
        if batch.returncode or sum(1 for _ in lines) != count or len(peaks) < 1 + JOBS:
            sys.exit(f"The batch of {count:,} failed, or not all of its processes were seen.")
    return sum(peaks.values()) // 1000


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (peak_megabytes(Path(folder), count) for count in (FEW, MANY))
    return not report(f"peak memory, {MANY:,} inputs / {FEW:,}", many, few, limit=LIMIT, unit="MB")


if __name__ == "__main__":
    sys.exit(main())
