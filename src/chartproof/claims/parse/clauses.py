"""Cut a sentence's terms into clauses that each say one thing."""

from copy import copy
from dataclasses import dataclass, field

from chartproof.claims.grid import Side
from chartproof.claims.parse.terms import Group, Names, Quantity, Stretch, Term, Word, plays

HEADS = (
    "axis",
    "cross",
    "follow",
    "move",
    "compare",
    "shape",
    "range",
    "top",
    "ordinal",
    "aggregate",
    "share",
    "gap",
)
_VERBS = ("reach", "stay", "steady", "edge")  # these head a clause where nothing else does
_ENDS = ("from", "to", "by")


@dataclass
class Clause:
    link: str  # what joins it to the clause before
    start: int = 0
    terms: list[Term] = field(default_factory=list)
    following: "Clause | None" = None
    measures: bool = False  # it names what the chart measures

    def words(self, *roles: str) -> list[Word]:
        return [term for term in self.terms if isinstance(term, Word) and term.role in roles]

    @property
    def quantities(self) -> list[Quantity]:
        return [term for term in self.terms if isinstance(term, Quantity)]

    def labels(self, side: Side) -> list[Term]:
        """The terms that name labels of one side."""
        return [term for term in self.terms if _side_of(term) is side]

    @property
    def has_head(self) -> bool:
        return bool(self.words(*HEADS)) or any(q.amount.kind == "times" for q in self.quantities)

    @property
    def is_fragment(self) -> bool:
        """It says nothing yet: "In 2019", "Germany"."""
        valued = any(m.amount for term in self.terms if isinstance(term, Names) for m in term.mentions)
        return not (
            self.has_head or self.quantities or self.words("steady") or (valued and self.link != "start")
        )


def _side_of(term: Term) -> Side | None:
    if isinstance(term, Stretch):
        return Side.POINTS
    return term.side if isinstance(term, Names | Group) else None


def clauses(terms: list[Term]) -> list[Clause]:
    result: list[Clause] = []
    segments = _segments(terms)
    for at, segment in enumerate(segments):
        previous = result[-1] if result else None
        if previous and _joins(previous, segment, is_last=at == len(segments) - 1):
            _join(previous, segment)
        else:
            result.append(segment)
    for previous, clause in zip(result, result[1:], strict=False):
        previous.following = clause
        _fill_gap(previous, clause)
    for previous, clause in reversed(list(zip(result, result[1:], strict=False))):
        _share_time(previous, clause)
    return result


def _segments(terms: list[Term]) -> list[Clause]:
    segments = [Clause("start")]
    for term, after in zip(terms, [*terms[1:], None], strict=False):
        current = segments[-1]
        if plays(term, "link"):
            link = term.sense
        elif plays(term, "than") and isinstance(after, Quantity) and not current.words("move", "compare"):
            link = "but"  # "26%, compared with 17% for coal"
        elif plays(term, "except") and not isinstance(after, Names | Stretch):
            link = "with"  # "except for a dip in 2015"
        else:
            is_second = (
                plays(term, "then")
                and current.words("move", "top")
                and isinstance(after, Word)
                and after.role in ("move", "top")
                and after.start > term.start
            )
            if (
                plays(term, "cause")
                or is_second
                or (plays(term, "follow") and current.words("move", "top") and current.quantities)
            ):
                segments.append(Clause("comma", term.start))
            segments[-1].terms.append(term)
            continue
        if current.terms:
            segments.append(Clause(link, term.start))
        elif current.link in ("comma", "close", "dash", "and") or (
            current.link == "start" and link == "after"
        ):
            current.link = link if link != "comma" else current.link
    return [segment for segment in segments if segment.terms]


