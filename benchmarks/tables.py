"""Seeded tables of any length."""

import csv
import random
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path

Rows = list[list[str]]

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdklmnrstv", "aeiou")]


def walk(count: int, seed: int) -> list[str]:
    """Values that wander, as most real series do."""
    steps = random.Random(seed)
    values = accumulate((steps.gauss(0.5, 8) for _ in range(count - 1)), initial=500.0)
    return [f"{abs(value):,.1f}" for value in values]


def lines(labels: list[str], header: str) -> Rows:
    series = {"Solar": walk(len(labels), 1), "Wind": walk(len(labels), 2), "Coal": walk(len(labels), 3)}
    return [[header, *series], *map(list, zip(labels, *series.values(), strict=True))]


def years(count: int) -> Rows:
    return lines([str(2020 - count + year) for year in range(count)], "Year")


def days(count: int) -> Rows:
    return lines([str(date(1960, 1, 1) + timedelta(day)) for day in range(count)], "Date")


def towns(count: int) -> Rows:
    chance = random.Random(4)
    names = chance.sample(["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)], count)
    return [["Town", "Sales"], *([name, f"{chance.uniform(10, 9000):,.1f}"] for name in names)]


def save(rows: Rows, path: Path) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path
