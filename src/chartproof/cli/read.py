from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.terminal import CONTROL, one_line, print_json, status_line, tell, warn

if TYPE_CHECKING:
    from chartproof import Chart

HELP = "print the table behind a chart"


def declare(parser: ArgumentParser) -> None:
    options.add_chart(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--csv", action="store_true", help="print the table as CSV")
    options.add_json(formats)


def run(arguments: Namespace) -> int:
    from chartproof import Progress

    with status_line() as show:
        show(Progress(stage="derender"))
        chart = options.pipeline(arguments).read(arguments.chart, **options.reading(arguments))
    warn(chart.warnings)
    if arguments.json:
        print_json(chart)
    elif arguments.csv:
        print(CONTROL.sub("\ufffd", chart.to_csv()), end="")  # taking one out could bare a formula
    else:
        _print_table(chart)
    return 0


def _print_table(chart: "Chart") -> None:
    if chart.title:
        print(one_line(chart.title), end="\n\n")
    header, *body = [[one_line(cell) for cell in row] for row in chart.to_rows()]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    labels = len(header) - len(chart.columns)
    for row in (header, ["-" * width for width in widths], *body):
        cells = [cell.ljust(widths[i]) if i < labels else cell.rjust(widths[i]) for i, cell in enumerate(row)]
        print("  ".join(cells).rstrip())
    if chart.estimated:
        tell("note: some values are estimates, read off an axis.")
