"""Say a checked English sentence again in another language, from its claims, so that no fact can change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chartproof.claims import kinds
from chartproof.claims.check import rule
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Spot
from chartproof.claims.kinds import Claim
from chartproof.claims.parse import Parse
from chartproof.claims.say import Speaker
from chartproof.claims.wording import capitalized
from chartproof.grammar.lexicon import Lexicon
from chartproof.localize.voice import LocalVoice

MOST_CLAIMS = 6  # in one sentence; more make a list that no template words well


class Restater:
    def __init__(self, engine: Engine, language: str, lexicon: Lexicon) -> None:
        self._engine = engine
        self.voice = LocalVoice(engine.wording, language, lexicon)
        self._speaker = Speaker(engine.wording, self.voice)
        self._found = {engine.speaker.clauses(found.claims): found.claims for found in engine.findings[1:]}

    def restate(self, sentence: str, parse: Parse) -> str | None:
        """None if code does not support the sentence, or has no words for one of its claims."""
        if rule(parse, self._engine.grid).verdict != "supported":
            return None
        for clauses, claims in self._found.items():
            if sentence == f"{capitalized(clauses)}.":
                return self._speaker.sentence(claims)
            if sentence.endswith(f": {clauses}.") and isinstance(
                parse.claims[0], kinds.Topic | kinds.Count | kinds.Readings
            ):
                return f"{capitalized(self.voice.alt(self._speaker.clauses(claims)))}."
        said = list(dict.fromkeys(part for claim in parse.claims for part in _parts(claim)))
        if all(isinstance(claim, kinds.Topic) for claim in said):
            return self._speaker.sentence([_merged(said)])
        told = {spot for claim in said for spot in _told(claim)}
        rest = [
            c
            for c in said
            if not isinstance(c, kinds.Topic) and not (isinstance(c, kinds.Value) and c.spot in told)
        ]
        return self._speaker.sentence(rest) if self._can_say(rest) else None

    def _can_say(self, claims: Sequence[Claim]) -> bool:
        """The templates of all languages mean the same, so the English ones are tried, and read back."""
        if len(claims) > MOST_CLAIMS or not all(map(_is_plain, claims)):
            return False
        return self._engine.stands_alone(self._engine.speaker.sentence(claims))


def _parts(claim: Claim) -> Iterator[Claim]:
    """The claims that a conjunction is made of."""
    match claim:
        case kinds.Count() if claim.least == len(claim.claims) and not _is_run(claim):
            for part in claim.claims:
                yield from _parts(part)
        case kinds.Readings(claims=(only,)):
            yield from _parts(only)
        case _:
            yield claim


def _is_run(claim: kinds.Count) -> bool:
    """Whether it says one thing of so many labels that they are better counted than listed."""
    return len(claim.claims) > MOST_CLAIMS / 2 and len({type(part) for part in claim.claims}) == 1


def _is_plain(claim: Claim) -> bool:
    """Whether a template says all of a claim, and no more."""
    match claim:
        case kinds.Value(amount=amount) | kinds.Aggregate(amount=amount) | kinds.Share(amount=amount):
            return amount is None or (
                amount.upper is None and (amount.scaled or amount.kind == "percent" or not amount.is_bound)
            )
        case kinds.Comparison():
            return len(claim.left + claim.right) == 2 and (claim.by is not None or claim.relation != "apart")
        case kinds.Change():
            return not claim.rivals or claim.by is not None or claim.rivals[0][0].series != claim.series
        case _:
            return not isinstance(claim, kinds.Count | kinds.Readings)


def _told(claim: Claim) -> tuple[Spot, ...]:
    """The spots whose values are said with a claim."""
    match claim:
        case kinds.Change() if not claim.rivals:
            return Spot(claim.series, claim.start), Spot(claim.series, claim.end)
        case kinds.Extreme() | kinds.Rank(within=False):
            return tuple(map(claim.line.spot, claim.members))
        case _:
            return ()


def _merged(topics: Sequence[Claim]) -> kinds.Topic:
    merged = kinds.Topic()
    for topic in topics:
        assert isinstance(topic, kinds.Topic)
        merged = replace(merged, span=topic.span or merged.span, size=topic.size or merged.size)
    return merged
