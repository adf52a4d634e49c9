"""Plots: matplotlib and Plotly figures, and Vega-Lite specs. None of their libraries is loaded for this."""

from collections.abc import Callable, Mapping
from typing import Any

from chartproof.chart.words import load, message
from chartproof.derender.sources.plots import plotly, vegalite
from chartproof.derender.sources.plots.series import Plot
from chartproof.derender.sources.table import Table
from chartproof.errors import InputError


def read(source: Any) -> Table | None:
    """None if the source is not a plot."""
    libraries = _libraries(source)
    if "matplotlib" in libraries or "matplotlib" in _libraries(_held(source, libraries)):
        from chartproof.derender.sources.plots import figures  # it loads numpy

        return _table("matplotlib figure", lambda: figures.read(_held(source, libraries)))
    if "plotly" in libraries:
        return _table("Plotly figure", lambda: plotly.read(source.to_plotly_json()))
    if "altair" in libraries:
        return _table("Altair chart", lambda: vegalite.read(source.to_dict()))
    if isinstance(source, Mapping) and vegalite.is_spec(source):
        return _table("Vega-Lite spec", lambda: vegalite.read(source))
    if isinstance(source, Mapping) and plotly.is_figure(source):
        return _table("Plotly figure", lambda: plotly.read(source))
    if others := libraries.intersection(load("sources")["other_plot_libraries"]):
        raise InputError(message("plot_object", library=others.pop()))
    return None


def _libraries(source: object) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(source).__mro__}


def _held(source: Any, libraries: set[str]) -> Any:
    """The figure of a seaborn grid, or of the array of Axes that `subplots` gives. Else the source."""
    if "seaborn" in libraries:
        return getattr(source, "figure", source)
    if "numpy" in libraries and getattr(source, "dtype", None) == "O" and source.size:
        return getattr(source.flat[0], "figure", source)
    if isinstance(source, list | tuple) and source and "matplotlib" in _libraries(source[0]):
        return source[0]
    return source


def _table(kind: str, read_plot: Callable[[], Plot]) -> Table:
    try:
        return read_plot().table()
    except InputError:
        raise
    except Exception as error:  # a spec is free-form JSON, and a library's own check raises its own errors
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise InputError(message("bad_plot", kind=kind, cause=cause)) from error
