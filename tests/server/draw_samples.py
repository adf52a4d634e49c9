"""Draw the page's sample charts from samples.json, so that picture and table agree. Needs matplotlib."""

import io
import json

import matplotlib.pyplot as plt
from PIL import Image

from chartproof.server.app import STATIC

FOLDER = STATIC / "samples"
COLOURS = ["#2443b8", "#c8501e", "#6b7280"]


def lines(axes, labels, series):
    for (name, values), colour, marker in zip(series.items(), COLOURS, "osD", strict=True):
        axes.plot(labels, values, color=colour, marker=marker, linewidth=2.2, markersize=5, label=name)
        for at, value in enumerate(values):
            neighbours = [other[at] for other in series.values()]
            is_crowded = any(0 < other - value < 10 for other in neighbours)
            offset = {"xytext": (0, -15 if is_crowded else 7), "textcoords": "offset points"}
            axes.annotate(f"{value:g}", (at, value), ha="center", color=colour, **offset)
    axes.set_ylim(0, 60)
    axes.legend(frameon=False, ncols=3, loc="upper right")


def bars(axes, labels, series):
    [values] = series.values()
    axes.bar_label(axes.barh(labels, values, 0.66, color=COLOURS[0]), padding=4)
    axes.invert_yaxis()
    axes.set_xlim(0, 1050)


def unlabelled_columns(axes, labels, series):
    [values] = series.values()
    axes.bar(labels, values, 0.62, color="#14795a", zorder=2)
    axes.grid(axis="y", color="#e2e2e2")
    axes.set_ylim(0, 100)


samples = json.loads((FOLDER / "samples.json").read_text(encoding="utf-8"))
for sample, draw in zip(samples, (lines, bars, unlabelled_columns), strict=True):
    (_, *labels), *columns = zip(*sample["table"], strict=True)
    figure, axes = plt.subplots(figsize=(6.4, 4), layout="constrained")
    draw(axes, labels, {name: [float(cell.rstrip("%")) for cell in cells] for name, *cells in columns})
    axes.set_title(sample["title"], loc="left", fontsize=13, fontweight="bold", pad=12)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color("#999")
    axes.tick_params(color="#999")
    figure.savefig(buffer := io.BytesIO(), dpi=150)
    picture = Image.open(buffer).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
    picture.save(FOLDER / sample["picture"], optimize=True)
