"""Ways in which a sentence with the right numbers is still not what the chart says."""

from itertools import takewhile

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, Topic
from chartproof.claims.parse.clauses import Clause
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Names, Quantity, Term, UnreadError, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem


def strangers(clause: Clause, linker: Linker) -> list[Word]:
    """Words that the chart does not have, and words of time that do not fit it: "monthly", said of years."""
    fitting = {linker.times.grain, *linker.topic.stems}
    loose = {"year", "decade", "day"} if linker.grid.timed else {"year"}  # "over the years", "the date"
    misfits = [
        word
        for word in clause.words("grain", "periodic")
        if not (word.echo or word.sense in fitting or (word.role == "grain" and word.sense in loose))
    ]
    return [*clause.words("unknown"), *misfits]


def check_flow(clause: Clause, linker: Linker) -> None:
    """Exports "from Germany" are not exports by destination."""
    wrong = {"to": "from", "from": "to"}.get(linker.topic.flow)
    for names in clause.names:
        if names.preposition == wrong and names.side is linker.grid.category_side and clause.measures:
            raise UnreadError("other_measure", names)


def check_tense(scope: Scope, claims: list[Claim]) -> None:
    """A forecast is not a fact, and a fact is not a forecast."""
    labels, future = scope.grid.labels, scope.peek("future")
    named = [labels[Side.POINTS][point] for point in scope.points]
    named += [labels[names.side][member] for names in scope.clause.names for member in names.members]
    if _only_topic(claims):
        named = []
    if future and future.sense == "forecast" and not future.echo:
        if not any(label.forecast for label in named or (*labels[0], *labels[1])):
            raise UnreadError("no_forecast")
    elif not (future or scope.before.forecasting) and any(label.forecast for label in named):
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
    if not common or "title" in said or (_only_topic(claims) and topic.title <= said):
        return []
    if topic.qualifiers and said.isdisjoint({*topic.qualifiers, *map(stem, words("style")["rate_words"])}):
        return common
    # "The revenue" is the one that is drawn. "Nike's revenue in Europe" is more than one part of it.
    names_whole = len(said & topic.title) > 2 or not said.isdisjoint(topic.names)
    if topic.part and names_whole and said.isdisjoint(topic.part) and not _only_topic(claims):
        return common
    # With several series, the label says what is measured.
    has_series = not linker.grid.lone and any(isinstance(term, Names) for term in terms)
    return common if topic.measure and said.isdisjoint(topic.measure | topic.kinds) and not has_series else []


def miscounted(linked: list[Term], linker: Linker) -> list[Word]:
    """A noun of the title after a number, where the chart counts something else: "900 museums"."""
    for at, term in enumerate(linked):
        if isinstance(term, Quantity) and term.amount.kind == "bare":
            nouns = [
                t for t in takewhile(lambda t: plays(t, "topic"), linked[at + 1 :]) if isinstance(t, Word)
            ]
            if nouns and linker.grid.lone and linker.topic.measure.isdisjoint(noun.sense for noun in nouns):
                return nouns
    return []


def _only_topic(claims: list[Claim]) -> bool:
    return all(isinstance(claim, Topic) for claim in claims)
