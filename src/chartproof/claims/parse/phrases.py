"""Join linked words into phrases: amounts with their prepositions, lists, stretches of time and groups."""

from collections.abc import Callable
from dataclasses import replace

from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side
from chartproof.claims.parse.groups import group
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.terms import Date, Mention, Names, Quantity, Stretch, Term, Word, plays

Rule = Callable[[list[Term], int], tuple[int, list[Term]] | None]

SHARED_SCALE = (
    200  # in "1.2 to 1.5 billion" both are billions; in "900 to 1.2 billion" they are too far apart
)
_SEQUENCE = ("before", "after")
_CARRIERS = (
    "top",
    "future",
    "grain",
    "aggregate",
    "share",
    "degree",
    "versus",
    "local",
    "previous",
    "periodic",
)


def phrases(terms: list[Term], linker: Linker, text: str) -> list[Term]:
    terms = _attach(terms)
    rules: list[Rule] = [
        lambda terms, at: _stretch(terms, at, linker),
        lambda terms, at: group(terms, at, linker, text),
        _band,
        _amounts,
        _bracketed,
        _names,
    ]
    for rule in rules:
        terms = _rewrite(terms, rule)
    dates = [term for term in terms if isinstance(term, Date)]
    if dates and linker.times.in_title(dates):
        return [term for term in terms if not isinstance(term, Date)]
    return [Word(t.start, t.end, "unknown", "date") if isinstance(t, Date) else t for t in terms]


def _rewrite(terms: list[Term], rule: Rule) -> list[Term]:
    result, at = [], 0
    while at < len(terms):
        at, found = rule(terms, at) or (at + 1, [terms[at]])
        result += found
    return result


def _attach(terms: list[Term]) -> list[Term]:
    """Hand each preposition and determiner to the term that it governs, and drop words with nothing to check."""
    result: list[Term] = []
    preposition = determiner = ""
    for before, term, after in zip([None, *terms], terms, [*terms[1:], None], strict=False):
        if isinstance(before, Quantity) and plays(term, "topic") and before.amount.kind == "bare":
            before.amounts = [replace(before.amount, scaled=True)]  # "900 visitors" is not 900 thousand
        if plays(term, "preposition"):
            if not preposition or term.sense not in ("of", "at", "in"):
                preposition = term.sense
            continue
        if plays(term, "possessive"):
            determiner = "its"
            continue
        if plays(term, "determiner"):
            determiner = term.sense
            if determiner in ("its", "this"):
                result.append(Word(term.start, term.end, "pronoun", determiner))
            continue
        if plays(term, "show") and plays(after, "determiner", "this"):  # "shows that"
            continue
        if plays(term, "filler"):
            if term.sense == "verbs":
                preposition = determiner = ""
            continue
        if preposition in _SEQUENCE and not _is_time(term) and not plays(term, "grain"):
            # "before falling" opens a clause; "after the crisis" is then one that cannot be read.
            result.append(Word(term.start, term.start, "link", preposition))
            preposition = ""
        if plays(term, "topic"):
            preposition = ""
            continue
        term.preposition, term.determiner = preposition, determiner
        result.append(term)
        if not (isinstance(term, Word) and (term.role in _CARRIERS or _same_word(term, after))):
            preposition = determiner = ""
    return result


def _same_word(term: Term, other: Term | None) -> bool:
    return other is not None and other.start == term.start


def _is_time(term: Term | None) -> bool:
    return isinstance(term, Date | Stretch) or (isinstance(term, Names) and term.side is Side.POINTS)


def _at(terms: list[Term], at: int) -> Term | None:
    return terms[at] if 0 <= at < len(terms) else None


def _pair(terms: list[Term], at: int) -> tuple[int, Term] | None:
    """The second half of "between A and B", "from A to B" or "A-B", and the place after it."""
    first, second = terms[at], _at(terms, at + 1)
    joined = plays(second, "link", "and") and first.preposition == "between"
    if joined or (
        plays(second, "link", "dash")
        and second.start - first.end == terms[min(at + 2, len(terms) - 1)].start - second.end
    ):
        at, second = at + 1, _at(terms, at + 2)
    elif not second or second.preposition not in ("to", "until"):
        return None
    if plays(second, "grain"):  # "to the year 2019"
        at, second = at + 1, _at(terms, at + 2)
    return (at + 2, second) if second else None


def _stretch(terms: list[Term], at: int, linker: Linker) -> tuple[int, list[Term]] | None:
    first = terms[at]
    if (
        not linker.grid.timed
        or not _is_time(first)
        or not (pair := _pair(terms, at))
        or not _is_time(pair[1])
    ):
        return None
    start, end = _edge(first, linker, opening=True), _edge(pair[1], linker, opening=False)
    if start is None or end is None:
        return None
    return pair[0], [Stretch(first.start, pair[1].end, start, end)]


def _edge(term: Term, linker: Linker, *, opening: bool) -> int | None:
    if isinstance(term, Date):
        return linker.times.nearest(term, opening=opening)
    if isinstance(term, Stretch):
        return term.first if opening else term.last
    return term.members[0] if isinstance(term, Names) else None


