"""From a query to its answer: which way it runs through the chart, and how much of the result is listed."""

from collections.abc import Callable
from itertools import islice, product

from chartproof.claims.grid import Side, Spot
from chartproof.errors import InputError
from chartproof.tools.arguments import MOST_ENTRIES, Query
from chartproof.tools.query import lines, pairs
from chartproof.tools.query.lines import Result
from chartproof.tools.query.selection import Selection
from chartproof.tools.query.table import Table
from chartproof.tools.query.units import plain, unit_name
from chartproof.tools.words import error, note

_OPERATIONS: dict[str, Callable[[Selection, Side, int, int], Result]] = {
    "max": lines.extreme,
    "min": lines.extreme,
    "rank": lines.rank,
    "sum": lines.total,
    "mean": lines.average,
    "median": lines.average,
    "share": lines.share,
    "filter": lines.matches,
    "count": lines.matches,
    "difference": pairs.compare,
    "ratio": pairs.compare,
    "change": pairs.change,
}
_PAIRED = ("difference", "ratio", "change")
_SORTED_BY = {  # the field by which several results are put in order
    **dict.fromkeys(["max", "min", "sum", "mean", "median"], "value"),
    **dict.fromkeys(["count", "filter"], "count"),
    **{operation: operation for operation in _PAIRED},
}


def answer(table: Table, query: Query) -> Result:
    if query.operation == "value" and query.where:
        query = query.model_copy(update={"operation": "filter"})
    if query.operation == "filter" and not query.where:
        raise error("no_where")
    if query.operation in _PAIRED and query.where:
        raise error("idle_where", operation=query.operation)
    chosen = Selection(table, query)
    result, notes = _cells(chosen) if query.operation == "value" else _by_line(chosen)
    return {"operation": query.operation, **result, "notes": chosen.notes() + notes}


def _cells(chosen: Selection) -> tuple[Result, list[str]]:
    table, limit = chosen.table, chosen.query.limit
    rows, columns = (chosen.members(table.side(word)) for word in ("row", "column"))
    limit = limit if "limit" in chosen.query.model_fields_set else MOST_ENTRIES
    cells = []
    for row, column in islice(product(rows, columns), limit):
        spot = Spot(row, column) if table.side("row") is Side.SERIES else Spot(column, row)
        cell: Result = {word: table.label(side := table.side(word), spot[side]) for word in ("row", "column")}
        if chosen.grid.value(spot):
            chosen.used([spot])
            unit = chosen.unit(spot)
            cell["value"] = plain(chosen.number(spot, unit))
            cell |= {"unit": name} if (name := unit_name(unit)) else {}
        else:
            chosen.remark("gap")
            cell["value"] = None
        cells.append(cell)
    count = len(rows) * len(columns)
    return {"values": cells}, [note("cut", shown=limit, count=count)] * (count > limit)


def _by_line(chosen: Selection) -> tuple[Result, list[str]]:
    """One result for each label of the side that the operation does not run along."""
    table, query = chosen.table, chosen.query
    side, is_guess = _direction(chosen)
    ats = chosen.items(side.other)
    room = min(query.limit, max(3, MOST_ENTRIES // len(ats)))
    found: dict[int, Result] = {}
    key, order = _SORTED_BY.get(query.operation), query.order
    for at in ats if key else ats[: query.limit]:
        try:
            found[at] = _OPERATIONS[query.operation](chosen, side, at, room)
        except InputError as failure:
            found[at] = {"error": str(failure)}
    if all("error" in result for result in found.values()):
        raise InputError(found[ats[0]]["error"])
    word = table.word(side.other)
    if len(ats) == 1:
        label = table.label(side.other, ats[0])
        return ({word: label} if label else {}) | found[ats[0]], []
    notes = []
    is_ranked = bool(key and (order or query.operation in ("max", "min") or len(ats) > query.limit))
    if key and is_ranked and len({r.get("unit") for r in found.values() if key in r}) == 1:
        order = order or ("lowest" if query.operation == "min" else "highest")
        sign = 1 if order == "lowest" else -1
        ats = chosen.rivals(side.other, ats)
        ats = tuple(sorted(ats, key=lambda at: (key not in found[at], sign * found[at].get(key, 0))))
        notes.append(note("sorted", key=key, order=order))
    if len(ats) > query.limit:
        notes.append(note("cut", shown=query.limit, count=len(ats)))
    if is_guess:
        notes.append(note("per", this=word, other=table.word(side)))
    listed = [{word: table.label(side.other, at)} | found[at] for at in ats[: query.limit]]
    return {"results": listed}, notes


def _direction(chosen: Selection) -> tuple[Side, bool]:
    """The side to run along, and whether the other could have been meant."""
    grid, query = chosen.grid, chosen.query
    sizes = {side: len(chosen.items(side)) for side in Side}
    if query.operation == "change" and grid.timed:
        return Side.POINTS, False
    if query.per and len(grid.labels[side := chosen.table.side(query.per).other]) > 1:
        return side, False
    if query.operation in _PAIRED:
        named = [side for side in Side if side in chosen.named and sizes[side] == 2]
        ranged = [side for side in Side if side is chosen.ranged]
        named = ranged if ranged and query.operation == "change" else named
        sides = named or ranged or [side for side in Side if sizes[side] == 2] or [Side.POINTS]
        return sides[0], len(named or sides) > 1
    several = [side for side in Side if sizes[side] > 1]
    if query.operation == "share" or not several or (query.operation == "rank" and grid.lone):
        return grid.item_side, not grid.lone
    return several[-1], len(several) > 1