def _joins(previous: Clause, segment: Clause, *, is_last: bool) -> bool:
    if segment.words("cause") or segment.link in ("before", "after"):
        return False
    if (
        segment.link == "colon"
        and previous.words("chart")
        and not previous.quantities
        and not segment.is_fragment
    ):
        return False  # "Chart of the largest cities: Lagos had ..."
    clash = any(previous.labels(side) and segment.labels(side) for side in Side)
    if previous.is_fragment:
        states_topic = previous.words("chart") and previous.words("show") and previous.labels(Side.POINTS)
        return segment.is_fragment or not (states_topic or previous.words("cause"))
    if segment.has_head:
        # "The y axis shows sales, ranging from 0 to 50"; "Spain and Italy took 1,200, combined".
        ranges = previous.words("axis") and not segment.words("axis") and segment.link != "but"
        return bool(ranges and not clash) or (
            not segment.quantities and segment.terms == segment.words("aggregate")
        )
    if (
        plays(segment.terms[0], "than", "than")
        or plays(segment.terms[0], "except")
        or segment.link == "including"
    ):
        return not segment.quantities
    if segment.is_fragment:
        opens = segment.link in ("but", "and", "which") and not is_last
        return not (
            opens or clash or segment.words("not", "unknown") or (segment.link == "but" and segment.terms)
        )
    if clash or segment.link in ("but", "which") or segment.words("steady"):
        return False
    taken = {
        quantity.preposition if quantity.preposition in _ENDS else "" for quantity in previous.quantities
    }
    if previous.words("move"):  # a further amount is the move's size or one of its ends, or else a value
        return not segment.words(*_VERBS) and all(
            (q.preposition in _ENDS and q.preposition not in taken)
            or (not taken and not q.preposition and (segment.link != "with" or q.amount.kind == "points"))
            for q in segment.quantities
        )
    return not previous.quantities and not previous.words("shape", "steady", "cross")


def _join(clause: Clause, segment: Clause) -> None:
    """In "several countries, such as A and B", the names stand for the group unless it has all the labels."""
    names = next((term for term in segment.terms if isinstance(term, Names)), None)
    groups = [term for term in clause.terms if isinstance(term, Group) and names and term.side is names.side]
    if groups and names and segment.link in ("including", "comma", "colon"):
        group = groups[-1]
        vague = group.quantifier in ("some", "several") or (group.others and group.determiner != "the")
        if vague or (
            group.count and group.count.value == len(names.mentions) and group.quantifier == "every"
        ):
            clause.terms.remove(group)
    for quantity in segment.quantities:
        quantity.joined = True
    clause.terms += segment.terms


def _fill_gap(previous: Clause, clause: Clause) -> None:
    """ "Solar rose by 5 points and coal by 3" leaves out its second verb."""
    heads = previous.words(*HEADS, "versus", "degree", "steady")
    if clause.has_head or clause.words("unknown", "cause", "show", *_VERBS) or not previous.has_head:
        return
    theirs = {quantity.preposition for quantity in previous.quantities}
    if not clause.quantities:
        repeats = any(clause.labels(side) for side in Side) and clause.is_fragment
    elif previous.words("move"):
        repeats = all(q.preposition in _ENDS or q.preposition in theirs for q in clause.quantities)
    elif previous.words("top"):  # "Solar peaked at 26% in 2019 and coal at 30% in 2012"
        repeats = bool(
            previous.labels(Side.SERIES)
            and clause.labels(Side.SERIES)
            and "at" in theirs
            and clause.link == "and"
            and previous.words("versus")
        )
    else:
        repeats = bool(previous.words("follow", "aggregate", "share", "range")) and clause.link in (
            "and",
            "comma",
        )
    if repeats:
        clause.terms += [copy(word) for word in heads]


def _share_time(clause: Clause, following: Clause) -> None:
    """In "Solar was 26% and coal 17% in 2019", the last time is that of both."""
    parallel = (
        clause.labels(Side.SERIES) and following.labels(Side.SERIES) and following.link in ("and", "comma")
    )
    same_kind = [word.role for word in clause.words(*HEADS)] == [
        word.role for word in following.words(*HEADS)
    ]
    times = following.labels(Side.POINTS)
    if (
        parallel
        and same_kind
        and len(times) == 1
        and times[0] is following.terms[-1]
        and not clause.labels(Side.POINTS)
    ):
        clause.terms.append(copy(times[0]))
