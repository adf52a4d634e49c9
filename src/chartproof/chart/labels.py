"""The labels of one axis: their names, roles, periods and forecasts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chartproof.chart.forecasts import Marked, unmark
from chartproof.chart.model import Label, Unit
from chartproof.chart.roles import Role
from chartproof.chart.timeline import timeline
from chartproof.chart.units import NO_UNIT, sense_of, split_note
from chartproof.chart.words import any_of, load, mentions, message

_WORDS = load("labels")["roles"]
_DERIVED = mentions(_WORDS["derived"])
_MAJOR_CURRENCY = any_of(load("units")["lower_case_codes"]).upper()
_ENDINGS = [  # a code, and an amount that is no year
    re.compile(rf"(?:\(|[,:] | [-–] )(?:{ending})\)?$")
    for ending in (
        rf"(?!{_MAJOR_CURRENCY})[A-Z][A-Za-z]{{0,2}}",
        r"(?!(?:19|20)\d\d\b)[$€£¥]?\d(?:[\d,.]{2,}|[\d,.]* [a-z]+illion)",
    )
]


class Heading(NamedTuple):
    """A title, header or row label, taken apart."""

    text: str
    name: str
    unit: Unit
    marked: Marked


def read_heading(text: str) -> Heading:
    marked = unmark(text)
    name, unit = split_note(marked.text)
    return Heading(text, name or marked.text, unit, marked)


def read_header(text: str) -> Heading:
    """A header may be an identifier, such as "revenue_usd"."""
    spaced = text if " " in text else " ".join(text.replace("_", " ").split())
    return read_heading(spaced)._replace(text=text)


def in_company(headings: Iterable[Heading]) -> list[Heading]:
    """The labels of one axis. Beside "(Na)" and "(Fe)", "(K)" is no unit; nor is "$1,000" beside "$250"."""
    labels = list(headings)
    for ending in _ENDINGS:
        alike = [index for index, label in enumerate(labels) if ending.search(label.marked.text)]
        taken = [index for index in alike if not ending.search(labels[index].name)]
        if len(alike) - len(taken) >= max(len(taken), 2):
            for index in taken:
                label = labels[index]
                if not sense_of("M", label.name):  # what comes in millions has a unit: "Revenue (K)"
                    labels[index] = label._replace(name=label.marked.text, unit=NO_UNIT)
    return labels


def make_labels(
    headings: Sequence[Heading],
    roles: Sequence[Role],
    details: Sequence[tuple[str, ...]],
    *,
    header: str,
    unnamed: str,
    warnings: list[str],
) -> list[Label]:
    """`header` says what the labels are, and `unnamed` is the message that names a blank one."""
    names = [heading.name for heading in headings]
    timed_roles = [_beside_time(name) or role for name, role in zip(names, roles, strict=True)]
    items = [index for index, role in enumerate(timed_roles) if role == "item"]
    line = timeline([names[index] for index in items], header, warnings) or []
    if len({reading[:2] for reading in line}) < len(line):
        line = []  # with two values for one period there is no order in time
    if len(line) < 2 and "item" in roles and len(items) < roles.count("item"):
        line = []
    roles = timed_roles if line else roles
    periods = {index: reading.period for index, reading in zip(items, line, strict=False)}
    for index, reading in zip(items, line, strict=False):
        names[index] = reading.name
    for index, name in enumerate(names):
        if not name and unnamed:
            names[index] = message("total" if roles[index] == "total" else unnamed, number=index + 1)
    # Names that came out alike take back what told them apart: "A" and "A*", "Sales ($)" and "Sales (%)".
    names = _told_apart(names, [heading.text for heading in headings])
    repeated = next((name for name, count in Counter(names).items() if count > 1), None)
    if repeated is not None:
        warnings.append(message("repeated_label", label=repeated))
        for entries in zip(*details, strict=True):
            names = _told_apart(
                names, [f"{n} ({e})" if e else n for n, e in zip(names, entries, strict=True)]
            )
    spellings: dict[str, str] = {}
    for name in names:
        if (other := spellings.setdefault(name.casefold().rstrip("."), name)) != name:
            warnings.append(message("alike_labels", label=other, other=name))
            break
    return [
        Label(text=heading.text, name=name, details=entries, role=role, period=periods.get(index))
        for index, (heading, name, entries, role) in enumerate(
            zip(headings, names, details, roles, strict=True)
        )
    ]


def _beside_time(name: str) -> Role | None:
    """The role that the label has if the others are times: "Change" sums them up, "Unknown" is the rest."""
    if name.lower() in _WORDS["undated"]:
        return "other"
    return "total" if _DERIVED.search(name) else None


def _told_apart(names: list[str], longer: list[str]) -> list[str]:
    """The names, with the longer one wherever it is shared by fewer labels."""
    counts, longer_counts = Counter(names), Counter(longer)
    return [
        long if longer_counts[long] < counts[name] else name for name, long in zip(names, longer, strict=True)
    ]
