"""The first stage: from a file, a table or a picture to a Chart."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING, Protocol

from chartproof.chart import Chart

if TYPE_CHECKING:
    from PIL.Image import Image


class Derenderer(Protocol):
    """Reads the table behind a picture of a chart. `read` may be sync or async."""

    def read(self, image: "Image", title: str | None, /) -> Chart | Awaitable[Chart]: ...
