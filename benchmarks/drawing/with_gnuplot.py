"""gnuplot's Cairo terminal."""

import json
import math
import subprocess

KEYS = {
    "top": "above",
    "bottom": "below height 1",
    "left": "outside left top width 3 Left reverse",
    "right": "outside right top",
    "inside": "inside right top",
}


def draw(designs):
    for d in designs:
        ink = f'textcolor rgb "{d.theme["ink"]}"'
        look = f'font "{d.font},{d.font_size * 0.75}" background "{d.theme["paper"]}"'
        script = [
            f"set terminal pngcairo noenhanced size {d.width},{d.height} {look}",
            f'set title "{d.title}" {ink} font ",{d.font_size}"',
            f"set key {KEYS[d.legend]} {ink}" if d.legend in KEYS else "unset key",
            "set style fill solid noborder",
            *(_pie(d, ink) if d.shape.mark == "pie" else _on_axes(d, ink)),
        ]
        yield subprocess.run(
            "gnuplot", input="\n".join(script).encode(), stdout=subprocess.PIPE, check=True
        ).stdout


def _block(name, rows):
    return "\n".join([f"${name} << END", *(" ".join(map(str, row)) for row in rows), "END"])


def _pie(d, ink):
    yield "unset border; unset tics; set size ratio -1; set xrange [-1.6:1.6]; set yrange [-1.35:1.35]"
    _, _, _, values, texts = next(d.marks())
    plots, start = [], 0
    for i, (label, value, text) in enumerate(zip(d.labels, values, texts, strict=True)):
        end = start + 3.6 * value
        x, y = (turn(math.radians((start + end) / 2)) for turn in (math.cos, math.sin))
        yield _block(f"s{i}", [(0, 0, 1, start, end)])
        plots.append(f'$s{i} using 1:2:3:4:5 with circles linecolor rgb "{d.colours[i]}" title "{label}"')
        if d.legend == "ends":
            yield f'set label "{label}" at {1.1 * x},{1.1 * y} {"left" if x > 0 else "right"} {ink}'
        if d.printed:
            yield f'set label "{text}" at {0.75 * x},{0.75 * y} center front'
        start = end
    if d.donut:
        yield f'set object circle at 0,0 size 0.5 front fillcolor rgb "{d.theme["paper"]}"'
    yield "plot " + ", ".join(plots)


def _on_axes(d, ink):
    shape, count = d.shape, len(d.labels)
    along, up = "yx" if shape.horizontal else "xy"
    ticks = ", ".join(
        f"{json.dumps(text)} {place}" for place, text in zip(d.ticks, d.tick_labels, strict=True)
    )
    turned = f"rotate by {d.rotation} right" if d.rotation else ""
    margin = 0 if shape.long else 0.6
    ends = (-margin, count - 1 + margin)
    yield f'set border {15 if d.grid else 3} linecolor rgb "{d.theme["ink"]}"'
    yield f"set {along}tics nomirror {turned} ({ticks}) {ink}"
    yield f'set {up}tics nomirror format "{d.measure.prefix}%g{d.measure.suffix.replace("%", "%%")}" {ink}'
    yield "set {}range [{}:{}]".format(along, *(reversed(ends) if shape.horizontal else ends))
    yield "set {}range [{}:{}]".format(up, *d.limits)
    if d.grid:
        yield f'set grid {up}tics linecolor rgb "#999999"'
    if d.axis_titles:
        yield f'set {along}label "{d.dimension}" {ink}; set {up}label "{d.measure.name}" {ink}'
    if d.legend == "ends":
        yield "set rmargin 14"
    if lines := max(text.count("\n") for text in d.tick_labels):  # gnuplot leaves room for one line only
        title = d.dimension if d.axis_titles else " "
        yield f'set xlabel "{title}" offset 0,{-lines} {ink}'
        yield f"set bmargin {lines + (7 if d.legend == 'bottom' else 4)}"
    side_by_side = len(d.series) if shape.mark == "bar" and not shape.stacked else 1
    half = 0.38 / side_by_side
    plots = []
    for i, (name, colour, bases, values, texts) in enumerate(d.marks()):
        shift = (2 * i + 1 - side_by_side) * half if side_by_side > 1 else 0
        rows = [(row + shift, bases[row], bases[row] + values[row]) for row in range(count)]
        yield _block(f"s{i}", rows)
        across = f"($1-{half}):($1+{half})"
        style = {
            "bar": f"{f'3:1:2:3:{across}' if shape.horizontal else f'1:3:{across}:2:3'} with boxxyerror",
            "line": f"1:3 with {f'linespoints pointtype {5 + 2 * i}' if d.markers else 'lines'} linewidth 2",
            "area": "1:2:3 with filledcurves",
        }[shape.mark]
        plots.append(f'$s{i} using {style} linecolor rgb "{colour}" title "{name}"')
        if d.legend == "ends":
            yield f'set label "{name}" at graph 1.01, first {values[-1]} textcolor rgb "{colour}"'
        for (place, base, end), text in zip(rows, texts, strict=True) if d.printed else ():
            away = 0 if shape.stacked else -1 if end < 0 and shape.mark == "bar" else 1
            at = (base + end) / 2 if shape.stacked else end
            where = (
                f"{at},{place} offset {3.5 * away},0"
                if shape.horizontal
                else f"{place},{at} offset 0,{0.7 * away}"
            )
            yield f'set label "{text}" at {where} center front {ink}'
    yield "plot " + ", ".join(plots)
