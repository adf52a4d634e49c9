"""What the benchmarks share. Every figure is a ratio of two measurements made in one run."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

T = TypeVar("T")

ROUNDS = 5
YARDSTICK = "import langgraph.graph"


def python_seconds(*arguments: str) -> float:
    """The wall time of one Python process."""
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def yardstick_seconds() -> float:
    return python_seconds("-c", YARDSTICK)


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    """Call a function where no earlier measurement has filled a cache."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def least(measures: Mapping[T, Callable[[], float]], rounds: int = ROUNDS) -> dict[T, float]:
    """The best of several rounds. The measures take turns, so that a busy spell slows them all."""
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: min(result[name] for result in results) for name in measures}


def report(name: str, value: float, base: float, *, limit: float, unit: str = "s") -> bool:
    """Print a ratio against its limit, and tell whether it is met."""
    met = value / base <= limit
    digits = 0 if isinstance(value, int) else 2
    parts = f"{value:,.{digits}f} / {base:,.{digits}f} {unit}"
    print(f"{name:<44}{value / base:>6.2f}  (limit {limit:.3g}; {parts}){'' if met else '  MISSED'}")
    return met
