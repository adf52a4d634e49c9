import io

import pytest
from matplotlib import style
from matplotlib.figure import Figure

from chartproof.derender.images import open_image
from chartproof.derender.look.second import look_again
from chartproof.derender.look.sight import see
from chartproof.derender.transcript import NOTHING


@pytest.fixture(scope="session")
def draw():
    """An image of what a function draws on matplotlib's axes."""

    def draw(paint, look="default", **panels):
        with style.context(look):
            figure = Figure(figsize=(6.4, 4.2), layout="constrained")
            paint(figure.subplots(**panels))
            figure.savefig(file := io.BytesIO(), dpi=100)
        return open_image(file.getvalue())

    return draw


@pytest.fixture(scope="session")
def read(draw):
    """The chart that real OCR and the second look make of a drawing, given what a model wrote."""
    return lambda paint, transcript=NOTHING, look="default": look_again(
        see(draw(paint, look)), transcript
    ).chart()