def _band(terms: list[Term], at: int) -> tuple[int, list[Term]] | None:
    """ "Between 1 and 2 million" is one amount. "From 1 to 2 million" stays two, with one unit."""
    first, pair = terms[at], _pair(terms, at)
    if not isinstance(first, Quantity) or not pair or not isinstance(second := pair[1], Quantity):
        return None
    low, high = _like(first.amount, second.amount), second.amount
    if first.preposition == "from":
        second.preposition, first.amounts = "to", [low]
        return pair[0], [first, second]
    if (
        first.preposition != "between"
        and (first.preposition == "by" or low.kind != high.kind or low.value >= high.value)
        and pair[0] == at + 2
    ):
        return None  # "by 5 to 26" is a move and its end
    hedge = "exactly" if low.hedge == high.hedge == "exactly" else "about"
    low, high = sorted((low, _like(high, low)), key=lambda amount: amount.value)
    band = replace(low, upper=high.value, hedge=hedge, span=None)  # type: ignore[arg-type]
    return pair[0], [Quantity(first.start, second.end, [band], preposition=first.preposition)]


def _like(amount: Amount, model: Amount) -> Amount:
    """An amount that leaves its scale and unit to a neighbour."""
    if amount.kind not in ("bare", model.kind):
        return amount
    if (
        model.scale > 1
        and amount.scale == 1
        and abs(amount.value) * model.scale <= SHARED_SCALE * abs(model.value)
    ):
        scale = model.scale
        amount = replace(
            amount, value=amount.value * scale, step=amount.step * scale, scale=scale, scaled=True
        )
    if amount.kind == "bare" and not (model.scale > 1 and amount.scale == 1):
        return replace(amount, kind=model.kind, units=model.units, scaled=amount.scaled or model.scaled)
    return amount


def _listed(terms: list[Term], at: int, fits: Callable[[Term], bool]) -> tuple[int, list[Term]]:
    """The items of "A, B and C" from a position, and the place after them. Without "and", two are no list."""
    items, ends, closed = [terms[at]], [at + 1], 0
    while True:
        after = ends[-1]
        comma = plays(_at(terms, after), "link", "comma")
        last = plays(_at(terms, after + comma), "link", "and")
        item = _at(terms, after + comma + last)
        if (
            not (comma or last)
            or not item
            or not fits(item)
            or item.preposition not in ("", items[0].preposition)
        ):
            break
        if comma and last and len(items) == 1:  # "..., and B fell" starts a clause
            break
        items.append(item)
        ends.append(after + comma + last + 1)
        closed = len(items) if last or len(items) > 2 else closed
    return (ends[closed - 1], items[:closed]) if closed else (at + 1, items[:1])


def _amounts(terms: list[Term], at: int) -> tuple[int, list[Term]] | None:
    first = terms[at]
    if not isinstance(first, Quantity):
        return None
    end, items = _listed(terms, at, lambda term: isinstance(term, Quantity))
    following = _at(terms, end)
    if len(items) == 2 and isinstance(following, Names) and len(_listed(terms, end, _is_names)[1]) == 1:
        before = [term for term in terms[:at] if isinstance(term, Names) and term.side is following.side]
        if before and following.preposition:  # "In 2012 it was 10%, and 26% in 2019"
            return None
    amounts = [item.amount for item in items if isinstance(item, Quantity)]
    first.amounts, first.end = [_like(amount, amounts[-1]) for amount in amounts], items[-1].end
    return end, [first]


def _is_names(term: Term) -> bool:
    return isinstance(term, Names)


def _bracketed(terms: list[Term], at: int) -> tuple[int, list[Term]] | None:
    """A label with its value: "Spain (600)" anywhere, and "Spain at 600" or "Spain with 600" in a list."""
    names = terms[at]
    if not isinstance(names, Names) or not (found := _own_value(terms, at)):
        return None
    end, amount, bracketed = found
    if not bracketed:
        skip = plays(_at(terms, end), "link", "comma")
        skip += plays(_at(terms, end + skip), "link", "and")
        peers = [term for term in terms[:at] if isinstance(term, Names) and term.side is names.side]
        follows = peers and peers[-1].mentions[0].amount and plays(_at(terms, at - 1), "link", "and", "comma")
        if not follows and not (
            skip and isinstance(_at(terms, end + skip), Names) and _own_value(terms, end + skip)
        ):
            return None
    names.mentions[0].amount, names.end = amount, terms[end - 1].end
    return end, [names]


def _own_value(terms: list[Term], at: int) -> tuple[int, Amount, bool] | None:
    link = _at(terms, at + 1)
    bracketed, linked = plays(link, "link", "open"), plays(link, "link", "open", "with")
    value = _at(terms, at + 1 + linked)
    if not isinstance(value, Quantity) or len(value.amounts) > 1 or value.amount.kind in ("points", "times"):
        return None
    if bracketed:
        return (
            (at + 4, value.amount, True)
            if plays(_at(terms, at + 3), "link", "close") and not value.preposition
            else None
        )
    return (at + 2 + linked, value.amount, False) if linked or value.preposition == "at" else None


def _names(terms: list[Term], at: int) -> tuple[int, list[Term]] | None:
    first = terms[at]
    if not isinstance(first, Names):
        return None
    end, items = _listed(terms, at, lambda term: isinstance(term, Names) and term.side is first.side)
    mentions: list[Mention] = [m for item in items if isinstance(item, Names) for m in item.mentions]
    # "Spain (ESP)" names one label twice.
    alias = terms[end : end + 3]
    if len(alias) == 3 and plays(alias[0], "link", "open") and plays(alias[2], "link", "close"):
        if isinstance(alias[1], Names) and alias[1].side is first.side and alias[1].members == first.members:
            end += 3
    first.mentions, first.end = mentions, items[-1].end
    return end, [first]
