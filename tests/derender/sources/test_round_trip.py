"""One random table, written to each kind of source, reads back as the same Chart."""

import csv
import io
import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from chartproof.chart import Chart
from chartproof.derender.tables import read_table

NAMES = st.text("abé城 ,;|\"'*_<&.\\", max_size=6).map(lambda text: " ".join(f"x{text}z".split()))
NUMBERS = st.integers(-(10**10), 10**10) | st.integers(-(10**6), 10**6).map(
    lambda n: n / 100 if n % 100 else n
)


@st.composite
def tables(draw):
    columns = draw(st.lists(NAMES, min_size=2, max_size=3, unique=True))
    labels = draw(st.lists(NAMES, min_size=2, max_size=4, unique=True))
    if draw(st.booleans()):
        labels = [str(2001 + 2 * index) for index in range(len(labels))]
    rest = st.lists(NUMBERS, min_size=len(columns), max_size=len(columns))
    body = [[label, *draw(rest)] for label in labels]
    if draw(st.booleans()):
        body[-1][-1] = None
    return [["Name", *columns], *body]


def texts(rows):
    return [
        [cell if isinstance(cell, str) else "" if cell is None else f"{cell:.15g}" for cell in row]
        for row in rows
    ]


def as_csv(rows):
    csv.writer(out := io.StringIO(), delimiter="\t").writerows(texts(rows))
    return out.getvalue().encode("utf-16")


def as_markdown(rows):
    escapes = str.maketrans({mark: f"\\{mark}" for mark in "\\|*_<&"})
    header, *body = ["| " + " | ".join(c.translate(escapes) for c in row) + " |" for row in texts(rows)]
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def columns_of(rows):
    return {name: list(cells) for name, *cells in zip(*rows, strict=True)}


def as_figure(rows):
    (_, labels), *series = columns_of(rows).items()
    axes = Figure().add_subplot(xlabel="Name")
    for name, values in series:
        axes.plot(labels, values, label=name)
    return axes


def as_plotly(rows):
    (_, labels), *series = columns_of(rows).items()
    escapes = str.maketrans({"<": "&lt;", "&": "&amp;"})
    labels = [label.translate(escapes) for label in labels]
    traces = [{"type": "bar", "name": name.translate(escapes), "x": labels, "y": y} for name, y in series]
    return json.dumps({"data": traces, "layout": {"xaxis": {"title": "Name"}}})


def as_vega_lite(rows):
    header, *body = rows
    values = [
        {"Name": row[0], "key": key, "value": row[i]} for row in body for i, key in enumerate(header) if i
    ]
    encoding = {"x": {"field": "Name"}, "y": {"field": "value"}, "color": {"field": "key"}}
    return json.dumps({"data": {"values": values}, "mark": "line", "encoding": encoding})


def as_pandas(rows):
    return pd.DataFrame(columns_of(rows)).set_index("Name")


def as_polars(rows):
    return pl.LazyFrame(columns_of(rows), strict=False)


@pytest.mark.parametrize(
    "write", [as_csv, as_markdown, json.dumps, as_pandas, as_polars, as_figure, as_plotly, as_vega_lite]
)
@settings(max_examples=25)
@given(rows=tables())
def test_a_table_reads_back(write, rows):
    assert read_table(write(rows)) == Chart.from_rows(rows)


@settings(max_examples=20)
@given(rows=tables(), share=st.integers(-2000, 2000))
def test_a_sheet_reads_back(any_book, rows, share):
    stored, shown = (
        [*rows, ["xShare", *[cell] * (len(rows[0]) - 1)]]
        for cell in ((share / 1000, "0%"), f"{share / 10:g}%")
    )
    assert read_table(any_book({"Data": stored})) == Chart.from_rows(shown)
