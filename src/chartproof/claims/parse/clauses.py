"""Cut a sentence's terms into clauses that each say one thing."""

from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

from chartproof.claims.grid import Side
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Term, Word, plays

# The roles that choose a clause's reader.
HEADS: tuple[str, ...] = ("axis", "cross", "follow", "move", "compare", "shape", "range")
HEADS += ("top", "ordinal", "aggregate", "share", "gap")
_VERBS = ("reach", "stay", "steady", "edge")  # these head a clause where nothing else does
_ENDS = ("from", "to", "by")
_RELATIVE = ("which", "making")
_CONVERSE = {"after": "before", "before": "after"}


@dataclass
class Clause:
    link: str  # what joins it to the clause before
    start: int = 0
    terms: list[Term] = field(default_factory=list)
    following: "Clause | None" = None
    fronted: str = ""  # the "after" or "before" that ties it to the next clause: "After peaking, it fell"
    includes: bool = False  # its labels are only examples: "include A and B"
    measures: bool = False  # it names what the chart measures
    of_the_thing: bool = False  # on a chart of growth, it names what grows
    overtones: list[Word] = field(default_factory=list)  # kept apart, as each shares its word with a term

    @property
    def denial(self) -> Term | None:
        """The first "not", "neither" or "no region"."""
        groups = [term for term in self.terms if isinstance(term, Group) and term.quantifier == "none"]
        words = [term for term in self.terms if plays(term, "not") or plays(term, "quantifier", "none")]
        return min([*groups, *words], key=lambda term: term.start, default=None)

    def overtone(self, role: str, *senses: str) -> Word | None:
        return next((word for word in self.overtones if plays(word, role, *senses) and not word.echo), None)

    def words(self, *roles: str) -> list[Word]:
        return [term for term in self.terms if isinstance(term, Word) and term.role in roles]

    @property
    def quantities(self) -> list[Quantity]:
        return [term for term in self.terms if isinstance(term, Quantity)]

    @property
    def names(self) -> list[Names]:
        return [term for term in self.terms if isinstance(term, Names)]

    def labels(self, side: Side) -> list[Term]:
        """The terms that name labels of one side."""
        return [term for term in self.terms if _side_of(term) is side]

    @property
    def has_head(self) -> bool:
        return bool(self.words(*HEADS)) or any(q.amount.kind == "times" for q in self.quantities)

    @property
    def has_bracketed_value(self) -> bool:
        return any(mention.amount for names in self.names for mention in names.mentions)

    @property
    def is_listed(self) -> bool:
        """Whether it is one entry of a list, read with its lead-in."""
        return bool(self.words("entry"))

    @property
    def is_fragment(self) -> bool:
        """It says nothing yet: "In 2019", "Germany"."""
        is_entry = self.has_bracketed_value and self.link != "start"
        return not (self.has_head or self.quantities or self.words("steady") or is_entry)


def _side_of(term: Term) -> Side | None:
    if isinstance(term, Stretch):
        return Side.POINTS
    return term.side if isinstance(term, Names | Group) else None


def clauses(terms: list[Term]) -> list[Clause]:
    """Cut at every link, then put back together the pieces that say one thing."""
    result: list[Clause] = []
    segments = _segments(terms)
    for segment in segments:
        if result and _belongs(result[-1], segment, is_last=segment is segments[-1]):
            _join(result[-1], segment)
        else:
            result.append(segment)
    pairs = list(pairwise(result))
    for previous, clause in pairs:
        previous.following = clause
        _unfront(previous, clause)
        _deal_out(previous, clause)
        _fill_gap(previous, clause)
    for previous, clause in reversed(pairs):
        _share_time(previous, clause)
    return result


def _segments(terms: list[Term]) -> list[Clause]:
    segments = [Clause("start")]
    for term, after in pairwise([*terms, None]):
        assert term
        current = segments[-1]
        link = _link(term, after, current)
        if link and current.terms:
            segments.append(Clause(link, term.start))
        elif link in _CONVERSE and current.link in ("start", "and", "but"):
            current.fronted = link
        elif link and link != "comma" and current.link in ("comma", "close", "dash", "and", "with"):
            current.link = link
        if not link:
            if _opens_clause(term, after, current):
                segments.append(Clause("comma", term.start))
            segments[-1].terms.append(term)
    return [segment for segment in segments if segment.terms]


def _link(term: Term, after: Term | None, current: Clause) -> str:
    if plays(term, "than") and isinstance(after, Quantity) and not current.words("move", "compare"):
        return "but"  # "26%, compared with 17% for coal"
    if plays(term, "except") and not isinstance(after, Names | Stretch):
        return "with"  # "except for a dip in 2015"
    return term.sense if plays(term, "link") else ""


