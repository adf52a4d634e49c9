"""The operations on two values: difference, ratio and change."""

from decimal import Decimal

from chartproof.chart import Unit
from chartproof.claims.find.sizes import has_true_zero
from chartproof.claims.grid import Line, Side
from chartproof.tools.query.lines import Result
from chartproof.tools.query.selection import Selection, step_unit
from chartproof.tools.query.units import plain, unit_name
from chartproof.tools.words import error, quoted


def compare(chosen: Selection, side: Side, at: int, room: int) -> Result:
    """difference and ratio. Of a range, the end comes first."""
    members = chosen.items(side)
    if side is chosen.ranged and side not in chosen.named:
        members = _ends(chosen, side, at)[::-1]
    if len(members) != 2:
        raise error("needs_two", operation=chosen.query.operation)
    result, (first, second), unit = _pair(chosen, Line(side, at, members), ("first", "second"))
    if chosen.query.operation == "difference":
        return result | _step("difference", first - second, unit)
    if not _is_proportion(second, first, unit):
        raise error("no_base")
    return result | {"ratio": plain(first / second, rounded=True)}


def change(chosen: Selection, side: Side, at: int, room: int) -> Result:
    result, (old, new), unit = _pair(chosen, Line(side, at, _ends(chosen, side, at)), ("from", "to"))
    result |= _step("change", new - old, unit)
    if _is_proportion(old, new, unit):
        return result | {"relative_change_percent": plain(100 * (new - old) / old, rounded=True)}
    chosen.remark("no_relative")
    return result


def _ends(chosen: Selection, side: Side, at: int) -> tuple[int, ...]:
    """The ends given. One that is not is the first or last value, short of any forecast."""
    grid = chosen.grid
    named = chosen.members(side) if side in chosen.named else ()
    if not chosen.is_time(side):
        ends = named or tuple(end for end in (chosen.start, chosen.end) if end is not None)
        if len(ends) != 2:
            raise error("no_time")
        return ends
    if len(named) == 1:  # "the change in 2020" is from the time before
        named = (max(named[0] - 1, 0), *named)
    known = grid.actual(at) or grid.line(side, at).members or grid.items(side)
    start = min(named, default=known[0] if chosen.start is None else chosen.start)
    end = max(named, default=known[-1] if chosen.end is None else chosen.end)
    if not named and chosen.end is None:
        end = grid.items(side)[-1] if start >= grid.last_fact else end
        chosen.remark("other_ends", side.other, [at] * (end < grid.last_fact))
    if not named and chosen.start is None:
        chosen.remark("other_ends", side.other, [at] * (start > grid.items(side)[0]))
    if end <= start or any(chosen.role(side, point) != "item" for point in (start, end)):
        raise error("one_time")
    return start, end


def _pair(chosen: Selection, line: Line, keys: tuple[str, str]) -> tuple[Result, list[Decimal], Unit]:
    grid, spots = chosen.grid, line.spots
    if gaps := [spot for spot in spots if not grid.value(spot)]:
        raise error("no_values", labels=quoted(*map(chosen.place, gaps)))
    chosen.used(chosen.known(line).spots)
    if abs(grid[spots[0]].amount - grid[spots[1]].amount) < max(map(grid.slack, spots)):
        chosen.remark("too_close", line.side, line.members)
    unit = chosen.unit(spots[0])
    numbers = [chosen.number(spot, unit) for spot in spots]
    result: Result = {
        key: {"label": chosen.table.label(line.side, member), "value": plain(number)}
        for key, member, number in zip(keys, line.members, numbers, strict=True)
    }
    return result | ({"unit": name} if (name := unit_name(unit)) else {}), numbers, unit


def _step(key: str, number: Decimal, unit: Unit) -> Result:
    own = step_unit(unit)
    return {key: plain(number)} | ({f"{key}_unit": unit_name(own)} if own != unit else {})


def _is_proportion(base: Decimal, other: Decimal, unit: Unit) -> bool:
    return base > 0 and other >= 0 and has_true_zero(unit)
