"""Claims about who is highest, lowest or next."""

from chartproof.claims.grid import Grid, Line, Side
from chartproof.claims.kinds import Extreme, Rank
from chartproof.claims.nouns import kind_of
from chartproof.claims.verify.outcome import Outcome, doubted, reason, unsettled
from chartproof.claims.wording import Wording, listed, ordinal

NAMED_IN_A_TIE = 4


def ranking(line: Line, grid: Grid, *, high: bool = True) -> list[int]:
    """The members of a line from first place to last."""
    return sorted(line.members, key=lambda member: grid[line.spot(member)].amount, reverse=high)


def extreme(claim: Extreme, grid: Grid) -> Outcome:
    members = ranking(Line(claim.line.side, claim.line.at, claim.members), grid, high=claim.high)
    return rank(Rank(claim.line, tuple(members), 1, claim.high), grid, ordered=False)


def rank(claim: Rank, grid: Grid, *, ordered: bool = True) -> Outcome:
    """Unless `ordered`, the members may hold their places in any order."""
    line = claim.line
    named = [line.spot(member) for member in claim.members]
    stated = [grid[spot].amount for spot in named]
    # A total or a remainder competes only where the sentence itself ranks it.
    field = Line(line.side, line.at, tuple(dict.fromkeys(line.members + claim.members)))
    if len(field.members) < 2 or not grid.comparable(field.spots):
        return unsettled("units_differ" if len(field.members) > 1 else "no_rivals")
    order = ranking(field, grid, high=claim.high)
    amounts = [grid[line.spot(member)].amount for member in order]
    first = 0 if claim.within else claim.place - 1
    last = min(claim.place, len(order)) if claim.within else first + len(named)
    if last > len(order):
        return Outcome(False, lambda _: reason("size", count=len(order), many=kind_of(grid, line.side)[1]))
    places = amounts[first:last]
    holders = [member for member, amount in zip(order, amounts, strict=True) if amount in places]
    if claim.within:
        misses = [min(abs(amount - place) for place in places) for amount in stated]
    else:
        misses = [abs(amount - place) for amount, place in zip(stated, places, strict=True)]

    def explain(say: Wording) -> str:
        text = _describe(say, line, holders, first + 1, high=claim.high)
        for spot, miss in zip(named, misses, strict=True):
            if miss:
                return f"{text} {reason('value', place=say.place(spot), value=say.value(spot))}"
        return text

    holds: bool | None = not any(misses)
    # Those who would make the claim false by changing places with a named one.
    rivals = order if ordered and not claim.within else order[last:]
    if holds:
        close = [b for a in named for b in map(line.spot, rivals) if a != b and grid.too_close(a, b)]
        if close:
            return doubted(Outcome(None, explain, tuple(dict.fromkeys(named + close))), "too_close")
    if holds and not claim.within and len(holders) > len(named):  # one winner named in a tie
        holds = None if grid.timed and line.side is Side.POINTS else False
    spots = tuple(dict.fromkeys([*named, *map(line.spot, holders)]))
    if any(misses) and max(misses) <= grid.slack(*spots):
        return doubted(Outcome(None, explain, spots), "too_close")
    members = [(line.side, member) for member in holders[:NAMED_IN_A_TIE]]
    return Outcome(holds, explain, spots, members=members, place=amounts.index(stated[0]) + 1)


def _describe(say: Wording, line: Line, holders: list[int], place: int, *, high: bool) -> str:
    grid = say.grid
    shown = holders[:NAMED_IN_A_TIE]
    more = [reason("more", count=len(holders) - len(shown)).lower()] if len(holders) > len(shown) else []
    tied = len({grid[line.spot(member)].amount for member in holders}) == 1
    scope = "" if grid.lone else reason("scope", name=say.name(line.side.other, line.at))
    end = reason("high" if high else "low").lower()
    return reason(
        "place" if len(holders) == 1 else "tie" if tied else "places",
        end=end if place == 1 else f"{ordinal(place)} {end}",
        scope=scope,
        names=listed([*(say.name(line.side, member) for member in shown), *more]),
        value=say.value(line.spot(holders[0])),
    )
