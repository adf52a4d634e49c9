"""matplotlib, in the manner of a newspaper or a dashboard: no frame, a title at the left, dashed lines."""

import io

from matplotlib import rc_context
from matplotlib.figure import Figure

LEGENDS = {
    "top": {"loc": "outside upper right", "ncols": 4},
    "bottom": {"loc": "outside lower center", "ncols": 4},
    "left": {"loc": "outside left center"},
    "right": {"loc": "outside right center"},
}


def draw(designs):
    for d in designs:
        style = {
            **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], d.theme["ink"]),
            **{f"axes.spines.{side}": False for side in ("top", "right", "left", "bottom")},
            "figure.facecolor": d.theme["paper"],
            "axes.facecolor": d.theme["panel"],
            "axes.axisbelow": True,
            "grid.color": d.theme["grid"],
            "font.family": d.font,
            "font.size": d.font_size * 0.72,
            "legend.frameon": False,
        }
        with rc_context(style):
            figure = Figure((d.width / 100, d.height / 100), dpi=100, layout="constrained")
            axes = figure.subplots()
            axes.set_title(d.title, loc="left", weight="bold", pad=14)
            handles, names = (_pie if d.shape.mark == "pie" else _on_axes)(d, axes)
            if d.legend == "inside":
                axes.legend(handles, names, loc="upper left")
            elif d.legend in LEGENDS:
                figure.legend(handles, names, **LEGENDS[d.legend])
            figure.savefig(png := io.BytesIO(), format="png")
        yield png.getvalue()


def _pie(d, axes):
    wedges, *_ = axes.pie(
        d.series[d.measure.name],
        labels=d.labels if d.legend == "ends" else None,
        autopct="%.0f%%" if d.printed else None,
        pctdistance=0.78,
        colors=d.colours,
        startangle=90,
        counterclock=False,
        wedgeprops={"width": 0.45 if d.donut else 1, "edgecolor": d.theme["paper"]},
    )
    return wedges, d.labels


def _on_axes(d, axes):
    shape, places = d.shape, range(len(d.labels))
    side_by_side = 1 if shape.stacked else len(d.series)
    width = 0.72 / side_by_side
    for i, (name, colour, bases, values, texts) in enumerate(d.marks()):
        if shape.mark == "bar":
            shift = 0 if shape.stacked else (i - (side_by_side - 1) / 2) * width
            bar = axes.barh if shape.horizontal else axes.bar
            bars = bar([place + shift for place in places], values, width, bases, color=colour, label=name)
            if d.printed:
                axes.bar_label(bars, texts, label_type="center" if shape.stacked else "edge", padding=2)
        elif shape.mark == "area":
            ends = [base + value for base, value in zip(bases, values, strict=True)]
            axes.fill_between(places, bases, ends, color=colour, alpha=0.85, label=name)
        else:
            marker = "osD^"[i] if d.markers else ""
            axes.plot(values, "--" if i == 2 else "-", marker=marker, color=colour, label=name)
            for place in places if d.printed else ():
                axes.annotate(
                    texts[place], (place, values[place]), (0, 6), textcoords="offset points", ha="center"
                )
            if d.legend == "ends":
                end = (places[-1], values[-1])
                axes.annotate(name, end, (8, 0), textcoords="offset points", va="center", color=colour)
    along, up = (axes.yaxis, axes.xaxis) if shape.horizontal else (axes.xaxis, axes.yaxis)
    along.set_ticks(d.ticks, d.tick_labels, rotation=d.rotation)
    along.set_inverted(shape.horizontal)
    if 0 < d.rotation < 90:
        for label in along.get_ticklabels():
            label.set(ha="right", rotation_mode="anchor")
    (axes.set_xlim if shape.horizontal else axes.set_ylim)(d.limits)
    up.set_major_formatter(lambda tick, _: d.measure.show(round(tick, 9) * d.measure.divisor))
    up.grid(d.grid)
    if d.axis_titles:
        along.set_label_text(d.dimension)
        up.set_label_text(d.measure.name)
    return axes.get_legend_handles_labels()
