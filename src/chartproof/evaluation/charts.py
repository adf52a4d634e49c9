"""Getting an item's chart, from its table or from its image."""

from collections.abc import Iterable

from chartproof.chart import Chart
from chartproof.errors import InputError, ModelError
from chartproof.evaluation.items import Charted, digest, fingerprint
from chartproof.graphs.stages import require_an_answer
from chartproof.pipeline import Pipeline


def given_chart(item: Charted, estimated: bool = False) -> Chart | None:
    """None if the table is not that of a chart, or is a reading that is known to be nonsense."""
    try:
        return item.chart(estimated)
    except (InputError, ModelError):
        return None


async def read_chart(pipeline: Pipeline, item: Charted, title: str | None) -> Chart | InputError | ModelError:
    """The chart in the item's image, or the refusal. A model that does not answer at all ends the run."""
    try:
        return await pipeline.aread(item.image_path, title=title or None)
    except (InputError, ModelError) as error:
        require_an_answer()
        return error


def data_hash(items: Iterable[Charted], read: Iterable[Charted]) -> str:
    """Of all items, and of the images that are read. A missing one is reported before any work."""
    images = dict.fromkeys(item.image_path for item in read)
    return digest([*map(fingerprint, items), *map(digest, images)])
