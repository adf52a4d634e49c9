"""Footnote marks, and the labels whose figures are forecasts."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from chartproof.chart.model import Label
from chartproof.chart.periods import readings
from chartproof.chart.words import any_of, load, mentions

_WORDS = load("labels")
_FORECAST = mentions(_WORDS["forecasts"])
_ABOUT_FORECASTS = mentions(_WORDS["about_forecasts"])
_NOT_YET_FACT = mentions(_WORDS["forecasts"] + _WORDS["estimates"])
_MARK = r"\*{1,4}|[†‡]|\[\w{1,2}\]|(?<![ck ]m)(?<!\(m)(?<!\bft)(?<!^m)[¹²³⁴-⁹]"
_FOOTNOTE = re.compile(rf"(?<=[^\s*]) ?(?:{_MARK})(?=$|[ ,;:)])")
_LEADING_STAR = re.compile(r"\*{1,4}(?=[^*]+$) ?")
_EXPLANATION = re.compile(rf"(?:^|(?<=[ (:]))({_MARK}) ?([^*†‡]+)")
_TAG = any_of(_WORDS["forecasts"] + _WORDS["estimates"] + _WORDS["letters"] + _WORDS["actuals"])
_SCREEN = r"(?:1[0-8]\d\d|2[1-9]\d\d)p$"  # "1080p" is no provisional year
_TAGGED = re.compile(rf"(?!{_SCREEN})(?P<time>.*\d) ?[(\[,-]? ?(?P<tag>{_TAG})s?\.?[)\]]?", re.IGNORECASE)
_BRACKETED = re.compile(rf"\({_NOT_YET_FACT.pattern}\.?\)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|2[01])\d\d\b")


class Marked(NamedTuple):
    """A label taken apart: "2025F*" is "2025" with the mark "*", tagged as a forecast."""

    text: str
    mark: str = ""
    tagged: bool = False


def unmark(label: str) -> Marked:
    found = _LEADING_STAR.match(label) or _FOOTNOTE.search(label)
    mark = found[0].strip() if found else ""
    text = _FOOTNOTE.sub("", label.removeprefix(found[0])) if found else label
    if len(text) < 60 and (match := _TAGGED.fullmatch(text)) and readings(match["time"]):
        return Marked(match["time"], mark, match["tag"].lower() not in _WORDS["actuals"])
    return Marked(text, mark)


def marked_forecasts(labels: Sequence[Label], marks: Sequence[Marked], notes: Sequence[str]) -> set[int]:
    """The labels that a tag, a footnote, or a star at the end of a time axis shows to be forecasts."""
    explained = {
        mark: bool(_NOT_YET_FACT.search(text)) for note in notes for mark, text in _EXPLANATION.findall(note)
    }
    found = {
        index
        for index, (label, marked) in enumerate(zip(labels, marks, strict=True))
        if (marked.tagged and label.period)
        or explained.get(marked.mark)
        or _BRACKETED.search(label.text)
        or (label.period and any(map(_NOT_YET_FACT.fullmatch, label.details)))
    }
    latest_first = sorted(
        ((label.period.start, i) for i, label in enumerate(labels) if label.period), reverse=True
    )
    order = [index for _, index in latest_first]
    starred = [marks[i].mark.startswith("*") and marks[i].mark not in explained for i in order]
    if all(starred) and len({marks[i].mark for i in order}) > 1:
        return found  # stars of several kinds on every label mark changes of method
    if sum(starred[1:4]) == 3:
        starred[0] = True  # the last of a run of forecasts has lost its star
    tail = takewhile(lambda pair: pair[0] in found or pair[1], zip(order, starred, strict=True))
    return found.union([index for index, _ in tail])


def future(labels: Sequence[Label]) -> set[int]:
    """The labels that lie in a year that has not begun."""
    next_year = date.today().year + 1
    return {index for index, label in enumerate(labels) if label.period and label.period.start >= next_year}


def says_forecast(heading: str) -> bool:
    return bool(_FORECAST.search(heading)) and not _ABOUT_FORECASTS.search(heading)


def first_forecast_year(title: str) -> float:
    """Where a title's forecast begins: "2010 to 2018, with a forecast to 2025" gives 2019. Else 0."""
    before, *rest = _FORECAST.split(title, maxsplit=1)
    past, named = _YEAR.findall(before), re.match(r"\W*(?:for|from) (\d{4})", "".join(rest))
    if named:
        return int(named[1])
    return int(past[-1]) + 1 if past and _YEAR.search("".join(rest)) else 0
