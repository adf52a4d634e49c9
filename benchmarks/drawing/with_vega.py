"""Vega-Lite, through vl-convert."""

import json

import vl_convert


def draw(designs):
    for d in designs:
        ink, font = d.theme["ink"], d.font
        text = {
            "labelColor": ink,
            "titleColor": ink,
            "labelFontSize": d.font_size,
            "titleFontSize": d.font_size,
        }
        spec = {
            "title": {"text": d.title, "color": ink, "fontSize": d.font_size + 4, "anchor": "start"},
            "width": d.width,
            "height": d.height,
            "autosize": {"type": "fit", "contains": "padding"},
            "padding": 14,
            "background": d.theme["paper"],
            "config": {
                "font": font,
                "axis": {**text, "gridColor": d.theme["grid"], "labelLimit": 300},
                "legend": {**text, "labelLimit": 300},
                "text": {"color": ink, "fontSize": d.font_size - 1},
                "view": {"stroke": None, "fill": None if d.shape.mark == "pie" else d.theme["panel"]},
            },
            **(_pie(d) if d.shape.mark == "pie" else _on_axes(d)),
        }
        yield vl_convert.vegalite_to_png(spec)


def _colour(d, field, names):
    orient = "top-right" if d.legend == "inside" else d.legend
    legend = None if d.legend in ("none", "ends") else {"orient": orient, "title": None}
    return {"field": field, "scale": {"domain": names, "range": d.colours}, "legend": legend}


def _pie(d):
    _, _, _, values, texts = next(d.marks())
    rows = [
        {
            "place": i,
            "label": label,
            "value": values[i],
            "text": [label] * (d.legend == "ends") + [texts[i]] * d.printed,
        }
        for i, label in enumerate(d.labels)
    ]
    radius = d.height * 0.28
    arcs = {"type": "arc", "outerRadius": radius, "innerRadius": radius * 0.55 * d.donut}
    return {
        "data": {"values": rows},
        "encoding": {
            "theta": {"field": "value", "type": "quantitative", "stack": True},
            "order": {"field": "place"},
        },
        "layer": [
            {"mark": arcs, "encoding": {"color": _colour(d, "label", d.labels)}},
            {"mark": {"type": "text", "radius": radius * 1.35}, "encoding": {"text": {"field": "text"}}},
        ],
    }


def _on_axes(d):
    shape, names = d.shape, list(d.series)
    rows = [
        {"series": name, "label": label, "base": base, "end": base + value, "text": text}
        | {"middle": base + value / 2}
        for name, _, bases, values, texts in d.marks()
        for label, base, value, text in zip(d.labels, bases, values, texts, strict=True)
    ]
    along, up = "yx" if shape.horizontal else "xy"
    shown = [d.labels[place] for place in d.ticks]
    wrapped = {label: text.split("\n") for label, text in zip(shown, d.tick_labels, strict=True)}
    category = {
        "field": "label",
        "type": "ordinal",
        "sort": d.labels,
        "title": d.dimension if d.axis_titles else None,
        "axis": {
            "values": shown,
            "labelAngle": -d.rotation,
            "labelExpr": f"{json.dumps(wrapped)}[datum.value]",
        },
    }
    tick = f"'{d.measure.prefix}' + datum.label + '{d.measure.suffix}'"
    value = {
        "type": "quantitative",
        "stack": None,
        "title": d.measure.name if d.axis_titles else None,
        "scale": {"domain": d.limits, "nice": True, "zero": False},
        "axis": {"grid": d.grid, "tickCount": 6, "labelExpr": tick},
    }
    encoding = {along: category, up: {**value, "field": "end"}}
    if shape.mark == "bar" and shape.several and not shape.stacked:
        encoding[f"{along}Offset"] = {"field": "series", "sort": names}
    colour = {"color": _colour(d, "series", names)}
    if shape.mark == "line":
        layers = [{"mark": {"type": "line", "point": d.markers}, "encoding": colour}]
    else:
        layers = [{"mark": shape.mark, "encoding": {**colour, f"{up}2": {"field": "base"}}}]
    if d.printed and shape.stacked:
        layers.append(
            {"mark": "text", "encoding": {up: {**value, "field": "middle"}, "text": {"field": "text"}}}
        )
    elif d.printed:
        sign = "(datum.end < 0 ? -1 : 1)" if shape.mark == "bar" else "1"
        shift = {"dx": {"expr": f"24 * {sign}"}} if shape.horizontal else {"dy": {"expr": f"-10 * {sign}"}}
        layers.append({"mark": {"type": "text", **shift}, "encoding": {"text": {"field": "text"}}})
    if d.legend == "ends":
        layers.append(
            {
                "transform": [{"filter": {"field": "label", "equal": d.labels[-1]}}],
                "mark": {"type": "text", "align": "left", "dx": 10},
                "encoding": {**colour, "text": {"field": "series"}},
            }
        )
    return {"data": {"values": rows}, "encoding": encoding, "layer": layers}
