"""Ways in which a clause with the right numbers is still not what the chart says."""

import re
from itertools import pairwise

from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Claim, only_topic
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, UnreadError, Word
from chartproof.claims.totals import ROUNDING, parts_of

NEARLY_A_DECADE = 8  # years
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
    for before, base in pairwise([None, *clause.terms]) if shares else ():
        is_base = before in shares or (not before and text[clause.start :].lstrip().lower().startswith("of "))
        if isinstance(base, Names) and base.preposition == "of" and is_base:
            parts = [
                names for names in clause.names if names.side is not base.side and names.start > base.start
            ]
            is_split = parts and _COPULA.search(text, base.end, parts[0].start)
            if _is_pie(grid, base.side) or (
                is_split and not grid.timed and not _is_pie(grid, base.side.other)
            ):
                raise UnreadError("other_base", base)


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
