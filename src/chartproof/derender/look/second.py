"""The second look: a model's table, checked against the image and mended from it."""

from dataclasses import replace

from chartproof.derender.look.checks import from_model
from chartproof.derender.look.headings import find_headings
from chartproof.derender.look.names import Lettering, align
from chartproof.derender.look.reading import Reading
from chartproof.derender.look.reconcile import from_marks
from chartproof.derender.look.sight import Sight
from chartproof.derender.look.wording import WORDING
from chartproof.derender.transcript import Transcript
from chartproof.errors import ModelError


def look_again(sight: Sight, transcript: Transcript) -> Reading:
    lettering, headings = Lettering(sight.scene.texts, sight.ticks), find_headings(sight)
    found = sight.measurement
    aligned = align(found, transcript) if found else None
    reading = from_marks(found, aligned, lettering, headings) if found and aligned else None
    reading = reading or from_model(sight, transcript, aligned, lettering)
    if not any(map(any, reading.cells)):
        raise ModelError(WORDING["errors"]["unread"])

    def seen(written: str) -> str:
        return written if lettering.has(written) else ""

    measure = headings.measure.words
    # The model knows better where turned words part.
    respaced = (cell for cell in transcript.header if cell.replace(" ", "") == measure.replace(" ", ""))
    title = lettering.choose(headings.title, seen(transcript.title))
    return replace(
        reading,
        title=title,
        subtitle="" if headings.subtitle.words in title else headings.subtitle.words,
        measure=next(respaced, measure),
        dimension=lettering.choose(
            headings.dimension, seen(transcript.header[0]) if headings.dimension.words else ""
        ),
    )
