"""Reading a chart's image with DePlot (Liu et al., 2023), on this machine."""

from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.chart.model import Chart
from chartproof.derender.deplot.output import WORDING, parse
from chartproof.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

__all__ = ["DePlot"]

_LEAST_CONTRAST = 8  # of 255; compression alone leaves a little in a blank image


class DePlot:
    """The default de-renderer. `folder` holds a copy of google/deplot; without one it is downloaded."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = None if folder is None else Path(folder).expanduser().resolve()

    def read(self, image: "Image.Image", title: str | None = None) -> Chart:
        from chartproof.derender.deplot.model import load
        from chartproof.derender.images import open_image

        image = open_image(image)
        if all(high - low < _LEAST_CONTRAST for low, high in image.getextrema()):  # type: ignore[misc]
            raise InputError(WORDING["errors"]["blank"])  # the model would invent a table for it
        tokens, finished = load(self._folder).transcribe(image)
        return parse("".join(token.text for token in tokens), title=title, finished=finished, tokens=tokens)
