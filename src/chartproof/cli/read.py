from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.terminal import (
    CONTROL,
    one_line,
    print_columns,
    print_json,
    status_line,
    tell,
    tell_usage,
    warn,
)
from chartproof.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

    from chartproof import Chart

HELP = "print the table behind a chart"


def declare(parser: ArgumentParser) -> None:
    options.add_chart(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--csv", action="store_true", help="print the table as CSV")
    options.add_json(formats)
    parser.add_argument(
        "--overlay", metavar="FILE", type=Path, help="draw the reading over the image, as a PNG"
    )
    options.add_connection(parser.add_argument_group("using a language model (for --derenderer vision)"))


def run(arguments: Namespace) -> int:
    from chartproof import Progress, ledger

    image = _image_to_draw_on(arguments) if arguments.overlay else None
    with status_line() as show, ledger.recording() as entries:
        show(Progress(stage="derender"))
        chart = options.pipeline(arguments).read(image or arguments.chart, **options.reading(arguments))
        if image:
            from chartproof.derender.look.overlay import overlay

            overlay(image, chart).save(arguments.overlay, "PNG")
    warn([*chart.warnings, *entries.warnings])
    tell_usage(entries.usage)
    if arguments.json:
        print_json(chart)
    elif arguments.csv:
        print(CONTROL.sub("\ufffd", chart.to_csv()), end="")  # taking one out could bare a formula
    else:
        _print_table(chart)
    return 0


def _image_to_draw_on(arguments: Namespace) -> "Image":
    from chartproof.derender.images import is_image, open_image

    if not is_image(arguments.chart):
        raise InputError("--overlay draws over an image, and this chart is not one. Leave the flag out.")
    image, target = open_image(arguments.chart), arguments.overlay
    if target.suffix.lower() != ".png" or not target.parent.is_dir():
        raise InputError(
            f"The overlay cannot be written to {target}. Name a .png file in a folder that exists."
        )
    if target.exists() and target.samefile(arguments.chart):
        raise InputError("The overlay would replace the chart itself. Name another file.")
    return image


def _print_table(chart: "Chart") -> None:
    if chart.title:
        print(one_line(chart.title), end="\n\n")
    rows = chart.to_rows()
    print_columns(rows, numbers_from=len(rows[0]) - len(chart.columns), ruled=True)
    if chart.estimated:
        tell("note: some values are estimates, read off an axis.")
