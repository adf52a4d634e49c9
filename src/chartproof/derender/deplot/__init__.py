"""Reading a chart's image with DePlot (Liu et al., 2023), on this machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chartproof.chart.model import Chart
from chartproof.derender.deplot.confidence import Token
from chartproof.derender.deplot.output import WORDING, parse, transcript
from chartproof.derender.fingerprints import of_code, of_image
from chartproof.derender.runtime import failures_of
from chartproof.derender.transcript import Transcript
from chartproof.errors import InputError
from chartproof.store import Store

if TYPE_CHECKING:
    from PIL import Image

__all__ = ["DePlot"]

_LEAST_CONTRAST = 8  # of 255; compression alone leaves a little in a blank image
_RUNS_THE_MODEL = "model.py", "network.py", "graph.py", "patches.py", "rows.py"


class Output(NamedTuple):
    tokens: list[Token]
    finished: bool


class DePlot:
    """The model alone. `folder` holds a copy of google/deplot; without one it is downloaded.

    With `cache`, its output for an image is kept, and serves any title and the second look alike.
    """

    def __init__(self, folder: Path | None = None, *, cache: bool = False) -> None:
        self._folder = None if folder is None else Path(folder).expanduser().resolve()
        self._outputs = Store("deplot-outputs", 1, Output) if cache else None

    @property
    def identity(self) -> list[str]:
        """All that shapes the model's output but the image."""
        from chartproof.derender.deplot.cache import identity

        return [identity(self._folder), of_code(*(f"derender/deplot/{name}" for name in _RUNS_THE_MODEL))]

    def read(self, image: "Image.Image", title: str | None = None) -> Chart:
        from chartproof.derender.images import open_image

        image = open_image(image)
        if all(high - low < _LEAST_CONTRAST for low, high in image.getextrema()):  # type: ignore[misc]
            raise InputError(WORDING["errors"]["blank"])  # the model would invent a table for it
        tokens, finished = self._output(image, ())
        return parse("".join(token.text for token in tokens), title=title, finished=finished, tokens=tokens)

    def transcribe(self, image: "Image.Image", hints: Sequence[str] = ()) -> Transcript:
        """`hints`, the text in the image, make the model faster and leave its output as it is."""
        tokens, finished = self._output(image, hints)
        return transcript("".join(token.text for token in tokens), finished=finished, tokens=tokens)

    def _output(self, image: "Image.Image", hints: Sequence[str]) -> Output:
        from chartproof.derender.deplot.model import load

        key = [of_image(image), self.identity] if self._outputs else None
        if not (output := self._outputs and self._outputs.get(key)):
            with failures_of("DePlot"):
                output = Output(*load(self._folder).transcribe(image, hints))
            if self._outputs:
                self._outputs.put(key, output)
        return output
