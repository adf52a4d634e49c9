"""The part of a chart that a query names, and the notes that its answer must carry."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from chartproof.chart import Unit
from chartproof.claims.grid import Line, Side, Spot
from chartproof.tools.arguments import Query
from chartproof.tools.query.table import Found, Table
from chartproof.tools.query.units import exact, plain, read_bounds, unit_name
from chartproof.tools.words import MOST_NAMED, error, note, quoted


class Selection:
    def __init__(self, table: Table, query: Query) -> None:
        self.table, self.grid, self.query = table, table.grid, query
        self.bounds = read_bounds(query.where)
        self.named: dict[Side, tuple[int, ...]] = {}  # in the order given
        self._remarks: dict[str, dict[str, None]] = {}
        self._readings: list[str] = []
        self._margins: dict[str, None] = {}
        columns = [label for label in query.columns if not table.is_heading(label)]
        for word, labels in (("row", query.rows), ("column", columns)):
            for side, members, _ in (self._find(label, table.side(word)) for label in labels):
                self.named[side] = tuple(dict.fromkeys(self.named.get(side, ()) + members))
        for subject in filter(None, (bound.subject for bound in self.bounds)):
            if table.is_heading(subject):
                raise error("where_heading")
            side, members, _ = self._find(subject, table.side("column"))
            if self.named.setdefault(side, members) != members:
                raise error("where_subject")
        self.ranged, self.start, self.end = self._range()

    def _find(self, label: str, side: Side) -> Found:
        found = self.table.find(label, side)
        if len(found.members) > 2 and self.is_time(found.side):
            first, last = (self.names(found.side, [found.members[at]]) for at in (0, -1))
            self._readings.append(note("read_as_span", given=quoted(label), first=first, last=last))
        elif not found.exact:
            self._readings.append(note("read_as", given=quoted(label), labels=self.names(*found[:2])))
        return found

    def _range(self) -> tuple[Side | None, int | None, int | None]:
        """Its side and ends. A year on an axis of months starts with its first and ends with its last."""
        ends = [text and self._find(text, Side.POINTS) for text in (self.query.start, self.query.end)]
        sides = {found.side for found in ends if found}
        if len(sides) > 1:
            raise error("range_sides")
        for text, found in zip((self.query.start, self.query.end), ends, strict=True):
            if found and len(found.members) > 1 and not self.is_time(found.side):
                count, labels = len(found.members), self.names(*found[:2])
                raise error("range_repeats", label=quoted(text), count=count, labels=labels)
        start, end = (found.members if found else () for found in ends)
        if start and end and max(end) < min(start) and self.is_time(*sides):
            start, end = end, start
        return next(iter(sides), None), min(start, default=None), max(end, default=None)

    def is_time(self, side: Side) -> bool:
        return self.grid.timed and side is Side.POINTS

    def span(self, side: Side) -> range:
        """The labels between start and end, or all of a side that has no range."""
        last = len(self.grid.labels[side]) - 1
        if side is not self.ranged:
            return range(last + 1)
        if self.is_time(side):
            last = self.grid.items(side)[-1]  # totals stand after the times
        ends = (self.start or 0, last if self.end is None else self.end)
        return range(min(ends), max(ends) + 1)

    def members(self, side: Side) -> tuple[int, ...]:
        """The labels named, else all in range, totals too."""
        span = self.span(side)
        if members := tuple(member for member in self.named.get(side, span) if member in span):
            return members
        raise error("empty_range")

    def items(self, side: Side) -> tuple[int, ...]:
        """The labels named, else those in range that are no total."""
        members = self.members(side)
        parts = tuple(member for member in members if self.role(side, member) != "total")
        return members if side in self.named else parts or members

    def role(self, side: Side, member: int) -> str:
        return self.grid.labels[side][member].role

    def rivals(self, side: Side, members: Sequence[int], *, keep: str = "item") -> tuple[int, ...]:
        """Without totals and remainders, unless there is nothing else."""
        kept = tuple(member for member in members if self.role(side, member) in ("item", keep))
        if kept:
            self.remark("left_out", side, sorted(set(members) - set(kept)))
        return kept or tuple(members)

    def known(self, line: Line) -> Line:
        """Without its gaps. What is left is in one unit."""
        gaps = [member for member in line.members if not self.grid.value(line.spot(member))]
        if len(gaps) == len(line.members):
            raise error("no_values", labels=quoted(*map(self.place, line.spots)))
        self._remark("gaps", (self.place(line.spot(member)) for member in gaps))
        line = Line(line.side, line.at, tuple(m for m in line.members if self.grid.value(line.spot(m))))
        if not self.grid.comparable(line.spots):
            units = dict.fromkeys(unit_name(self.grid[spot].unit) or note("no_unit") for spot in line.spots)
            raise error("units_differ", units=quoted(*units), other=self.table.word(line.side))
        return line

    def matching(self, line: Line) -> Line:
        """The members of a known line that meet the condition."""
        unit, members = self.unit(line.spot(line.members[0])), line.members
        for bound in self.bounds:
            limit = bound.within(unit)
            numbers = {member: self.number(line.spot(member), unit) for member in members}
            slack = {member: exact(self.grid.slack(line.spot(member)), unit) for member in members}
            self.remark("too_close", line.side, [m for m in members if abs(numbers[m] - limit) < slack[m]])
            members = tuple(member for member in members if bound.compare(numbers[member], limit))
        return Line(line.side, line.at, members)

    def unit(self, spot: Spot) -> Unit:
        return self.table.unit_for(self.grid[spot].unit)

    def number(self, spot: Spot, unit: Unit) -> Decimal:
        return exact(self.grid[spot].amount, unit)

    def used(self, spots: Sequence[Spot]) -> None:
        """Note the doubts about the values behind a result."""
        for side in Side:
            labels = self.grid.labels[side]
            self.remark("forecast", side, [spot[side] for spot in spots if labels[spot[side]].forecast])
        if spot := next((spot for spot in spots if self.grid[spot].estimated), None):
            unit = self.unit(spot)
            margin = plain(exact(self.grid.slack(spot), unit), rounded=True)
            self._margins[f"{margin} {unit_name(step_unit(unit))}".strip()] = None

    def place(self, spot: Spot) -> str:
        sides = [Side.POINTS] if self.grid.lone else list(Side)
        return " / ".join(self.table.label(side, spot[side]) for side in sides)

    def names(self, side: Side, members: Iterable[int]) -> str:
        return quoted(*(self.table.label(side, member) for member in members))

    def remark(self, key: str, side: Side = Side.POINTS, members: Iterable[int] | None = None) -> None:
        """Add a note, or labels to one."""
        self._remark(key, [""] if members is None else (self.table.label(side, m) for m in members))

    def _remark(self, key: str, labels: Iterable[str]) -> None:
        self._remarks.setdefault(key, {}).update(dict.fromkeys(labels))

    def notes(self) -> list[str]:
        margins = [note("margin", margin=margin) for margin in self._margins]
        remarks = [note(key, labels=quoted(*labels)) for key, labels in self._remarks.items() if labels]
        return [*margins[:MOST_NAMED], *self._readings[:MOST_NAMED], *remarks]


def step_unit(unit: Unit) -> Unit:
    """The unit of a difference: percentages differ by points."""
    return Unit(kind="points") if unit.kind == "percent" else unit
