"""Clauses about who is highest, lowest, second or next."""

from dataclasses import replace

from chartproof.claims.grid import Line, Side
from chartproof.claims.kinds import Claim, Comparison, Degree, Extreme, Rank, Readings, every
from chartproof.claims.parse.context import Standing
from chartproof.claims.parse.readers.value import held
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Stretch, UnreadError, Word
from chartproof.claims.verify.order import ranking as in_order

AMONG = 4  # "one of the highest" is true of the top quarter


def contested(scope: Scope) -> Side:
    """The side on which the rivals are: "Solar peaked" is among its times, "Solar led" among the series."""
    grid = scope.grid
    top = scope.peek("top") or scope.peek("ordinal")
    if grid.lone or len(grid.labels[Side.POINTS]) == 1:
        return Side.POINTS if grid.lone else Side.SERIES
    names = [term for term in scope.terms if isinstance(term, Names)]
    if not grid.timed:
        subjects = [term for term in names if term.preposition not in ("for", "among", "in", "of")]
        if subjects or len({term.side for term in names}) == 2:
            return (subjects or names[::-1])[0].side
        return names[0].side.other if names else grid.row_side
    series = next((term for term in names if term.side is Side.SERIES), None)
    if scope.peek("versus", "itself") or (top and top.determiner == "its"):
        return Side.POINTS
    if scope.peek("versus", "others") or scope.peek("kind") or not scope.peek("top"):
        return Side.SERIES
    if scope.peek("grain") or not top or top.determiner != "the":
        return Side.POINTS
    if series is None:
        return (
            Side.SERIES if scope.peek("pronoun", "it") or Side.SERIES in scope.before.fresh else Side.POINTS
        )
    return Side.POINTS if series.preposition in ("for", "of") and series.start > top.start else Side.SERIES


def ranking(scope: Scope) -> Claim:
    side = contested(scope)
    top, ordinal = scope.word("top"), scope.word("ordinal")
    scope.word("share")  # the largest share is the largest value
    high = not top or top.sense == "high"
    place = ordinal.size if ordinal else 1
    if (
        not scope.grid.lone
        and not scope.labels(side.other)
        and not scope.peek("pronoun")
        and side is Side.POINTS
        and scope.grid.timed
        and Side.SERIES not in scope.before.fresh
    ):
        return _overall(scope, top, high, place)
    return scope.each(side.other, lambda at: _placed(scope, _field(scope, side, at), top, high, place))


def _overall(scope: Scope, top: Word | None, high: bool, place: int) -> Claim:
    """ "The highest value was 30% in 2012", said of a chart with several series."""
    grid = scope.grid
    lines = [line for series in grid.items(Side.SERIES) if (line := scope.line(Side.POINTS, series)).members]
    spots = [line.spot(in_order(line, grid, high=high)[0]) for line in lines]
    if not spots or place > 1 or not grid.comparable(spots):
        raise UnreadError("unclear")
    best = (max if high else min)(spots, key=lambda spot: grid[spot].amount)
    scope.unsure = True  # it may mean the series that was last spoken of
    scope.focus(Side.SERIES, (best.series,))
    return _placed(scope, _field(scope, Side.POINTS, best.series), top, high, place)


def _field(scope: Scope, side: Side, at: int) -> Line:
    """The rivals: "of A, B and C", "among the others", or all."""
    terms = scope.labels(side)
    for term in terms:
        if term.preposition in ("among", "of", "between") and (
            isinstance(term, Group) or (len(terms) > 1 and len(term.mentions) > 1)
        ):
            members = scope.selection(term).members
            return Line(side, at, tuple(m for m in scope.grid.line(side, at).members if m in members))
    return scope.grid.line(side, at) if _locator(scope) else scope.line(side, at)


def _locator(scope: Scope) -> Stretch | None:
    """The longer time in which an extreme is said to lie: "peaked in the 1990s"."""
    stretch = next(
        (t for t in scope.terms if isinstance(t, Stretch) and t.enclosing and t.preposition == "in"), None
    )
    locates = not scope.labels(Side.POINTS) and (
        scope.peek("versus", "itself") or not scope.clause.quantities
    )
    return stretch if locates and contested(scope) is Side.POINTS else None


