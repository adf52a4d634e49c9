"""Ways in which a clause with the right numbers is still not what the chart says."""

import re
from itertools import pairwise

from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Claim, only_topic
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, Quantity, UnreadError, Word, plays
from chartproof.claims.totals import ROUNDING, parts_of

NEARLY_A_DECADE = 8  # years
OVERFULL = 110  # per cent
_OF_WHICH_ARE = re.compile(r" of .+ (?:are|were) (?:aged )?")
_COPULA = re.compile(r"\b(?:are|were)\b")


def strangers(clause: Clause, linker: Linker) -> list[Word]:
    """Words that the chart does not have, and words of time that do not fit it: "monthly", said of years."""
    fitting = {linker.times.grain, *linker.topic.stems}
    grid = linker.grid
    loose = {"year", "day"} if grid.timed else {"year"}  # "over the years", "the date"
    if linker.times.stops_short and any(word.sense == "last" for word in clause.words("edge")):
        loose.remove("year")  # "ended the year"
    if grid.timed and linker.times.years(0, grid.last_fact) >= NEARLY_A_DECADE:
        loose.add("decade")
    misfits = [
        word
        for word in clause.words("grain", "periodic")
        if not (word.echo or word.sense in fitting)
        if word.role == "periodic" or word.sense not in loose or word.determiner == "a"  # "$980 a year"
    ]
    if grid.lone and grid.timed:  # one series is not split "by region"
        misfits += [
            w for w in clause.words("kind") if w.preposition == "by" and not w.echo and w.sense == "any"
        ]
    return [*clause.words("unknown"), *misfits]


def check_leanings(clause: Clause, linker: Linker) -> None:
    """Some words take more for granted than a chart may grant: a past, or that more is better."""
    for word in clause.overtones:
        is_about_title = word.echo and (word.sense != "rank" or clause.words("chart"))
        if word.role == "leaning" and word.sense in linker.topic.misleading and not is_about_title:
            raise UnreadError("leaning", word)
    if "rank" in linker.topic.misleading and (moves := clause.words("move")) and not clause.quantities:
        raise UnreadError("leaning", moves[0])  # who "climbs" a table gets a lower number
    if not linker.grid.timed and clause.overtone("history"):
        raise UnreadError("no_time")
    # Only a move is checked against the time before.
    if not clause.words("move") and (again := clause.overtone("history", "still", "again", "turn")):
        raise UnreadError("unread", again)
    pace = clause.overtone("pace")
    if pace and any(move.start > pace.start and move.sense != "any" for move in clause.words("move")):
        raise UnreadError("other_measure", pace)


def check_setting(clause: Clause, linker: Linker) -> None:
    """ "The fastest" is not the largest, and a rank that rises is not a value that does."""
    if clause.words("move"):
        word = clause.overtone("setting", "standing")
    elif linker.topic.qualifiers:  # the values are themselves moves
        return
    else:
        word = clause.overtone("setting", "move", *["race"] * linker.grid.timed)
    if word:
        raise UnreadError("unread", word)


def check_rival(clause: Clause) -> None:
    """ "Than A plus B" is not than each, and "than A ever did" not than A at one time."""
    word, than = clause.overtone("setting", "rival"), clause.words("than")
    if word and than and any(than[0].start < names.start < word.start for names in clause.names):
        raise UnreadError("unread", word)


def check_afterthought(clause: Clause) -> None:
    """In "rose by 60, more than coal" it is the rises that are compared, and not the values."""
    tail = clause.following
    if not (tail and tail.link == "comma" and clause.words("move")) or tail.words("move") or tail.quantities:
        return
    has_value = any(quantity.preposition in ("to", "at") for quantity in clause.quantities)
    opener = tail.terms[0]
    if not has_value and (plays(opener, "compare") or (plays(opener, "top") and opener.determiner == "the")):
        raise UnreadError("unread", opener)


def check_growth(clause: Clause) -> None:
    """On a chart of growth, "France fell" is about the rate only if it gives the rate's values or points."""
    moves = clause.words("move")
    is_of_rate = any(q.amount.kind == "points" or q.preposition in ("from", "to") for q in clause.quantities)
    if clause.of_the_thing and moves and not is_of_rate:
        raise UnreadError("leaning", moves[0])


