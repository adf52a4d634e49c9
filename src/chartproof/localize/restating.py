"""Say a checked English sentence again in another language, from its claims, so that no fact can change."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace

from chartproof.claims.amounts import Amount
from chartproof.claims.check import rule
from chartproof.claims.engine import Engine
from chartproof.claims.find.sizes import difference
from chartproof.claims.grid import GapError, Spot
from chartproof.claims.kinds import Change, Claim, Count, Extreme, Rank, Readings, Topic, Trend, Value
from chartproof.claims.parse import Parse, Passage
from chartproof.claims.say import Speaker
from chartproof.claims.wording import as_sentence
from chartproof.grammar.lexicon import Lexicon
from chartproof.localize.voice import LocalVoice

MOST_CLAIMS = 6  # in one sentence; more make a list that no template words well
MOST_LISTED = 3  # claims of one kind; more are counted ("every year")


class Restater:
    def __init__(self, engine: Engine, language: str, lexicon: Lexicon) -> None:
        self._engine = engine
        self.voice = LocalVoice(engine.wording, language, lexicon)
        self._speaker = Speaker(engine.wording, self.voice)
        self._found = {engine.speaker.clauses(found.claims): found.claims for found in engine.findings[1:]}

    def restate(self, sentence: str, parse: Parse) -> str | None:
        """None if code does not support the sentence, or has no words for its claims."""
        if rule(parse, self._engine.grid).verdict != "supported":
            return None
        for clauses, claims in self._found.items():
            if sentence == as_sentence(clauses):
                return self._speaker.sentence(claims)
            if sentence.removesuffix(".").endswith(f": {clauses}".removesuffix(".")):
                return as_sentence(self.voice.alt(self._speaker.clauses(claims)))
        said = list(dict.fromkeys(part for claim in parse.claims for part in self._parts(claim)))
        topics = [claim for claim in said if isinstance(claim, Topic)]
        if topics == said:
            span = next((topic.span for topic in topics if topic.span), None)
            return self._speaker.sentence([Topic(span, next((t.size for t in topics if t.size), None))])
        told = {spot for claim in said for spot in _told(claim)}
        rest = [c for c in said if c not in topics and not (isinstance(c, Value) and c.spot in told)]
        return self._speaker.sentence(rest) if len(rest) <= MOST_CLAIMS and self._can_say(rest) else None

    def _can_say(self, claims: Sequence[Claim]) -> bool:
        """The templates of all languages mean the same, so the English ones are tried, and read back."""
        engine = self._engine
        with suppress(GapError):
            parse = engine.parser.read(engine.speaker.sentence(claims), Passage())[0]
            read = {_outline(part) for claim in parse.claims for part in self._parts(claim)}
            return rule(parse, engine.grid).verdict == "supported" and read >= set(map(_outline, claims))
        return False

    def _parts(self, claim: Claim) -> Iterator[Claim]:
        """The claims that a conjunction is made of, with values as the chart gives them."""
        match claim:
            case Count(claims=(Count(least=1) as denied,), most=0) if denied.most == len(denied.claims):
                yield Count(denied.claims, 0, 0)
            case Count() if claim.least == len(claim.claims) and not _is_run(claim):
                yield from (part for inner in claim.claims for part in self._parts(inner))
            case Readings(claims=(only,)):
                yield from self._parts(only)
            case Trend(shape="up" | "down" as way, steady=False):
                yield Change(claim.line.at, claim.line.members[0], claim.line.members[-1], way)
            case Change(by=Amount(kind="times")):  # its two values say as much
                yield replace(claim, by=None)
            case Change(by=None, rivals=((rival, _), *_)) if rival.series == claim.series:
                start, end = (Spot(claim.series, point) for point in (claim.start, claim.end))
                size = self._engine.grid[end].amount - self._engine.grid[start].amount
                yield replace(
                    claim, by=difference(size, self._engine.grid.least_sure(start, end), self._engine.wording)
                )
            case Value(amount=Amount(is_bound=False)):
                yield replace(claim, amount=self._engine.wording.stated(claim.spot))
            case _:
                yield claim


def _outline(claim: Claim) -> tuple[object, ...]:
    """A claim less its sizes, which are written in many ways and are verified anyway."""
    if isinstance(claim, Count):
        return tuple(map(_outline, claim.claims)), claim.least, claim.most
    values = (getattr(claim, field.name) for field in fields(claim) if field.name != "degree")
    return type(claim), *(None if isinstance(value, Amount) else value for value in values)


def _is_run(claim: Count) -> bool:
    return len(claim.claims) > MOST_LISTED and len({type(part) for part in claim.claims}) == 1


def _told(claim: Claim) -> tuple[Spot, ...]:
    """The spots whose values are said with a claim."""
    match claim:
        case Change(rivals=()):
            return Spot(claim.series, claim.start), Spot(claim.series, claim.end)
        case Extreme() | Rank(within=False):
            return tuple(map(claim.line.spot, claim.members))
        case _:
            return ()
