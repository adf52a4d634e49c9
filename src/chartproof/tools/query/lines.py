"""The operations on one row or one column. Each gives the fields of its result."""

import statistics
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from chartproof.claims.grid import Line, Side
from chartproof.claims.totals import can_add, total_of, whole
from chartproof.claims.verify.order import ranking
from chartproof.tools.query.selection import Selection
from chartproof.tools.query.units import plain, unit_name
from chartproof.tools.words import error

Result = dict[str, Any]


def extreme(chosen: Selection, side: Side, at: int, room: int) -> Result:
    grid, high = chosen.grid, chosen.query.operation == "max"
    line = _values(chosen, side, at)
    if len(chosen.members(side)) < 2:
        raise error("no_rivals")
    order = ranking(line, grid, high=high)
    best = line.spot(order[0])
    behind = {member: abs(grid[line.spot(member)].amount - grid[best].amount) for member in order}
    holders = [member for member in order if not behind[member]]
    close = [member for member in order if behind[member] < grid.slack(best)]
    chosen.remark("too_close", side, close if len(close) > 1 else [])
    if grid.chart.sampled:
        chosen.remark("sampled")
    chosen.used([line.spot(member) for member in holders])
    result: Result = {"labels": [chosen.table.label(side, member) for member in holders[:room]]}
    result |= {"tied": len(holders)} if len(holders) > 1 else {}
    return result | _amount(chosen, line, chosen.number(best, chosen.unit(best)))


def rank(chosen: Selection, side: Side, at: int, room: int) -> Result:
    """Labels that are named are placed among all the others. Equal values share a place."""
    grid = chosen.grid
    line = _values(chosen, side, at, chosen.span(side))
    order = ranking(line, grid, high=chosen.query.order != "lowest")
    amounts = {member: grid[line.spot(member)].amount for member in order}
    places: dict[float, int] = {}
    for place, member in enumerate(order, 1):
        places.setdefault(amounts[member], place)
    wanted = set(chosen.members(side))
    listed = [member for member in order if member in wanted]
    if not listed:
        chosen.known(Line(side, at, tuple(wanted)))
        key = "none_match" if chosen.bounds else "not_ranked"
        raise error(key, labels=chosen.names(side, wanted))
    if len(listed) > room and amounts[listed[room]] == amounts[listed[room - 1]]:
        chosen.remark("cut_tie")
    shown = set(listed[:room])
    for pair in pairwise(order):
        if shown & {*pair} and abs(amounts[pair[0]] - amounts[pair[1]]) < grid.slack(line.spot(pair[0])):
            chosen.remark("too_close", side, pair)
    entries = _entries(chosen, line, listed[:room])
    ranked = [{"place": places[amounts[m]]} | entry for m, entry in zip(listed, entries, strict=False)]
    return {"ranking": ranked, "of": len(order)} | _unit(chosen, line)


def total(chosen: Selection, side: Side, at: int, room: int) -> Result:
    grid = chosen.grid
    line = _values(chosen, side, at, keep="other")
    if not can_add(chosen.grid, line):
        raise error("cannot_add")
    if chosen.unit(line.spots[0]).kind == "percent":
        chosen.remark("summed_percent")
    chosen.used(line.spots)
    result = _amount(chosen, line, sum(_numbers(chosen, line), Decimal())) | {"count": len(line.members)}
    if any(not grid.value(spot) for spot in Line(side, at, chosen.items(side)).spots):
        result["incomplete"] = True
    is_all = len(chosen.members(side)) == len(grid.labels[side]) and not chosen.bounds
    if is_all and (own := total_of(grid, side, at)):
        result["chart_total"] = plain(chosen.number(own, chosen.unit(own)))
    return result


def average(chosen: Selection, side: Side, at: int, room: int) -> Result:
    line = _values(chosen, side, at)
    is_mean = chosen.query.operation == "mean"
    if is_mean and not can_add(chosen.grid, line):
        chosen.remark("unweighted")
    chosen.used(line.spots)
    number = (statistics.mean if is_mean else statistics.median)(_numbers(chosen, line))
    return _amount(chosen, line, number, rounded=is_mean) | {"count": len(line.members)}


def share(chosen: Selection, side: Side, at: int, room: int) -> Result:
    grid = chosen.grid
    line = _values(chosen, side, at, keep="other")
    unit = chosen.unit(line.spots[0])
    if unit.kind == "percent":
        raise error("already_shares")
    parts = whole(grid, line)
    size = sum((chosen.number(spot, unit) for spot in parts), Decimal())
    is_summed = len(parts) > 1
    if size <= 0 or not grid.comparable(parts + line.spots) or not can_add(chosen.grid, line):
        raise error("no_whole")
    if is_summed and not can_add(chosen.grid, grid.line(side, at)):
        raise error("no_whole")
    if is_summed:
        chosen.remark("summed_whole", side, [spot[side] for spot in parts])
    chosen.used(parts)
    numbers = dict(zip(line.members, _numbers(chosen, line), strict=True))
    order = _ordered(chosen, line, "highest" if side not in chosen.named else None)[:room]
    entries = [
        entry | {"percent": plain(100 * numbers[member] / size, rounded=True)}
        for member, entry in zip(order, _entries(chosen, line, order), strict=True)
    ]
    result: Result = {"shares": entries, "count": len(numbers)}
    if len(numbers) > 1 and (side in chosen.named or side is chosen.ranged or chosen.bounds):
        result["percent_together"] = plain(100 * sum(numbers.values()) / size, rounded=True)
    return result | {"whole": plain(size)} | _unit(chosen, line)


def matches(chosen: Selection, side: Side, at: int, room: int) -> Result:
    """filter and count."""
    line = chosen.known(Line(side, at, chosen.rivals(side, chosen.members(side))))
    found = chosen.matching(line)
    chosen.used(found.spots)
    result: Result = {"count": len(found.members), "of": len(line.members)}
    if chosen.query.operation == "filter":
        result["matches"] = _entries(chosen, found, _ordered(chosen, found)[:room])
    return result | _unit(chosen, line)


def _values(
    chosen: Selection, side: Side, at: int, members: Sequence[int] = (), *, keep: str = "item"
) -> Line:
    """The values to work on: no totals, no gaps, one unit, and only those that meet the condition."""
    rivals = chosen.rivals(side, members or chosen.members(side), keep=keep)
    line = chosen.matching(chosen.known(Line(side, at, rivals)))
    if not line.members:
        raise error("none_match")
    return line


def _ordered(chosen: Selection, line: Line, default: str | None = None) -> Sequence[int]:
    order = chosen.query.order or default
    return ranking(line, chosen.grid, high=order == "highest") if order else line.members


def _numbers(chosen: Selection, line: Line) -> list[Decimal]:
    unit = chosen.unit(line.spot(line.members[0]))
    return [chosen.number(spot, unit) for spot in line.spots]


def _entries(chosen: Selection, line: Line, members: Sequence[int]) -> list[Result]:
    spots = [line.spot(member) for member in members]
    chosen.used(spots)
    return [
        {
            "label": chosen.table.label(line.side, spot[line.side]),
            "value": plain(chosen.number(spot, chosen.unit(spot))),
        }
        for spot in spots
    ]


def _amount(chosen: Selection, line: Line, number: Decimal, *, rounded: bool = False) -> Result:
    return {"value": plain(number, rounded=rounded)} | _unit(chosen, line)


def _unit(chosen: Selection, line: Line) -> Result:
    name = unit_name(chosen.unit(line.spot(line.members[0])))
    return {"unit": name} if name else {}
