"""Ways in which a sentence says the right numbers of something that the chart does not measure."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from chartproof.claims.kinds import Claim, only_topic
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import stem

LONGEST_NOUN = 6  # words
_NUMBER_OF = re.compile(r"numbers? of\b", re.IGNORECASE)
_IS_THE = re.compile(r"\b(?:is|was|are|were|been|became|remain\w*)\b[\w ]*? (?:the|a) [*_]*(?:\w+[ -])?$")


def mismeasured(
    text: str, linked: list[Term], topical: list[Word], terms: list[Term], claims: list[Claim], linker: Linker
) -> Sequence[Term]:
    """The words at fault, if any are. `linked` are the sentence's words, and `terms` its phrases."""
    return (
        _miscounted(text, linked, linker)
        or _misdirected(linked, linker)
        or _misranked(text, linked, linker)
        or _as_count(text, linked, linker)
        or _of_individuals(text, linked, linker)
        or _other_measure(topical, terms, claims, linker)
    )


def _other_measure(topical: list[Word], terms: list[Term], claims: list[Claim], linker: Linker) -> list[Word]:
    """The title's words, used of something that the chart does not measure.

    Under "Deaths in road accidents" accidents are not counted, and under "GDP growth" GDP is not.
    """
    topic = linker.topic
    said = {word.sense for word in topical}
    common = [
        w for w in topical if w.role == "topic" and w.sense[:1].isalpha() and w.sense not in topic.names
    ]
    if "title" in said or (only_topic(claims) and topic.title <= said):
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
    if topic.part and names_whole and said.isdisjoint(topic.part) and not only_topic(claims):
        return common
    # With several series, the label says what is measured.
    has_series = not linker.grid.lone and any(isinstance(term, Names) for term in terms)
    return common if topic.measure and said.isdisjoint(topic.measure | topic.kinds) and not has_series else []


def _misdirected(linked: list[Term], linker: Linker) -> list[Word]:
    """Under "Exports of Chile", there are none "to Chile"."""
    topic = linker.topic
    return [
        name
        for way, name in pairwise(linked)
        if plays(way, "preposition", topic.wrong_way or "") and plays(name, "topic", *topic.names or [""])
        if not topic.flow
    ]


def _misranked(text: str, linked: list[Term], linker: Linker) -> list[Word]:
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


def _miscounted(text: str, linked: list[Term], linker: Linker) -> list[Term]:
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


def _as_count(text: str, linked: list[Term], linker: Linker) -> list[Term]:
    """A share may fall while the number rises, so a chart of shares does not show "the number of" them."""
    grid = linker.grid
    if not grid.timed or any(unit.kind != "percent" for unit in grid.units) or "number" in linker.topic.keys:
        return []
    if any(isinstance(term, Quantity) and term.amount.kind == "percent" for term in linked):
        return []
    return [t for t in linked if plays(t, "filler", "nouns") and _NUMBER_OF.match(text, t.start)]


def _of_individuals(text: str, linked: list[Term], linker: Linker) -> list[Term]:
    """A mean price tells nothing of "every house" or "the dearest house", and money counts no heads."""
    grid, style = linker.grid, words("style")

    def written(term: Term) -> str:
        return text[term.start : term.end].lower()

    def is_individual(term: Term) -> bool:
        if isinstance(term, Names):
            is_row = term.side is grid.row_side and not grid.timed
            return is_row or written(term) in words("nouns")["people"]
        return plays(term, "topic") and term.sense in linker.topic.individuals

    counting = [term for term in linked if written(term) in style["counting"]]
    if counting and (linker.topic.is_mean or all(unit.kind == "currency" for unit in grid.units)):
        return counting
    for at, word in enumerate(linked) if linker.topic.is_mean else ():
        if written(word) in style["singling"] or (plays(word, "top") and not word.echo):
            rest = (term for term in linked[at + 1 : at + LONGEST_NOUN] if not plays(term, "versus"))
            nouns = list(takewhile(_is_noun, (term for term in rest if written(term) != "-")))
            # "The highest house price" is of prices again.
            named = [n for n in nouns if is_individual(n) or written(n).removesuffix("s") in style["rates"]]
            if named and is_individual(named[-1]):
                return [word, named[-1]]
    return []


def _is_noun(term: Term) -> bool:
    return isinstance(term, Names) or plays(term, "topic") or plays(term, "filler", "nouns")
