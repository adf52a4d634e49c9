"""Read one sentence, clause by clause."""

from dataclasses import dataclass, field, replace

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Topic
from chartproof.claims.parse import readers
from chartproof.claims.parse.clauses import Clause, clauses
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.phrases import phrases
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, Term, UnreadError, Word, plays


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why part of a sentence gives no claim: a key of reasons.toml, and the words at fault."""

    key: str
    words: tuple[str, ...] = ()


@dataclass
class Parse:
    claims: list[Claim] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    context: Context = field(default_factory=Context)  # for the next sentence

    @property
    def asserts_nothing(self) -> bool:
        return not self.claims and not self.doubts


def read_sentence(
    text: str, linked: list[Term], linker: Linker, context: Context, *, caption: bool = False
) -> Parse:
    topical = [term for term in linked if plays(term, "topic") or plays(term, "kind")]
    terms = phrases(linked, linker, text)
    parse = Parse(terms=terms, context=context)
    found = clauses(terms)
    if caption and not found:
        found = [Clause("caption")]
    starts = [0, *(clause.start for clause in found[1:]), len(text)]
    for at, clause in enumerate(found):
        own = [word for word in topical if starts[at] <= word.start < starts[at + 1]]
        clause.measures = any(word.role == "topic" and word.sense in linker.topic.measure for word in own)
        if caption and not at:
            clause.link = "caption"
        _read_clause(text, clause, own, linker, parse)
    if not found:
        parse.doubts.append(Doubt("unclear"))
    elif not parse.doubts and (wrong := _other_measure(topical, terms, parse.claims, linker)):
        parse.claims, parse.doubts = [], [_doubt("other_measure", text, wrong)]
    return parse


def _read_clause(text: str, clause: Clause, topical: list[Word], linker: Linker, parse: Parse) -> None:
    context = parse.context
    if causes := clause.words("cause"):
        parse.doubts.append(_doubt("cause", text, causes))
        return
    unknown: list[Term] = [*clause.words("unknown"), *_misfits(clause, linker)]
    # After a clause that was not understood, the next may be about anything.
    tainted = any(
        doubt.key in ("absent", "unread", "unclear", "cause", "no_antecedent") for doubt in parse.doubts
    )
    clause.terms = [term for term in clause.terms if term not in unknown]
    scope = Scope(clause, linker.grid, context)
    try:
        pronoun = scope.peek("pronoun", "it", "its")
        if (
            context.lost
            and not topical
            and not any(
                isinstance(term, Names) and term.side is linker.grid.category_side for term in clause.terms
            )
        ):
            if pronoun:
                raise UnreadError("no_antecedent", pronoun)
        claims = readers.read(scope)
        _check_tense(scope)
    except UnreadError as error:
        if unknown:
            parse.doubts.append(_doubt("absent" if _is_named(unknown, text) else "unread", text, unknown))
        elif not _is_aside(clause, topical, parse):
            parse.doubts.append(_doubt(error.key, text, list(error.terms)))
        parse.context = _after_failure(clause, scope, lost=bool(unknown))
        return
    if unknown:
        ambiguous = all(plays(term, "unknown", "ambiguous") for term in unknown)
        parse.doubts.append(_doubt("ambiguous_name" if ambiguous else "absent", text, unknown))
        parse.context = _after_failure(clause, scope, lost=True)
        return
    if not tainted:
        parse.claims += claims
    parse.context = replace(scope.after, lost=False) if topical else scope.after


def _is_aside(clause: Clause, topical: list[Word], parse: Parse) -> bool:
    """ "..., as the chart shows" adds nothing to a sentence that has a claim."""
    idle = all(
        isinstance(t, Word) and t.role in ("chart", "show", "kind", "grain", "period", "respectively")
        for t in clause.terms
    )
    return idle and bool(parse.claims or clause.following)


def _misfits(clause: Clause, linker: Linker) -> list[Word]:
    """Words of time that do not fit the chart: "monthly", said of years."""
    grain, topic = linker.times.grain, linker.topic
    timed = linker.grid.timed
    return [
        word
        for word in clause.words("grain", "periodic")
        if word.sense != grain and not word.echo and word.sense not in topic.stems
        if not (
            word.role == "grain" and (word.sense == "year" or (timed and word.sense in ("decade", "day")))
        )
    ]


def _is_named(unknown: list[Term], text: str) -> bool:
    """A name or a date that the chart lacks is missing from it, whatever the sentence says of it."""
    return any(
        plays(t, "unknown", "date", "place") or (t.start > 0 and text[t.start].isupper()) for t in unknown
    )


def _after_failure(clause: Clause, scope: Scope, *, lost: bool) -> Context:
    """A clause that gave no claim may still name what "it" will mean. If it names nothing, "it" is lost."""
    scope.after = replace(scope.before, standing=None)
    names = [term for term in clause.terms if isinstance(term, Names)]
    category = scope.grid.category_side
    if lost and not any(term.side is category for term in names):
        kept = ((), scope.before.subjects[1]) if category is Side.SERIES else (scope.before.subjects[0], ())
        pronoun = scope.peek("pronoun", "it", "its")
        scope.after = scope.after if pronoun else replace(scope.after, subjects=kept, lost=True)
    is_lost = scope.after.lost
    for term in reversed(names):
        scope.focus(term.side, term.members)
    return replace(scope.after, lost=is_lost)


def _check_tense(scope: Scope) -> None:
    """A forecast is not a fact, and a fact is not a forecast."""
    grid, future = scope.grid, scope.peek("future")
    labels = [label for side in Side for label in grid.labels[side]]
    named = [grid.labels[Side.POINTS][point] for point in scope.points]
    named += [
        grid.labels[t.side][m]
        for t in scope.terms
        if isinstance(t, Names) and t.side is Side.SERIES
        for m in t.members
    ]
    if readers.topic.is_topic(scope) or scope.peek("axis"):
        named = []
    if future and future.sense == "forecast" and not future.echo:
        if not any(label.forecast for label in named or labels):
            raise UnreadError("no_forecast")
    elif not future and any(label.forecast for label in named) and not scope.before.forecasting:
        raise UnreadError("only_forecast")
    scope.after = replace(scope.after, forecasting=scope.before.forecasting or future is not None)


def _other_measure(topical: list[Word], terms: list[Term], claims: list[Claim], linker: Linker) -> list[Term]:
    """The title's words, used of something that the chart does not measure.

    Under "Deaths in road accidents" accidents are not counted, and under "GDP growth" GDP is not.
    """
    topic = linker.topic
    common = [
        word
        for word in topical
        if word.role == "topic" and word.sense[:1].isalpha() and word.sense not in topic.names
    ]
    if not common or any(word.sense == "title" for word in common):
        return []
    only_topic = all(isinstance(claim, Topic) for claim in claims)
    said = {word.sense for word in topical}
    if (
        topic.qualifiers
        and not (topic.head <= said and only_topic)
        and said.isdisjoint(topic.qualifiers | topic.rate_words)
    ):
        return [*common]
    has_series = not linker.grid.lone and any(isinstance(term, Names) for term in terms)
    return (
        [*common] if said.isdisjoint(topic.measure | topic.kinds) and topic.measure and not has_series else []
    )


def _doubt(key: str, text: str, terms: list[Term] | list[Word]) -> Doubt:
    return Doubt(key, tuple(dict.fromkeys(filter(None, (text[term.start : term.end] for term in terms)))))
