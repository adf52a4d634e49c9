"""Read one sentence, clause by clause."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim
from chartproof.claims.parse import guards, readers
from chartproof.claims.parse.clauses import Clause, clauses
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.growth import as_growth, as_loss, is_of_the_thing
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.measures import mismeasured
from chartproof.claims.parse.phrases import phrases
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, Term, UnreadError, Word, plays
from chartproof.claims.resources import words

# After one of these doubts, the next clause may be about anything.
_TAINTING = ("absent", "unread", "unclear", "cause", "no_antecedent", "ambiguous_name")
_ASIDES = ("chart", "show", "kind", "grain", "period", "respectively", "entry")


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
    offset: int = 0  # where the sentence starts, in the text that the terms' places refer to

    @property
    def asserts_nothing(self) -> bool:
        return not self.claims and not self.doubts

    def doubt(self, key: str, text: str, terms: Sequence[Term] = ()) -> None:
        written = filter(None, (text[term.start : term.end] for term in terms))
        self.doubts.append(Doubt(key, tuple(dict.fromkeys(written))))


def read_sentence(text: str, linked: list[Term], linker: Linker, context: Context) -> Parse:
    topical = [term for term in linked if plays(term, "topic") or plays(term, "kind")]
    overtones = [t for t in linked if isinstance(t, Word) and t.role in words("lexicon")["overtones"]]
    linked = [term for term in linked if term not in overtones]
    parse = Parse(terms=phrases(linked, linker, text), context=context)
    found = clauses(parse.terms) or [Clause("start")]
    if _is_caption(linked, topical, linker):
        found[0].link = "caption"
    starts = [0, *(clause.start for clause in found[1:]), len(text)]
    for at, clause in enumerate(found):
        own = [word for word in topical if starts[at] <= word.start < starts[at + 1]]
        clause.measures = any(word.role == "topic" and word.sense in linker.topic.measure for word in own)
        clause.overtones = [word for word in overtones if starts[at] <= word.start < starts[at + 1]]
        if as_growth(clause, own, linker.topic):
            topical += [Word(clause.start, clause.start, "topic", stem) for stem in linker.topic.qualifiers]
        clause.of_the_thing = is_of_the_thing(clause, own, linker.topic)
        as_loss(clause, linker.topic)
        before, antecedent = parse.context, _antecedent(clause, parse.context, linker)
        parse.context = before.focused(*antecedent) if antecedent else before
        _read_clause(text, clause, linker, parse, has_topic=bool(own))
        if antecedent:
            parse.context = parse.context.focused(antecedent[0], before.subjects[antecedent[0]])
        if clause.overtone("aside") and linker.grid.timed:
            parse.context = parse.context.at_the_time_of(before)
    wrong = mismeasured(text, linked, topical, parse.terms, parse.claims, linker)
    if wrong and not parse.doubts:
        parse.claims = []
        parse.doubt("other_measure", text, wrong)
    return parse


def _antecedent(clause: Clause, context: Context, linker: Linker) -> tuple[Side, tuple[int, ...]] | None:
    """What "which" or "when" speaks of: the label just before it, which need not be the subject."""
    if clause.link != "which" or not context.closing:
        return None
    side, members = context.closing
    is_time = linker.grid.timed and side is Side.POINTS
    return (
        context.closing
        if members != context.subjects[side] and (is_time or not clause.words("pronoun"))
        else None
    )


def _closing(scope: Scope) -> tuple[Side, tuple[int, ...]] | None:
    last = max(scope.terms, key=lambda term: term.start, default=None)
    if isinstance(last, Names):
        return last.side, last.members
    is_step = plays(last, "previous")
    return (Side.POINTS, (scope.stepped_to,)) if is_step and scope.stepped_to is not None else None


def _is_caption(linked: list[Term], topical: list[Word], linker: Linker) -> bool:
    """The whole title and no verb, as alt text gives it."""
    has_verb = any(plays(term, "filler", "verbs") for term in linked)
    return not has_verb and bool(linker.topic.title) and linker.topic.title <= {w.sense for w in topical}


def _read_clause(text: str, clause: Clause, linker: Linker, parse: Parse, *, has_topic: bool) -> None:
    if causes := clause.words("cause"):
        parse.doubt("cause", text, causes)
        return
    # The clause is read without its unknown words, to tell a missing fact from a sentence past reading.
    unknown = guards.strangers(clause, linker)
    clause.terms = [term for term in clause.terms if term not in unknown]
    scope = Scope(clause, linker.grid, parse.context)
    try:
        claims = _claims(text, scope, linker, has_topic=has_topic)
    except UnreadError as error:
        if unknown:
            parse.doubt("absent" if _has_name(unknown, text) else "unread", text, unknown)
        elif not _is_aside(clause, parse):
            parse.doubt(error.key, text, error.terms)
        parse.context = _after_failure(scope, lost=bool(unknown))
        return
    if unknown:
        ambiguous = all(word.sense == "ambiguous" for word in unknown)
        parse.doubt("ambiguous_name" if ambiguous else "absent", text, unknown)
        parse.context = _after_failure(scope, lost=True)
        return
    if not any(doubt.key in _TAINTING for doubt in parse.doubts):
        parse.claims += claims
    forecasting = scope.before.forecasting or scope.peek("future") is not None
    lost = scope.after.lost and not has_topic
    parse.context = replace(scope.after, forecasting=forecasting, closing=_closing(scope), lost=lost)


def _claims(text: str, scope: Scope, linker: Linker, *, has_topic: bool) -> list[Claim]:
    pronoun = scope.peek("pronoun", "it", "its")
    if scope.before.lost and pronoun and not (has_topic or scope.labels(scope.grid.category_side)):
        raise UnreadError("no_antecedent", pronoun)
    guards.check_leanings(scope.clause, linker)
    guards.check_setting(scope.clause, linker)
    guards.check_growth(scope.clause)
    guards.check_rival(scope.clause)
    guards.check_afterthought(scope.clause)
    claims = readers.read(scope)
    guards.check_order(scope)
    guards.check_base(text, scope.clause, linker.grid)
    guards.check_flow(scope.clause, linker)
    guards.check_tense(scope, claims)
    return claims


def _is_aside(clause: Clause, parse: Parse) -> bool:
    """A clause such as "as the chart shows" adds nothing to a sentence that has a claim."""
    return clause.terms == clause.words(*_ASIDES) and bool(parse.claims or clause.following)


def _has_name(unknown: list[Word], text: str) -> bool:
    """A name or a date that the chart lacks is missing from it, whatever the sentence says of it."""
    inner = (word for word in unknown if text[: word.start].strip())
    return any(w.sense in ("date", "place") for w in unknown) or any(text[w.start].isupper() for w in inner)


def _after_failure(scope: Scope, *, lost: bool) -> Context:
    """A clause that gave no claim may still name what "it" will mean. After a stranger, "it" is lost."""
    context, side = replace(scope.before, standing=None, closing=None), scope.grid.category_side
    names = scope.clause.names
    for term in reversed(names):
        context = context.focused(term.side, term.members)
    if lost and not any(term.side is side for term in names) and not scope.peek("pronoun", "it", "its"):
        return replace(context.focused(side, ()), lost=True)
    return context
