"""Plotly's own copy of plotly.js, in Chromium."""

import base64
import shutil

from playwright.sync_api import sync_playwright
from plotly.offline import get_plotlyjs

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LEGENDS = {
    "top": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    "bottom": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0.01, "yref": "container"},
    "left": {"x": -0.3, "xanchor": "right", "y": 0.5},
    "inside": {"x": 0.02, "y": 0.98},
}


def draw(designs):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.add_script_tag(content=get_plotlyjs())
        for d in designs:
            layout = {
                "title": {"text": d.title},
                "font": {"family": d.font, "size": d.font_size, "color": d.theme["ink"]},
                "paper_bgcolor": d.theme["paper"],
                "plot_bgcolor": d.theme["panel"],
                "showlegend": d.legend not in ("none", "ends"),
                "legend": LEGENDS.get(d.legend, {}),
                "margin": {"l": 60, "r": 90 if d.legend == "ends" else 40, "t": 80, "b": 60},
            }
            figure = _pie(d, layout) if d.shape.mark == "pie" else _on_axes(d, layout)
            options = {"format": "png", "width": d.width, "height": d.height}
            url = page.evaluate("([figure, options]) => Plotly.toImage(figure, options)", [figure, options])
            yield base64.b64decode(url.partition(",")[2])


def _pie(d, layout):
    parts = ["label"] * (d.legend == "ends") + ["percent"] * d.printed
    trace = {
        "type": "pie",
        "labels": d.labels,
        "values": d.series[d.measure.name],
        "hole": 0.5 * d.donut,
        "marker": {"colors": d.colours},
        "textinfo": "+".join(parts) or "none",
        "textposition": "outside" if d.legend == "ends" else "auto",
    }
    return {"data": [trace], "layout": layout}


def _on_axes(d, layout):
    shape = d.shape
    along, up = "yx" if shape.horizontal else "xy"
    traces, names = [], []
    for name, colour, _, values, texts in d.marks():
        trace = {"name": name, along: d.labels, up: values, "marker": {"color": colour}}
        if d.printed:
            trace["text"] = texts
        if shape.mark == "bar":
            trace |= {"type": "bar", "orientation": "h" if shape.horizontal else "v", "textangle": 0}
            trace |= {"textposition": "inside" if shape.stacked else "outside", "insidetextanchor": "middle"}
        else:
            mode = "+".join(["lines"] + ["markers"] * d.markers + ["text"] * d.printed)
            trace |= {
                "mode": mode,
                "textposition": "top center",
                "line": {"color": colour},
                "cliponaxis": False,
            }
            if shape.stacked:
                trace["stackgroup"] = "all"
        traces.append(trace)
        if d.legend == "ends":
            place = {"x": len(values) - 1, "y": values[-1], "xanchor": "left", "xshift": 8}
            names.append({**place, "text": name, "showarrow": False, "font": {"color": colour}})
    axes = {
        f"{along}axis": {
            "type": "category",
            "title": {"text": d.dimension if d.axis_titles else ""},
            "tickvals": list(d.ticks),
            "ticktext": [label.replace("\n", "<br>") for label in d.tick_labels],
            "tickangle": d.rotation,
            "showgrid": d.grid and shape.mark != "bar",
            "gridcolor": d.theme["grid"],
            "autorange": "reversed" if shape.horizontal else True,
            "automargin": True,
        },
        f"{up}axis": {
            "title": {"text": d.measure.name if d.axis_titles else ""},
            "range": list(d.limits),
            "tickprefix": d.measure.prefix,
            "ticksuffix": d.measure.suffix,
            "showgrid": d.grid,
            "gridcolor": d.theme["grid"],
            "automargin": True,
        },
    }
    layout |= {**axes, "barmode": "stack" if shape.stacked else "group", "annotations": names}
    return {"data": traces, "layout": layout}
