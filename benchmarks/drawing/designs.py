"""What to draw, said in a way that no renderer is tied to."""

import calendar
import textwrap
import tomllib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

STOCK = tomllib.loads(Path(__file__).with_name("stock.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Shape:
    chart_type: str
    mark: str  # bar, line, area or pie
    several: bool = False
    stacked: bool = False
    horizontal: bool = False
    long: bool = False  # more points than ticks


SHAPES = [
    Shape("bar", "bar"),
    Shape("line", "line"),
    Shape("grouped_bar", "bar", several=True),
    Shape("pie", "pie"),
    Shape("multi_line", "line", several=True),
    Shape("horizontal_bar", "bar", horizontal=True),
    Shape("stacked_bar", "bar", several=True, stacked=True),
    Shape("line", "line", long=True),
    Shape("stacked_area", "area", several=True, stacked=True, long=True),
    Shape("stacked_bar", "bar", several=True, stacked=True, horizontal=True),
    Shape("multi_line", "line", several=True, long=True),
    Shape("grouped_bar", "bar", several=True, horizontal=True),
]


@dataclass(frozen=True)
class Measure:
    name: str
    top: tuple[float, float]
    digits: int
    prefix: str = ""
    suffix: str = ""
    divisor: float = 1
    signed: bool = False

    def show(self, value):
        return f"{self.prefix}{value / self.divisor:,g}{self.suffix}"


@dataclass(frozen=True)
class Design:
    shape: Shape
    title: str
    dimension: str
    measure: Measure
    labels: list[str]
    series: dict[str, list[float]]
    printed: bool
    legend: str  # top, bottom, left, right, inside, ends (names beside the marks) or none
    from_zero: bool
    axis_titles: bool
    grid: bool
    markers: bool
    donut: bool
    rotation: int
    width: int
    height: int
    font: str
    colours: list[str]
    theme: dict[str, str]
    jpeg: bool

    @property
    def font_size(self):
        return 9 + self.width // 200

    @property
    def ticks(self):
        """The places of the labels that the category axis shows."""
        count = len(self.labels)
        return range(0, count, (5 if count <= 36 else 10) if self.shape.long else 1)

    @property
    def tick_labels(self):
        wrap = not (self.rotation or self.shape.horizontal or self.shape.long)
        labels = (self.labels[place] for place in self.ticks)
        return [textwrap.fill(label, 11, break_long_words=False) if wrap else label for label in labels]

    @property
    def bases(self):
        """Where each series' marks start: on those before it in a stack, else at 0."""
        columns = list(self.series.values())
        return [
            [
                sum(column[row] for column in columns[:i] if self.shape.stacked)
                for row in range(len(self.labels))
            ]
            for i in range(len(columns))
        ]

    @property
    def limits(self):
        """The ends of the value axis in tick units, with room for printed values and a legend inside."""
        columns = zip(self.bases, self.series.values(), strict=True)
        ends = [base + value for bases, values in columns for base, value in zip(bases, values, strict=True)]
        ends += [0] * self.from_zero
        low, high = min(ends), max(ends)
        room = (high - low) * 0.12
        high += room * (4 if self.legend == "inside" else 1)
        return (low - room if low else 0) / self.measure.divisor, high / self.measure.divisor

    def marks(self):
        """Each series' name, colour, bases and values in tick units, and its values as printed."""
        divisor = self.measure.divisor
        for (name, values), colour, bases in zip(self.series.items(), self.colours, self.bases, strict=False):
            texts = [self.measure.show(value) for value in values]
            yield name, colour, [b / divisor for b in bases], [v / divisor for v in values], texts

    def table(self):
        rows = zip(self.labels, *self.series.values(), strict=True)
        body = [[label, *(f"{value:.10g}" for value in values)] for label, *values in rows]
        return [[self.dimension, *self.series], *body]


def design(shape, rng):
    printed = not shape.long and rng.random() < (0.7 if shape.mark == "pie" else 0.4)
    width, height = rng.choice(STOCK["sizes"][2:] if printed and shape.several else STOCK["sizes"])
    dimension, labels = _labels(shape, rng)
    if shape.mark == "pie":
        measure = Measure(rng.choice(["Share of sales", "Share of the budget"]), (100, 100), 0, suffix="%")
        weights = [rng.uniform(1, 6) for _ in labels]
        shares = [round(100 * weight / sum(weights)) for weight in weights[1:]]
        series = {measure.name: [100 - sum(shares), *shares]}
    else:
        measures = [Measure(**entry) for entry in STOCK["measures"]]
        measure = rng.choice([m for m in measures if not (shape.stacked and (m.signed or m.suffix == "%"))])
        count = rng.randint(2, 3 if printed else 4)
        names = rng.choice(STOCK["series"])[:count] if shape.several else [measure.name]
        top = rng.uniform(*measure.top)
        series = {name: _values(shape, measure, top, len(labels), rng) for name in names}
    crowded = max(map(len, labels)) * len(labels) * (9 + width // 200) > width * 1.3
    may_turn = not (shape.horizontal or shape.long)
    rotation = rng.choice([30, 45, 90]) if may_turn and (crowded or rng.random() < 0.1) else 0
    if dimension == "Sector" and len(labels) * 130 < width:
        rotation = 0  # there is room to wrap them
    legend = _legend(shape, series, rng)
    return Design(
        shape=shape,
        title=f"{measure.name} by {dimension.lower()}",
        dimension=dimension,
        measure=measure,
        labels=labels,
        series=series,
        printed=printed,
        legend=legend,
        from_zero=shape.mark != "line" or rng.random() < 0.4,
        axis_titles=rng.random() < 0.6,
        grid=rng.random() < 0.7,
        markers=not shape.long and rng.random() < 0.6,
        donut=rng.random() < 0.5,
        rotation=rotation,
        width=width,
        height=height,
        font=rng.choice(STOCK["fonts"]),
        colours=rng.choice(STOCK["palettes"]),
        theme=rng.choice(STOCK["themes"]),
        jpeg=rng.random() < 0.15,
    )


def _labels(shape, rng):
    timed = shape.mark in ("line", "area") or (
        shape.mark == "bar" and not shape.horizontal and rng.random() < 0.4
    )
    few = shape.several or shape.mark == "pie"
    if not timed:
        dimension, names = rng.choice(list(STOCK["categories"].items()))
        return dimension, rng.sample(names, rng.randint(3, 5) if few else rng.randint(4, 8))
    count = (
        rng.randint(21, 60)
        if shape.long
        else rng.randint(4, 6)
        if shape.mark == "bar"
        else rng.randint(6, 11)
    )
    year = rng.randint(2012, 2024)
    match rng.choice(["Year", "Year", "Month", "Year" if shape.long else "Quarter"]):
        case "Month":
            months = [(calendar.month_abbr[i % 12 + 1], year - 4 + i // 12) for i in range(count)]
            return "Month", [f"{month} {year}" if shape.long else month for month, year in months]
        case "Quarter":
            return "Quarter", [f"Q{i % 4 + 1} {year + i // 4}" for i in range(count)]
    first = year - count
    return "Year", [str((first - first % 10 if shape.long else first) + i) for i in range(count)]


def _values(shape, measure, top, count, rng):
    low = -0.6 if measure.signed else 0.25
    if shape.mark == "bar":
        levels = [rng.uniform(low, 1) for _ in range(count)]
    else:
        # A walk with a drift, turned back at its bounds.
        step = (1 - low) * (0.05 if shape.long else 0.14)
        levels, drift = [rng.uniform(low, 1)], rng.gauss(0, step / 3)
        while len(levels) < count:
            move = rng.gauss(drift, step)
            levels.append(levels[-1] + (move if low <= levels[-1] + move <= 1 else -move))
    return [round(level * top, measure.digits) + 0.0 for level in levels]  # adding 0.0 turns -0.0 into 0.0


def _legend(shape, series, rng):
    sides = ["top", "bottom", "left", "right"]
    if shape.mark == "pie":
        return rng.choice(["ends", "ends", "right", "bottom"])
    if not shape.several:
        return "none"
    ends = sorted(values[-1] for values in series.values())
    span = max(map(max, series.values())) - min(0, *map(min, series.values()))
    apart = all(high - low > span / 20 for low, high in pairwise(ends))
    if shape.mark == "line" and apart and rng.random() < 0.6:
        return "ends"
    return rng.choice(sides if shape.horizontal else [*sides, "inside"])