def _placed(scope: Scope, line: Line, top: Word | None, high: bool, place: int) -> Claim:
    grid, side = scope.grid, line.side
    if not line.members:
        raise UnreadError("no_rivals")
    members = _subjects(scope, line, high, place)
    size = top.size if top else 0
    claim: Claim
    if scope.word("among") or (top and top.preposition == "among"):
        scope.unsure = True
        claim = Rank(
            line, members, size or max(len(members), 2, len(line.members) // AMONG), high, within=True
        )
    elif size and place == 1 and not scope.peek("ordinal"):
        claim = Rank(line, members, size, high, within=True)
        scope.unsure = scope.unsure or len(members) != size
    elif place > 1:
        claim = Rank(line, members, place, high)
    else:
        claim = Extreme(line, members, high)
        if grid.timed and side is Side.POINTS and top and len(members) == 1 and members[0] in line.members:
            claim = _or_local(scope, line, claim, top)
    _stand(scope, Standing(line, high, members, place + len(members)))
    if scope.peek("degree") and place == 1:
        return every([claim, *_margin(scope, line, members, high), *_values(scope, line, members)])
    return every([claim, *_values(scope, line, members)])


def _subjects(scope: Scope, line: Line, high: bool, place: int) -> tuple[int, ...]:
    grid, side = scope.grid, line.side
    terms = [term for term in scope.labels(side) if isinstance(term, Names)]
    named = [t for t in terms if len(terms) == 1 or t.preposition not in ("among", "of", "between")]
    if named:
        selection = scope.selection(named[0])
        if selection.quantifier != "every" or selection.excluded:
            raise UnreadError("unread", named[0])
        if grid.timed and side is Side.POINTS and (edge := scope.peek("edge")):
            if selection.members == (line.members[0 if edge.sense == "first" else -1],):
                scope.word("edge")
        return selection.members
    order = in_order(line, grid, high=high)
    over_time = grid.timed and side is Side.POINTS
    if stretch := _locator(scope):
        scope.take(stretch)
        holders = tuple(point for point in order if stretch.first <= point <= stretch.last)[:1]
    elif scope.peek("edge") or not scope.clause.quantities or (scope.peek("pronoun", "it") and not over_time):
        leans = (
            side in scope.before.fresh or scope.peek("pronoun") or scope.peek("edge") or scope.peek("next")
        )
        holders = scope.inherited(side) if leans else ()
    else:  # "The highest value was 26%": whoever holds it
        amounts = [grid[line.spot(member)].amount for member in order]
        wanted = amounts[place - 1] if place <= len(order) else None
        holders = tuple(m for m, amount in zip(order, amounts, strict=True) if amount == wanted)
        holders = holders if place == 1 else holders[:1]
    if not holders:
        raise UnreadError("unclear")
    scope.focus(side, holders)
    return holders


def _or_local(scope: Scope, line: Line, claim: Extreme, top: Word) -> Claim:
    """ "Another peak" need only stand above its neighbours, and "a peak" may mean just that."""
    at = line.members.index(claim.members[0])
    local = replace(claim, line=replace(line, members=line.members[max(0, at - 1) : at + 2]))
    if scope.word("local"):
        return local
    return Readings((claim, local)) if top.determiner == "a" and not scope.negated else claim


def _margin(scope: Scope, line: Line, members: tuple[int, ...], high: bool) -> list[Claim]:
    """ "By far the largest" is far ahead of the next."""
    rest = [member for member in in_order(line, scope.grid, high=high) if member not in members]
    degree: Degree = "large" if scope.sense("degree") == "large" else "small"
    way = "up" if high else "down"
    return [Comparison((line.spot(m),), (line.spot(rest[0]),), way, degree=degree) for m in members if rest]  # type: ignore[arg-type]


def _values(scope: Scope, line: Line, members: tuple[int, ...]) -> list[Claim]:
    spots = [scope.spot(*line.spot(member)) for member in members]
    quantity = scope.quantity()
    if quantity and quantity.preposition == "by":  # "led by 300"
        high = scope.after.standing is None or scope.after.standing.high
        rest = [member for member in in_order(line, scope.grid, high=high) if member not in members]
        if not rest:
            raise UnreadError("no_rivals")
        return [
            Comparison((spot,), (line.spot(rest[0]),), "up" if high else "down", quantity.amount)
            for spot in spots
        ]
    return [held(scope, quantity, *spot) for spot in spots] if quantity else []


def _stand(scope: Scope, standing: Standing) -> None:
    scope.after = replace(scope.after, standing=standing)


def following(scope: Scope) -> Claim:
    """ "Followed by Spain and Italy", "Spain came next"."""
    follow = scope.word("follow")
    assert follow
    names = [term for term in scope.terms if isinstance(term, Names)]
    standing = scope.before.standing
    followers = next((t for t in names if t.preposition == "by"), None) or next(
        (t for t in names if standing is None or t.side is standing.line.side), None
    )
    if followers is None:
        raise UnreadError("unclear")
    side = followers.side
    leader = next((term for term in names if term.side is side and term is not followers), None)
    if leader and followers.preposition != "by":
        raise UnreadError("unread", leader)
    top = scope.word("top")
    high = top.sense == "high" if top else standing.high if standing else True
    scope.word("share")

    def read(at: int) -> Claim:
        kept = standing if standing and (standing.line.side, standing.line.at) == (side, at) else None
        line = kept.line if kept else scope.line(side, at)
        ahead = scope.selection(leader).members if leader else scope.before.subjects[side]
        order = in_order(line, scope.grid, high=high)
        if kept and kept.named == ahead:
            place = kept.place
        elif ahead and all(member in order for member in ahead):
            place = max(order.index(member) for member in ahead) + 2
        else:
            raise UnreadError("no_antecedent", follow)
        members = scope.selection(followers).members
        if set(members) & set(ahead):
            raise UnreadError("unclear")
        _stand(scope, Standing(line, high, members, place + len(members)))
        claims: list[Claim] = [Rank(line, members, place, high), *_values(scope, line, members)]
        if degree := scope.sense("degree"):
            pair = (line.spot(members[0]),), (line.spot(ahead[-1]),)
            claims.append(
                Comparison(*pair, "similar")
                if degree == "small"
                else Comparison(*pair, "apart", degree="large")
            )
        return every(claims)

    if standing and standing.line.side is side and not scope.labels(side.other):
        return read(standing.line.at)
    return scope.each(side.other, read)