def _opens_clause(term: Term, after: Term | None, current: Clause) -> bool:
    """Where no comma marks it: "rose then fell", "led with 30 followed by", "rose due to"."""
    if not current.words("move", "top"):
        return plays(term, "cause")
    turns = (plays(after, "move") or plays(after, "top")) and after.start > term.start
    follows = plays(term, "follow") and (current.quantities or current.words("move") or current.names)
    return bool(plays(term, "cause") or (plays(term, "then") and turns) or follows)


def _belongs(clause: Clause, segment: Clause, *, is_last: bool) -> bool:
    """Whether a segment goes on with a clause."""
    if segment.words("cause") or clause.words("cause") or segment.link in ("before", "after"):
        return False
    if segment.link == "colon" and clause.words("chart") and not (clause.quantities or segment.is_fragment):
        return False  # "Chart of the largest cities: Lagos had ..."
    if clause.terms == clause.words("aggregate"):
        return True  # "On average, ..."
    if _is_fronted_amount(clause, segment):
        return True
    is_bare = not (clause.names or clause.quantities) and all(word.echo for word in clause.words(*HEADS))
    is_place = clause.terms == clause.words("top", "ordinal", "among", "versus") and clause.link == "start"
    if is_place and segment.link == "comma" and segment.names and not segment.has_head:
        return True  # "In second place, Spain had 600"
    if is_bare and segment.link == "with" and segment.words("top"):
        return True  # "The leading brand with the highest share ..."
    if clause.is_fragment:
        states_topic = clause.words("chart") and clause.words("show") and clause.labels(Side.POINTS)
        # "Spain is in Europe, and it had 600" has a first half of its own, to be accounted for.
        is_closed = segment.link in ("and", "but") and clause.names and segment.words("pronoun")
        excepts = segment.link == "but" and clause.terms == clause.words("quantifier")  # "All but 6%"
        return segment.is_fragment or not (states_topic or is_closed or excepts)
    clash = any(clause.labels(side) and segment.labels(side) for side in Side)
    if segment.link == "and" and clause.words("compare") and clause.terms[-1].preposition == "between":
        return not segment.quantities or not clause.quantities  # "the gap between the top and the bottom"
    if segment.has_head:
        # "The y axis shows sales, ranging from 0 to 50"; "Spain and Italy took 1,200, combined".
        of_axis = clause.words("axis") and not segment.words("axis") and segment.link != "but" and not clash
        return bool(of_axis) or segment.terms == segment.words("aggregate")
    if plays(segment.terms[0], "than") or plays(segment.terms[0], "except") or segment.link == "including":
        return not segment.quantities
    if segment.is_fragment:
        opens = segment.link == "but" or (segment.link in ("and", *_RELATIVE) and not is_last)
        return not (opens or clash or segment.words("not", "unknown"))
    return not (clash or segment.link in ("but", *_RELATIVE) or segment.words("steady")) and _has_room(
        clause, segment
    )


def _is_fronted_amount(clause: Clause, segment: Clause) -> bool:
    """ "From 2 million in 2019, sales rose to 14 million", "At 3%, June was the lowest"."""
    if clause.link != "start" or segment.link != "comma" or clause.has_head or len(clause.quantities) != 1:
        return False
    way = clause.terms[0].preposition
    if way == "from":
        return bool(segment.words("move")) and all(term.preposition != way for term in segment.terms)
    is_alone = way == "at" and clause.terms == clause.quantities
    return is_alone and bool(segment.words("top", "ordinal")) and not segment.quantities


def _has_room(clause: Clause, segment: Clause) -> bool:
    """Whether a clause lacks the amounts that a segment brings. For a move, they are its size or its ends."""
    if not clause.words("move"):
        return not clause.quantities and not clause.words("shape", "steady", "cross")
    if any(word.sense == "it" for word in segment.words("pronoun")):
        return False  # "rose, and it was 19%"
    if _gives_percentage(clause, segment):
        return True
    if clause.words("top") and not clause.quantities and segment.terms == segment.quantities[:1]:
        return segment.terms[0].preposition in ("", "at", "by", "to")  # "the largest rise, at 240"
    taken = {q.preposition if q.preposition in _ENDS else "" for q in clause.quantities}
    for quantity in segment.quantities:
        is_size = not quantity.preposition and (segment.link != "with" or quantity.amount.kind == "points")
        if not (quantity.preposition in set(_ENDS) - taken or (is_size and not taken)):
            return False
    return not segment.words(*_VERBS)


