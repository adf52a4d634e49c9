"""The de-renderers that the setting `derenderer` names."""

import asyncio
from importlib.metadata import version
from typing import TYPE_CHECKING

from chartproof.chart import Chart
from chartproof.derender import Derenderer
from chartproof.derender.deplot import DePlot
from chartproof.derender.fingerprints import of_code, of_image
from chartproof.derender.transcript import NOTHING, Transcript
from chartproof.settings import Settings
from chartproof.store import Store

if TYPE_CHECKING:
    from PIL.Image import Image

    from chartproof.derender.look.sight import Sight
    from chartproof.derender.vision import Vision
    from chartproof.llm import Client

# OCR rejoins words by the lists in claims/.
_CODE = "derender/**/*.py", "derender/**/*.toml", "chart/**/*.py", "chart/**/*.toml", "claims/**/*.toml"


def open_reader(settings: Settings, client: "Client | None") -> Derenderer:
    if settings.derenderer == "vision" and client:
        from chartproof.derender.vision import Vision

        return CheckedReader(Vision(client), cache=settings.cache)
    model = DePlot(settings.deplot_folder, cache=settings.cache)
    return model if settings.derenderer == "deplot" else CheckedReader(model, cache=settings.cache)


class CheckedReader:
    """A model's reading with a second look at the pixels."""

    def __init__(self, model: "DePlot | Vision", *, cache: bool) -> None:
        self._model = model
        self._charts = Store("readings", 1, Chart) if cache else None

    async def read(self, image: "Image", title: str | None = None) -> Chart:
        if self._charts is None or (key := await asyncio.to_thread(self._key, image, title)) is None:
            return await self._read(image, title)
        if (chart := await asyncio.to_thread(self._charts.get, key)) is None:
            chart = await self._read(image, title)
            await asyncio.to_thread(self._charts.put, key, chart)
        return chart

    def _key(self, image: "Image", title: str | None) -> object:
        model = self._model.identity
        return model and [of_image(image), title, model, of_code(*_CODE), version("rapidocr")]

    async def _read(self, image: "Image", title: str | None) -> Chart:
        sight = await asyncio.to_thread(_see, image)
        if isinstance(self._model, DePlot):
            transcript = await asyncio.to_thread(_ask_if_needed, self._model, image, sight)
        else:
            transcript = await self._model.transcribe(image)
        return await asyncio.to_thread(_conclude, sight, transcript, title)


def _see(image: "Image") -> "Sight":
    """Whatever is not one chart is refused here, before a model is loaded or paid."""
    from chartproof.derender.look.refusals import refuse_all_but_one_chart
    from chartproof.derender.look.sight import see

    sight = see(image)
    refuse_all_but_one_chart(sight)
    return sight


def _ask_if_needed(model: DePlot, image: "Image", sight: "Sight") -> Transcript:
    if sight.measurement and sight.measurement.is_whole:
        return NOTHING
    return model.transcribe(image, [text.words for text in sight.scene.texts])


def _conclude(sight: "Sight", transcript: Transcript, title: str | None) -> Chart:
    from chartproof.derender.look.second import look_again

    return look_again(sight, transcript).chart(title)
