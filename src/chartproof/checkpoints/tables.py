"""A chart as one line of text. Users' checkpoints are trained on it, so it never changes."""

from chartproof.chart import Chart


def linearize(chart: Chart) -> str:
    """As in figure 5 of the ChaTS-Pi paper. The notes follow the title, as they may hold the unit."""
    heading = " ".join([chart.title, *chart.notes]).strip()
    return _one_line(f"the title is {heading} " * bool(heading) + f"data = {flatten(chart)}")


def flatten(chart: Chart) -> str:
    """The table alone, as TAPEX takes it."""
    header, *rows = chart.to_rows()
    numbered = (
        f"row {number} : {' | '.join(cell or '-' for cell in row)}" for number, row in enumerate(rows, 1)
    )
    return _one_line(f"col : {' | '.join(header)} {' '.join(numbered)}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
