"""Drawing a reading over its image, so that a person can check one against the other."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont

from chartproof.chart import Chart
from chartproof.derender.deplot.patches import FONT
from chartproof.derender.look.names import align
from chartproof.derender.look.pixels import Box
from chartproof.derender.look.sight import Sight, see
from chartproof.derender.look.wording import WORDING
from chartproof.derender.transcript import Transcript

_WIDTH = 1200  # a small image is enlarged, to leave room for the numbers
_SIZE, _LINE, _MARGIN = 14, 19, 16
_AXIS, _PRINTED, _ESTIMATED, _WARNING = "#0072b2", "#006b3c", "#b3005e", "#9a3b00"
_MOST_ROWS = 60


def overlay(image: Image.Image, chart: Chart) -> Image.Image:
    """The image with the axis as it was calibrated and each value at its mark; below it, the table."""
    font = ImageFont.truetype(io.BytesIO(FONT.read_bytes()), _SIZE)
    sight = see(image)
    zoom = max(_WIDTH / sight.scene.frame.width, 1)
    picture = Image.fromarray(sight.scene.pixels)
    picture = picture.resize((round(picture.width * zoom), round(picture.height * zoom)))
    picture = Image.blend(picture, Image.new("RGB", picture.size, "white"), 0.25)

    lines = _caption(chart, picture.width // (_SIZE // 2 + 1))
    page = Image.new("RGB", (picture.width, picture.height + len(lines) * _LINE + 2 * _MARGIN), "white")
    page.paste(picture)
    draw = ImageDraw.Draw(page)
    draw.font = font
    _draw_axis(draw, sight, zoom)
    _draw_values(draw, sight, chart, zoom)
    draw.line((0, picture.height, page.width, picture.height), "black")
    for index, (cells, colour) in enumerate(lines):
        width = min((page.width - 2 * _MARGIN) // len(cells), 260) if len(cells) > 1 else page.width
        for column, cell in enumerate(cells):
            while len(cell) > 1 and draw.textlength(cell) > width - 8:
                cell = cell[:-2] + "…"
            draw.text((_MARGIN + column * width, picture.height + _MARGIN + index * _LINE), cell, colour)
    return page


def _draw_axis(draw: ImageDraw.ImageDraw, sight: Sight, zoom: float) -> None:
    scene, scale = sight.plot.scene, sight.plot.scale
    if not scale:
        return
    for tick, figure in zip(scale.ticks, scale.figures, strict=True):
        place = scale.place(figure.amount)
        draw.line(
            [edge * zoom for edge in scene.in_image(scene.frame._replace(top=place, bottom=place))], _AXIS
        )
        draw.rectangle([edge * zoom for edge in tick.box.grown(2)], outline=_AXIS)


def _draw_values(draw: ImageDraw.ImageDraw, sight: Sight, chart: Chart, zoom: float) -> None:
    if not (found := sight.measurement):
        return
    header, *body = _table(chart)
    aligned = align(found, Transcript(header, body))
    taken: list[Box] = []
    for row, marks in enumerate(found.marks):
        for column, mark in enumerate(marks):
            if not mark or not (text := aligned.cell(row, column)):
                continue
            colour = _ESTIMATED if text.startswith("~") else _PRINTED
            box = Box(*(edge * zoom for edge in mark.box))
            if box.width:
                draw.rectangle(box, outline=colour, width=2)
            else:
                draw.circle((box.x, box.y), 4, outline=colour, width=2)
            place = box.x, box.y + (0 if box.width else _SIZE)
            tag = Box(*draw.textbbox(place, text, anchor="mm")).grown(2)
            # Where numbers would cover each other, the table below has them.
            if not any(other.grown(tag.width / 2, tag.height / 2).holds(tag.x, tag.y) for other in taken):
                taken.append(tag)
                draw.rectangle(tag, "white", colour)
                draw.text(place, text, colour, anchor="mm")


def _table(chart: Chart) -> list[list[str]]:
    """With a tilde before each estimate."""
    body = [
        [label.text, *("~" * value.estimated + value.text if value else "" for value in values)]
        for label, values in zip(chart.rows, chart.values, strict=True)
    ]
    return [[chart.dimension, *(column.text for column in chart.columns)], *body]


def _caption(chart: Chart, characters: int) -> list[tuple[list[str], str]]:
    say = WORDING["overlay"]
    notes = [(say["warning"].format(warning=warning), _WARNING) for warning in chart.warnings]
    notes += [(say["key"], "black"), (chart.title, "black")]
    table = _table(chart)
    if (more := len(table) - 1 - _MOST_ROWS) > 0:
        table[-more:] = [[say["more"].format(count=more)]]
    lines = [([line], colour) for note, colour in notes for line in textwrap.wrap(note, characters)]
    return [*lines, *((row, "black") for row in table)]
