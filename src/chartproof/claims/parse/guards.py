"""Ways in which a sentence with the right numbers is still not what the chart says."""

import re
from itertools import pairwise, takewhile

from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Claim, Topic
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, Quantity, Term, UnreadError, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem
from chartproof.claims.totals import ROUNDING, parts_of

NEARLY_A_DECADE = 8  # years
LONGEST_NOUN = 6  # words
_NUMBER_OF = re.compile(r"numbers? of\b", re.IGNORECASE)
_COPULA = re.compile(r"\b(?:are|were)\b")
_IS_THE = re.compile(r"\b(?:is|was|are|were|been|became|remain\w*)\b[\w ]*? (?:the|a) [*_]*(?:\w+[ -])?$")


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
    if _only_topic(claims):
        named = []
    goes_on = scope.before.forecasting and not scope.peek("pronoun", "it")  # a new subject has its own tense
    if future and future.sense == "forecast" and not future.echo:
        if not any(label.forecast for label in named or (*labels[0], *labels[1])):
            raise UnreadError("no_forecast")
    elif not (future or goes_on) and any(label.forecast for label in named):
        raise UnreadError("only_forecast")


def other_measure(topical: list[Word], terms: list[Term], claims: list[Claim], linker: Linker) -> list[Word]:
    """The title's words, used of something that the chart does not measure.

    Under "Deaths in road accidents" accidents are not counted, and under "GDP growth" GDP is not.
    """
    topic = linker.topic
    said = {word.sense for word in topical}
    common = [
        w for w in topical if w.role == "topic" and w.sense[:1].isalpha() and w.sense not in topic.names
    ]
    if "title" in said or (_only_topic(claims) and topic.title <= said):
        return []
    kinds = {term.amount.kind for term in terms if isinstance(term, Quantity)}
    if topic.qualifiers and "named" not in kinds:
        is_unqualified = said.isdisjoint({*topic.qualifiers, *map(stem, words("style")["rate_words"])})
        moves = any(plays(term, "move") for term in terms) and not any(plays(t, "pronoun") for t in terms)
        if is_unqualified and (wrong := common or [w for w in topical if moves and w.sense in topic.names]):
            return wrong  # "Chile shrank" is no more said of its growth than "GDP shrank" is
    if not common:
        return []
    is_share = "percent" in kinds or any(plays(term, "share") for term in terms)
    if not is_share and all(word.sense in topic.bases for word in common):
        return common
    # "The revenue" is the one that is drawn. "Nike's revenue in Europe" is more than one part of it.
    names_whole = len(said & topic.title) > 2 or not said.isdisjoint(topic.names)
    if topic.part and names_whole and said.isdisjoint(topic.part) and not _only_topic(claims):
        return common
    # With several series, the label says what is measured.
    has_series = not linker.grid.lone and any(isinstance(term, Names) for term in terms)
    return common if topic.measure and said.isdisjoint(topic.measure | topic.kinds) and not has_series else []


def misdirected(linked: list[Term], linker: Linker) -> list[Word]:
    """Under "Exports of Chile", there are none "to Chile"."""
    topic = linker.topic
    return [
        name
        for way, name in pairwise(linked)
        if plays(way, "preposition", topic.wrong_way or "") and plays(name, "topic", *topic.names or [""])
        if not topic.flow
    ]


def misranked(text: str, linked: list[Term], linker: Linker) -> list[Word]:
    """One series in time has no rivals, so it cannot show that "Lynx was the largest browser"."""
    measure = linker.topic.measure - linker.topic.names

    def measures(term: Term) -> bool:
        is_noun = plays(term, "filler", "nouns") or plays(term, "share") or plays(term, "grain")
        return is_noun or (plays(term, "topic") and term.sense in measure)

    for at, top in enumerate(linked) if linker.grid.lone and linker.grid.timed else ():
        if not (
            plays(top, "top") and not top.echo and _IS_THE.search(text, max(0, top.start - 30), top.start)
        ):
            continue
        after = (term for term in linked[at : at + LONGEST_NOUN] if term.start > top.start)
        nouns = list(takewhile(lambda term: plays(term, "topic") or measures(term), after))
        # With no noun after it, the superlative is said of the subject.
        ranked = nouns or linked[:at]
        if not any(map(measures, ranked)) and (named := [term for term in ranked if plays(term, "topic")]):
            return named
    return []


def miscounted(text: str, linked: list[Term], linker: Linker) -> list[Term]:
    """A noun after a number, where the chart counts something else, or nothing: "900 museums"."""
    is_count = any(unit.kind not in ("currency", "percent") for unit in linker.grid.units)
    for at, term in enumerate(linked):
        if not (isinstance(term, Quantity) and term.amount.kind == "bare"):
            continue
        rest = linked[at + 1 : at + 1 + LONGEST_NOUN]
        nouns = [t for t in takewhile(lambda t: plays(t, "topic"), rest) if isinstance(t, Word)]
        if nouns and linker.grid.lone and linker.topic.measure.isdisjoint(noun.sense for noun in nouns):
            return [*nouns]
        if not is_count and term.amount.value > 1 and rest and rest[0].start == term.end + 1:
            plurals = {text[noun.start : noun.end].lower() for noun in nouns if text[noun.end - 1] == "s"}
            # Money may be "180 million sales", but not "180 million units".
            counted = plurals if linker.grid.units[0].kind == "percent" else plurals - linker.topic.keys
            if isinstance(rest[0], Names) or counted:
                return rest[: len(nouns) or 1]
    return []


def as_count(text: str, linked: list[Term], linker: Linker) -> list[Term]:
    """A share may fall while the number rises, so a chart of shares does not show "the number of" them."""
    grid = linker.grid
    if not grid.timed or any(unit.kind != "percent" for unit in grid.units) or "number" in linker.topic.keys:
        return []
    if any(isinstance(term, Quantity) and term.amount.kind == "percent" for term in linked):
        return []
    return [t for t in linked if plays(t, "filler", "nouns") and _NUMBER_OF.match(text, t.start)]


def _only_topic(claims: list[Claim]) -> bool:
    return all(isinstance(claim, Topic) for claim in claims)
