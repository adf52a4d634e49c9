"""What the two axes of a matplotlib panel make of the numbers plotted on them."""

import math
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from chartproof.chart.cells import parse_number, text_of
from chartproof.chart.words import message
from chartproof.derender.sources.table import PLAIN, Style
from chartproof.errors import InputError

_TICK = re.compile(r"(\D*?)(\d[\d.,' ]*(?<=\d))(.*)")
_DATES = {"DateFormatter", "AutoDateFormatter", "ConciseDateFormatter"}
_TRUTHFUL = {"ScalarFormatter", "LogFormatter", "LogitFormatter", "NullFormatter"}


def is_a(thing: object, *names: str) -> bool:
    return any(kind.__name__ in names for kind in type(thing).__mro__)


def converts_by(axis: Any, *names: str) -> bool:
    """The figure comes from the user's own matplotlib, which has the getter only from 3.10."""
    return is_a(axis.get_converter() if hasattr(axis, "get_converter") else axis.converter, *names)


def plain(text: Any) -> str:
    """A Text's or a label's words, without the escapes and braces of mathtext."""
    text = re.sub(r"(?<!\\)\$([^$]*[_^\\][^$]*)(?<!\\)\$", _math, str(text))
    return text_of(text.replace("\\$", "$").replace("\\%", "%"))


def _math(formula: re.Match[str]) -> str:
    return re.sub(r"\\math\w+|[{}_^]", "", re.sub(r"\^\{?([23])\b", lambda m: "²³"[m[1] == "3"], formula[1]))


def is_labelled(axis: Any) -> bool:
    """Whether the axis shows categories or dates, not quantities."""
    worded = (label and not parse_number(label) for label in _ticks(axis).values())
    return axis.have_units() or (is_a(axis.get_major_locator(), "FixedLocator") and any(worded))


def has_own_labels(axis: Any) -> bool:
    automatic = is_a(axis.get_major_formatter(), *_TRUTHFUL, *_DATES)
    return is_a(axis.get_major_locator(), "FixedLocator") and not automatic


def labeller(axis: Any, places: Sequence[float]) -> Callable[[float], str]:
    """The label at each of the places along the axis."""
    formatter = axis.get_major_formatter()
    ticks = _ticks(axis) if is_a(axis.get_major_locator(), "FixedLocator") else {}
    # Tick labels that the author set stand for the data, if every point has one.
    if all(ticks.get(_key(place)) for place in places) and has_own_labels(axis):
        return lambda place: ticks[_key(place)].removesuffix(" 00:00:00")
    if is_a(axis.get_units(), "UnitData"):
        categories = {float(at): plain(name) for name, at in axis.get_units()._mapping.items()}
        return _from(categories)
    if converts_by(axis, "PeriodConverter"):
        return lambda place: _period(round(place), getattr(formatter, "freq", None) or axis.freq)
    if converts_by(axis, "DateConverter", "_SwitchableDateConverter") or is_a(formatter, *_DATES):
        return lambda place: _date(place, axis.get_units())
    if is_a(formatter, *_TRUTHFUL) or all(_shows(label, at) for at, label in ticks.items() if label):
        return lambda place: (
            text_of(_key(place)) if ticks or is_a(formatter, *_TRUTHFUL) else _say(axis, place)
        )
    return _from(ticks)


def value_style(axis: Any, doubts: list[str]) -> tuple[Style, bool]:
    """How the tick labels show values, and whether they hide a minus sign, as a pyramid's do.

    A formatter may be any function, so it is told by what it makes of the ticks.
    """
    if is_a(axis.get_major_formatter(), *_TRUTHFUL):
        return PLAIN, False
    ticks = {at: label for at, label in _ticks(axis).items() if at and label}
    read = {at: (_TICK.fullmatch(label), parse_number(label)) for at, label in ticks.items()}
    parts = {at: (match, number) for at, (match, number) in read.items() if match and number}
    if parts and len(parts) == len(ticks):
        top = max(parts, key=abs)
        prefix, suffix = parts[top][0][1].strip("-−+( "), parts[top][0][3].rstrip(")")
        digits = {at: number.digits(".") for at, (_, number) in parts.items()}
        unsigned = any(at < 0 < float(text) for at, text in digits.items())
        power = round(math.log10(abs(float(digits[top]) / top) or 1))
        if all(_rounds_to(abs(at) * 10.0**power, text) for at, text in digits.items()):
            return Style(prefix, suffix, power), unsigned
        if all(_rounds_to(abs(at) / parts[at][1].unit.scale, text) for at, text in digits.items()):
            return Style(prefix), unsigned  # "500k" and "1M"
    if ticks:
        doubts.append(message("odd_ticks", label=ticks[max(ticks)], position=max(ticks)))
    return PLAIN, False


def _rounds_to(size: float, digits: str) -> bool:
    return abs(size - abs(float(digits))) <= 0.501 * 10.0 ** -len(digits.partition(".")[2])


def _ticks(axis: Any) -> dict[float, str]:
    if converts_by(axis, "PeriodConverter"):  # its ticks are slow to make, and never the author's
        return {}
    places = axis.get_majorticklocs()
    labels = axis.get_major_formatter().format_ticks(places)
    return {_key(place): plain(label) for place, label in zip(places, labels, strict=True)}


def _say(axis: Any, place: float) -> str:
    """What a formatter such as "FY{x:.0f}" calls the place, unless that rounds it."""
    label = plain(axis.get_major_formatter()(place))
    return label if label and not parse_number(label) and place.is_integer() else text_of(_key(place))


def _shows(label: str, place: float) -> bool:
    number = parse_number(label)
    return bool(number and math.isclose(float(number.digits(".")) * number.unit.scale, place))


def _from(labels: dict[float, str]) -> Callable[[float], str]:
    def label(place: float) -> str:
        if not labels.get(_key(place)):
            raise InputError(message("unlabelled_point", position=place))
        return labels[_key(place)]

    return label


def _key(place: float) -> float:
    return round(float(place), 9) + 0.0


def _period(ordinal: int, frequency: Any) -> str:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # for business days
        return str(sys.modules["pandas"].Period(ordinal=ordinal, freq=frequency))


def _date(days: float, zone: Any) -> str:
    moment = sys.modules["matplotlib.dates"].num2date(days, zone) + timedelta(seconds=0.5)
    return text_of(moment.replace(tzinfo=None, microsecond=0))
