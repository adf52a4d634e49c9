"""How fast a chart's image is read, against DePlot in transformers, and what that costs in accuracy.

Every side has its model loaded and warm, no reading is cached, and the sides take turns on each chart.
"""

import argparse
import hashlib
import itertools
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from measure import report
from transformers import AutoTokenizer, Pix2StructForConditionalGeneration, Pix2StructImageProcessorPil
from transformers.utils import logging

from chartproof import Chart, InputError, ModelError, Pipeline
from chartproof.derender.deplot import cache
from chartproof.derender.deplot.output import parse
from chartproof.derender.deplot.patches import FONT, QUESTION
from chartproof.derender.images import open_image
from chartproof.evaluation.derender import Picture
from chartproof.evaluation.items import read_items
from chartproof.evaluation.rms import rms_f1

WARM_UP = Path(__file__).parents[1] / "examples" / "energy.png"
READ, CACHED, CARD = "read", "transformers with its cache", "the model card's call"
LEAST_SPEED_UP = {CACHED: 2.5, CARD: 8}
MOST_POINTS_LOST = 1


class Transformers:
    """DePlot in fp32, called as its model card shows."""

    def __init__(self) -> None:
        logging.set_verbosity_error()  # it would warn of the length on every chart
        source = {"pretrained_model_name_or_path": cache.REPOSITORY, "revision": cache.REVISION}
        self.model = Pix2StructForConditionalGeneration.from_pretrained(**source, dtype="float32")
        self.tokenizer = AutoTokenizer.from_pretrained(**source)
        self.processor = Pix2StructImageProcessorPil.from_pretrained(**source)
        render = self.processor.render_header  # would download Arial
        self.processor.render_header = lambda pixels, header, **_: render(pixels, header, font_path=str(FONT))

    def read(self, path: Path, max_new_tokens: int = 512, **options: bool) -> Chart:
        inputs = self.processor(open_image(path), header_text=QUESTION, return_tensors="pt")
        (tokens,) = self.model.generate(**inputs, max_new_tokens=max_new_tokens, **options)
        finished = bool(tokens[-1] == self.tokenizer.eos_token_id)
        return parse(self.tokenizer.decode(tokens, skip_special_tokens=True), finished=finished)


def pick(folders: Sequence[Path], count: int) -> list[Picture]:
    """One chart from each folder in turn, in the order of a hash of their names."""
    shuffled = [
        sorted(
            read_items(folder, Picture, "an image and a table"),
            key=lambda picture: hashlib.sha256(picture.image.encode()).digest(),
        )
        for folder in folders
    ]
    return [picture for turn in itertools.zip_longest(*shuffled) for picture in turn if picture][:count]


def timed(read: Callable[[Path], Chart], path: Path) -> tuple[float, list[list[str]]]:
    """The seconds that a reading takes, and its rows. A refusal has none."""
    start = time.perf_counter()
    try:
        rows = read(path).to_rows()
    except (InputError, ModelError):
        rows = []
    return time.perf_counter() - start, rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="data of `chartproof eval derender`")
    parser.add_argument("--charts", type=int, default=12, help="how many to read")
    parser.add_argument("--no-card", action="store_true", help=f"leave out {CARD}, by far the slowest")
    arguments = parser.parse_args()
    try:
        pictures = pick(arguments.folders, arguments.charts)
    except InputError as error:
        parser.error(str(error))
    if not pictures:
        parser.error("There are no charts to read.")

    reference, alone = Transformers(), Pipeline(derenderer="deplot", cache=False)
    sides = {READ: Pipeline(cache=False).read, CACHED: partial(reference.read, use_cache=True)}
    if not arguments.no_card:
        sides[CARD] = partial(reference.read, use_cache=False)
    sides[READ](WARM_UP)
    alone.read(WARM_UP)
    timed(partial(reference.read, max_new_tokens=2), WARM_UP)

    seconds: Counter[str] = Counter()
    ours, theirs = [], []
    for picture in pictures:
        path = picture.folder / picture.image
        results = {name: timed(read, path) for name, read in sides.items()}
        seconds.update({name: took for name, (took, _) in results.items()})
        ours.append(100 * rms_f1(timed(alone.read, path)[1], picture.rows))
        theirs.append(100 * rms_f1(results[CACHED][1], picture.rows))
        times = "".join(f"{took:>8.1f} s" for took, _ in results.values())
        print(f"{picture.image:<44}{times}   RMS-F1 {ours[-1]:.1f} against {theirs[-1]:.1f}", flush=True)

    met = []
    for name in list(sides)[1:]:
        met.append(report(f"read / {name}", seconds[READ], seconds[name], limit=1 / LEAST_SPEED_UP[name]))
        print(f"  {seconds[name] / seconds[READ]:.1f} times as fast")
    lost = fmean(theirs) - fmean(ours)
    met.append(lost <= MOST_POINTS_LOST)
    parts = f"limit {MOST_POINTS_LOST}; {fmean(ours):.1f} against {fmean(theirs):.1f}"
    print(f"{'points of RMS-F1 lost':<44}{lost:>6.2f}  ({parts}){'' if met[-1] else '  MISSED'}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