def check_order(scope: Scope) -> None:
    """In "fell in 2020 after rising in 2021" both moves may be true, but not their order."""
    clause, before = scope.clause, scope.before
    theirs, own = before.subjects[Side.POINTS], scope.after.subjects[Side.POINTS]
    if not (scope.grid.timed and theirs and own and clause.labels(Side.POINTS)):
        return
    is_fresh = Side.POINTS in before.fresh
    may_look_back = clause.overtone("history") and not is_fresh  # "It recovered in 2016."
    is_sequel = clause.words("then", "follow") and clause.words("move") and not may_look_back
    if (is_sequel or (is_fresh and clause.link == "before")) and max(own) < max(theirs):
        raise UnreadError("backwards")
    if is_fresh and clause.link == "after" and max(own) > max(theirs):
        raise UnreadError("backwards")


def check_base(text: str, clause: Clause, grid: Grid) -> None:
    """What a percentage is taken of: "24% of Samsung's phones", "93% of YouTube users are aged 18-29"."""
    shares = [quantity for quantity in clause.quantities if quantity.amount.kind == "percent"]
    if shares and (part := _as_part(text, clause, shares[0])) and _is_overfull(grid, part.side):
        raise UnreadError("other_base", part)
    for before, base in pairwise([None, *clause.terms]) if shares else ():
        is_base = before in shares or (not before and text[clause.start :].lstrip().lower().startswith("of "))
        if isinstance(base, Names) and base.preposition == "of" and is_base:
            parts = [
                names for names in clause.names if names.side is not base.side and names.start > base.start
            ]
            has_copula = parts and _COPULA.search(text, base.end, parts[0].start)
            is_split = has_copula or (before and _makes_up(clause, base, grid))
            if _is_pie(grid, base.side) or (
                is_split and not grid.timed and not _is_pie(grid, base.side.other)
            ):
                raise UnreadError("other_base", base)


def _as_part(text: str, clause: Clause, share: Quantity) -> Names | None:
    """The one label of "49% of owners are over 65", which is given as a part of the base."""
    if len(clause.names) != 1 or (part := clause.names[0]).start < share.end:
        return None
    return part if _OF_WHICH_ARE.fullmatch(text, share.end, part.start) else None


def _is_overfull(grid: Grid, side: Side) -> bool:
    """Percentages that add up to well over 100 are rates, and no parts of one whole."""
    parts = [grid[spot] for spot in parts_of(grid, side, 0)]
    in_percent = all(part.unit.kind == "percent" for part in parts)
    return in_percent and not grid.timed and sum(part.amount for part in parts) > OVERFULL


def _makes_up(clause: Clause, base: Names, grid: Grid) -> bool:
    """ "The young make up 62% of TikTok users" splits its base, which a table of rates does not."""
    first, second, *_ = clause.terms
    is_subject = isinstance(first, Names) and first.side is not base.side and not first.preposition
    verb = next((term for term in clause.terms[1:] if not plays(term, "kind")), second)
    in_percent = all(unit.kind == "percent" for unit in grid.units)
    return is_subject and in_percent and not verb.determiner and (plays(verb, "share") or plays(verb, "show"))


def _is_pie(grid: Grid, side: Side) -> bool:
    parts = [grid[spot] for spot in parts_of(grid, side, 0)]
    in_percent = all(part.unit.kind == "percent" for part in parts)
    return in_percent and len(parts) > 2 and abs(sum(part.amount for part in parts) / 100 - 1) <= ROUNDING


def check_flow(clause: Clause, linker: Linker) -> None:
    """Exports "from Germany" are not exports by destination."""
    for names in clause.names:
        if (
            names.preposition == linker.topic.wrong_way
            and names.side is linker.grid.category_side
            and clause.measures
        ):
            raise UnreadError("other_measure", names)


def check_tense(scope: Scope, claims: list[Claim]) -> None:
    """A forecast is not a fact, and a fact is not a forecast."""
    labels, future = scope.grid.labels, scope.peek("future")
    named = [labels[Side.POINTS][point] for point in scope.points]
    named += [labels[names.side][member] for names in scope.clause.names for member in names.members]
    if only_topic(claims):
        named = []
    goes_on = scope.before.forecasting and not scope.peek("pronoun", "it")  # a new subject has its own tense
    if future and future.sense == "forecast" and not future.echo:
        if not any(label.forecast for label in named or (*labels[0], *labels[1])):
            raise UnreadError("no_forecast")
    elif not (future or goes_on) and any(label.forecast for label in named):
        raise UnreadError("only_forecast")
