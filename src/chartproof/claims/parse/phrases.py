"""Join linked words into phrases: amounts with their prepositions, stretches of time, groups and lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chartproof.claims.grid import Side
from chartproof.claims.parse import lists
from chartproof.claims.parse.groups import group
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.lists import Rewrite, term_at
from chartproof.claims.parse.terms import OPEN_ENDED, Date, Names, Quantity, Stretch, Term, Word, plays

# A preposition reaches past these: "to a record high of 26%".
_CARRIERS = {
    "top",
    "quantifier",
    "future",
    "grain",
    "aggregate",
    "share",
    "degree",
    "versus",
    "local",
    "previous",
    "periodic",
}


def phrases(terms: list[Term], linker: Linker, text: str) -> list[Term]:
    terms = _attach(terms, timed=linker.grid.timed)
    times = partial(_phase, linker=linker), partial(_stretch, linker=linker)
    for rule in (*times, partial(group, linker=linker, text=text), _band):
        terms = _rewrite(terms, rule)
    for rule in (lists.owned_amount, lists.amounts, lists.opposed_amounts, lists.valued_name, lists.names):
        terms = _rewrite(terms, rule)
    dates = [term for term in terms if isinstance(term, Date)]
    dates_a_point = linker.times.wraps and any(isinstance(term, Names) and _is_time(term) for term in terms)
    # The title's "in 2023" says nothing of the time before or since.
    is_open = len(dates) == 1 and dates[0].preposition in {*OPEN_ENDED} - linker.topic.keys
    is_open = is_open or (linker.times.stops_short and any(plays(term, "edge", "last") for term in terms))
    if dates and linker.times.in_title(dates) and not (dates_a_point or is_open):
        return [term for term in terms if not isinstance(term, Date)]
    return [Word(t.start, t.end, "unknown", "date") if isinstance(t, Date) else t for t in terms]


def _rewrite(terms: list[Term], rule: Callable[[list[Term], int], Rewrite]) -> list[Term]:
    result: list[Term] = []
    at = 0
    while at < len(terms):
        at, found = rule(terms, at) or (at + 1, [terms[at]])
        result += found
    return result


def _attach(terms: list[Term], *, timed: bool) -> list[Term]:
    """Hand each preposition and determiner to the term that it governs, and drop words that say nothing."""
    result: list[Term] = []
    preposition = determiner = ""
    spent = -1  # the start of a word whose other roles no longer count
    for at, term in enumerate(terms):
        if term.start == spent:
            continue
        before, after = term_at(terms, at - 1), term_at(terms, at + 1)
        if isinstance(before, Quantity) and plays(term, "topic") and before.amount.kind == "bare":
            before.amounts = [replace(before.amount, scaled=True)]  # "900 visitors" is not 900 thousand
        if plays(term, "preposition", "before") and plays(before, "grain") and not _is_time(after):
            result.append(Word(term.start, term.end, "previous"))  # "the year before"
        elif plays(term, "preposition", "since") and _dangles(after):
            result += [Word(term.start, term.end, role) for role in ("then", "onward")]  # "has since fallen"
        elif plays(term, "preposition"):
            preposition = preposition if preposition and term.sense in ("of", "at", "in") else term.sense
        elif plays(term, "possessive"):
            determiner = "its"
        elif plays(term, "determiner"):
            determiner = term.sense
            if determiner in ("its", "this") and not plays(before, "show"):
                result.append(Word(term.start, term.end, "pronoun", determiner))
        elif plays(term, "filler", "verbs"):
            preposition = determiner = ""
        elif not plays(term, "filler") and not (plays(term, "show") and plays(after, "determiner", "this")):
            is_time = (timed and _is_time(term)) or isinstance(term, Date) or plays(term, "grain")
            is_since = preposition in ("after", "since", "from") and determiner == "this"
            if (is_since or plays(before, "then", "after")) and _is_closing_turn(terms, at):
                result[-1] = Word(result[-1].start, term.end, "then")  # "After this peak, ..."
                preposition, determiner, spent = "", "", term.start
                continue
            is_ranked = preposition == "after" and isinstance(term, Names) and _is_ranking(terms)
            if preposition in ("before", "after") and not (is_time or is_ranked):
                # "Before falling" opens a clause. "After the crisis" is then one that cannot be read.
                result.append(Word(term.start, term.start, "link", preposition))
                preposition = ""
            if plays(term, "topic"):
                preposition = ""
                continue
            term.preposition, term.determiner = preposition, determiner
            result.append(term)
            is_carrier = isinstance(term, Word) and term.role in _CARRIERS
            is_carrier = is_carrier or (plays(term, "only") and isinstance(after, Quantity))  # "to just 6%"
            if not is_carrier and not (after and after.start == term.start):
                preposition = determiner = ""
    return result


def _is_ranking(terms: list[Term]) -> bool:
    """Whether "after Apple" can give a place in a ranking, as nothing in the sentence moves."""
    return any(plays(term, "top") for term in terms) and not any(plays(term, "move") for term in terms)


def _dangles(after: Term | None) -> bool:
    """Whether no time can follow a preposition that has this term after it."""
    return after is None or (isinstance(after, Word) and after.role in ("link", "move", "stay", "filler"))


def _is_closing_turn(terms: list[Term], at: int) -> bool:
    """Whether a word for a peak or a move is a noun that ends its phrase."""
    term = terms[at]
    after = next((other for other in terms[at : at + 5] if other.start > term.start), None)
    return (plays(term, "top") or plays(term, "move")) and plays(after, "link", "comma")


def _is_time(term: Term | None) -> bool:
    return isinstance(term, Date | Stretch) or (isinstance(term, Names) and term.side is Side.POINTS)


def _second_of_pair(terms: list[Term], at: int) -> int | None:
    """The place of B in "between A and B", "from A to B" or "A-B"."""
    first, link, after = terms[at], term_at(terms, at + 1), term_at(terms, at + 2)
    is_dash = plays(link, "link", "dash") and after and link.start - first.end == after.start - link.end
    if is_dash or (plays(link, "link", "and") and first.preposition == "between"):
        at += 2
    elif link and link.preposition in ("to", "until") and first.preposition != "to":
        at += 1
    else:
        return None
    at += plays(term_at(terms, at), "grain")  # "to the year 2019"
    return at if at < len(terms) else None


def _phase(terms: list[Term], at: int, linker: Linker) -> Rewrite:
    """A part of a longer time: "the late 1990s"."""
    phase, whole = terms[at], term_at(terms, at + 1)
    if not (plays(phase, "phase") and isinstance(whole, Stretch) and whole.period):
        return None
    if not (points := linker.times.phase(whole.period, phase.sense)):
        return None
    part = replace(whole, start=phase.start, first=points[0], last=points[-1], preposition=phase.preposition)
    return at + 2, [part]


def _stretch(terms: list[Term], at: int, linker: Linker) -> Rewrite:
    second = _second_of_pair(terms, at) if linker.grid.timed and _is_time(terms[at]) else None
    if second is None or not _is_time(terms[second]):
        return None
    first, last = _edge(terms[at], linker, opening=True), _edge(terms[second], linker, opening=False)
    if first is None or last is None:
        return None
    return second + 1, [Stretch(terms[at].start, terms[second].end, first, last)]


def _edge(term: Term, linker: Linker, *, opening: bool) -> int | None:
    if isinstance(term, Date):
        return linker.times.nearest(term, opening=opening)
    if isinstance(term, Stretch):
        return term.first if opening else term.last
    return term.members[0] if isinstance(term, Names) else None


def _band(terms: list[Term], at: int) -> Rewrite:
    """ "Between 1 and 2 million" is one amount. "From 1 to 2 million" stays two, with one unit."""
    first = terms[at]
    place = _second_of_pair(terms, at) if isinstance(first, Quantity) else None
    if place is None or not isinstance(first, Quantity) or not isinstance(second := terms[place], Quantity):
        return None
    one, other = lists.like(first.amount, second.amount), second.amount
    if first.preposition == "from":
        second.preposition, first.amounts = "to", [one]
        return place + 1, [first, second]
    is_move = first.preposition == "by" or one.kind != other.kind or one.value >= other.value
    if is_move and first.preposition != "between" and place == at + 1:
        return None  # "by 5 to 26" is the size of a move, and its end
    low, high = sorted((one, lists.like(other, one)), key=lambda amount: amount.value)
    is_exact = low.hedge == high.hedge == "exactly"
    band = replace(low, upper=high.value, hedge="exactly" if is_exact else "about", span=None)
    return place + 1, [Quantity(first.start, second.end, [band], preposition=first.preposition)]