def _gives_percentage(clause: Clause, segment: Clause) -> bool:
    """Whether a segment sizes a move that has its amounts in another unit: "rose by $60 million (50%)"."""
    first, kinds = segment.terms[0], {quantity.amount.kind for quantity in clause.quantities}
    is_percentage = isinstance(first, Quantity) and first.amount.kind == "percent" and not first.preposition
    is_aside = segment.link in ("open", "and") and segment.quantities == [first]
    return is_percentage and is_aside and bool(kinds) and "percent" not in kinds


def _join(clause: Clause, segment: Clause) -> None:
    """In "several countries, such as A and B", the names stand for the group."""
    for names in segment.names[:1] if segment.link in ("including", "comma", "colon") else ():
        for group in [term for term in clause.labels(names.side) if isinstance(term, Group)][-1:]:
            is_vague = group.quantifier in ("some", "several") or (group.others and not group.determiner)
            is_listed = (
                group.quantifier == "every" and group.count and group.count.value == len(names.members)
            )
            if is_vague or is_listed:
                clause.terms.remove(group)
    for quantity in segment.quantities:
        quantity.joined = True
    clause.terms += segment.terms
    clause.includes = clause.includes or segment.link == "including"


def _unfront(previous: Clause, clause: Clause) -> None:
    """ "After falling, solar rose" is "Solar fell, before rising"."""
    if previous.fronted and clause.link == "comma":
        clause.link = _CONVERSE[previous.fronted]
        if not previous.labels(Side.SERIES) and not previous.words("pronoun"):
            previous.terms[:0] = [copy(term) for term in clause.labels(Side.SERIES)[:1]]


def _deal_out(previous: Clause, clause: Clause) -> None:
    """In "the highest and lowest were A and B, respectively", each takes one of the pair."""
    if not (previous.words("top") and clause.words("top") and clause.words("respectively")):
        return
    for term in () if previous.names or previous.quantities else clause.terms:
        twin = copy(term)
        if isinstance(term, Names) and isinstance(twin, Names) and len(term.mentions) == 2:
            twin.mentions, term.mentions = term.mentions[:1], term.mentions[1:]
        elif isinstance(term, Quantity) and isinstance(twin, Quantity) and len(term.amounts) == 2:
            twin.amounts, term.amounts = term.amounts[:1], term.amounts[1:]
        elif not isinstance(term, Names):
            continue
        previous.terms.append(twin)


def _fill_gap(previous: Clause, clause: Clause) -> None:
    """Put back the verb that "Solar rose by 5 points and coal by 3" leaves out."""
    if clause.has_head or clause.words("unknown", "cause", "show", *_VERBS) or not previous.has_head:
        return
    if clause.link in ("before", "after") and clause.is_fragment:
        return  # "the second largest after Apple" does not say that Apple is
    theirs = {quantity.preposition for quantity in previous.quantities}
    if not clause.quantities:  # after "Solar rose by 5 points", "and coal too" may or may not take the 5
        repeats = clause.is_fragment and any(clause.labels(side) for side in Side)
        repeats = repeats and not (previous.quantities and clause.names)
    elif previous.words("move"):
        repeats = all(q.preposition in _ENDS or q.preposition in theirs for q in clause.quantities)
    elif previous.words("top"):  # "Solar peaked at 26% in 2019 and coal at 30% in 2012"
        peaks = any(word.sense == "itself" for word in previous.words("versus"))
        repeats = peaks and bool(previous.labels(Side.SERIES) and clause.labels(Side.SERIES))
        repeats = repeats and clause.link in ("and", "comma")
    else:
        repeats = bool(previous.words("follow", "aggregate", "share", "range"))
        repeats = repeats and clause.link in ("and", "comma")
    if repeats:
        clause.terms += [copy(word) for word in previous.words(*HEADS, "versus", "degree", "steady")]
        if not clause.words("not") and clause.link != "but":  # "did not rise in 2015, nor in 2018"
            clause.terms += [copy(word) for word in previous.words("not")]


def _share_time(clause: Clause, following: Clause) -> None:
    """In "Solar was 26% and coal 17% in 2019", the last time is that of both."""
    if following.link not in ("and", "comma") or clause.labels(Side.POINTS):
        return
    roles = [[word.role for word in part.words(*HEADS)] for part in (clause, following)]
    parallel = clause.labels(Side.SERIES) and following.labels(Side.SERIES) and roles[0] == roles[1]
    if parallel and following.labels(Side.POINTS) == following.terms[-1:]:
        clause.terms.append(copy(following.terms[-1]))
