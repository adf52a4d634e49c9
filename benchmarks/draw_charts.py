"""Draw charts of seeded random data with four renderers, as a set for `chartproof eval derender`.

    python benchmarks/draw_charts.py OUT [--seed N] [--count N]

OUT gets images/ and data.jsonl, whose `table` is the exact data and whose `source` names the renderer.
It needs `pip install matplotlib plotly playwright vl-convert-python`, and `chromium` and `gnuplot` on PATH.
Install the DejaVu and Liberation fonts first: without them Vega-Lite draws no text.
It is not run in CI.
"""

import argparse
import io
import json
import random
from pathlib import Path

from drawing import with_gnuplot, with_matplotlib, with_plotly, with_vega
from drawing.designs import SHAPES, design
from PIL import Image

RENDERERS = {
    "vega-lite": with_vega.draw,
    "plotly": with_plotly.draw,
    "gnuplot": with_gnuplot.draw,
    "matplotlib": with_matplotlib.draw,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=48)
    args = parser.parse_args()

    (args.out / "images").mkdir(parents=True, exist_ok=True)
    rows = {}
    for place, (source, draw) in enumerate(RENDERERS.items()):
        # Each round takes the next shape, so 48 charts are every shape in every renderer.
        numbers = range(place, args.count, len(RENDERERS))
        randoms = [random.Random(f"{args.seed}-{number}") for number in numbers]
        designs = [design(SHAPES[turn % len(SHAPES)], rng) for turn, rng in enumerate(randoms)]
        for number, chart, png in zip(numbers, designs, draw(designs), strict=True):
            name = f"{args.seed}-{number}"
            image = f"images/{name}.{'jpg' if chart.jpeg else 'png'}"
            Image.open(io.BytesIO(png)).convert("RGB").save(args.out / image, quality=75)
            rows[number] = {
                "id": f"own-{name}",
                "image": image,
                "language": "en",
                "title": chart.title,
                "table": chart.table(),
                "chart_type": chart.shape.chart_type,
                "value_labels": "all" if chart.printed else "none",
                "source": source,
            }
    lines = (json.dumps(rows[number]) + "\n" for number in sorted(rows))
    (args.out / "data.jsonl").write_text("".join(lines), encoding="utf-8")
    print(f"{len(rows)} charts in {args.out}")


if __name__ == "__main__":
    main()
