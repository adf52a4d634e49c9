"""Mend a false sentence, where its reading is sure and exactly one small edit makes it true."""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from chartproof.claims.check import Ruling, rule
from chartproof.claims.engine import Engine
from chartproof.claims.estimates import by_eye, two_figures
from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Readings, Value
from chartproof.claims.parse import Parse, Passage
from chartproof.claims.parse.terms import Names, Word
from chartproof.claims.resources import words
from chartproof.claims.tokens import tokenize
from chartproof.claims.verify import verify
from chartproof.claims.verify.outcome import Mistake
from chartproof.claims.wording import CENT, digits, ordinal, scale_of

Edit = tuple[int, int, str]  # start, end and what goes between

MOST_EDITS = 12  # tried for one sentence
_TAKES_AN = re.compile(r"[aeiou8]|1[18](?!\d)", re.IGNORECASE)


def correction(sentence: str, parse: Parse, ruling: Ruling, passage: Passage, engine: Engine) -> str | None:
    if parse.doubts or _may_be_misread(parse, ruling, engine.grid):
        return None
    padded = " " * parse.offset + sentence  # terms' places count what a heading added before it
    found = (edit for edit in _edits(padded, parse, ruling, engine) if edit[0] >= parse.offset)
    edits = dict.fromkeys(islice(found, MOST_EDITS + 1))
    if len(edits) > MOST_EDITS:
        return None
    texts = (_edited(padded, edit)[parse.offset :] for edit in edits)
    parses = ((text, engine.parser.read(text, passage)[0]) for text in texts)
    true = list(islice((pair for pair in parses if rule(pair[1], engine.grid).verdict == "supported"), 2))
    return true[0][0] if len(true) == 1 and not _is_guessed(true[0][1]) else None


def _is_guessed(parse: Parse) -> bool:
    return any(isinstance(claim, Readings) and not claim.complete for claim in parse.claims)


def _named(parse: Parse) -> set[tuple[Side, int]]:
    return {(term.side, member) for term in parse.terms if isinstance(term, Names) for member in term.members}


def _may_be_misread(parse: Parse, ruling: Ruling, grid: Grid) -> bool:
    """Whether a wrong number is right for another label, where the label was inferred and not named."""
    named = _named(parse)
    return any(
        mistake.spot and (side, mistake.spot[side]) not in named
        for outcome in ruling.outcomes
        for mistake in outcome.numbers
        for side, _ in _twins(mistake, grid)
    )


def _edits(sentence: str, parse: Parse, ruling: Ruling, engine: Engine) -> Iterator[Edit]:
    grid, labels, named = engine.grid, [], _named(parse)
    for outcome in ruling.outcomes:
        labels += outcome.members
        estimated = any(grid.slack(spot) for spot in outcome.spots if grid.value(spot))
        for mistake in outcome.numbers:
            labels += _twins(mistake, grid)
            yield from _number(
                sentence, _roughly(mistake, grid) if estimated else mistake, estimated=estimated
            )
    for term in parse.terms:
        written = sentence[term.start : term.end]
        if isinstance(term, Names):
            for mention in (m for m in term.mentions if m.start >= parse.offset):
                for side, member in labels:
                    if side is term.side and (side, member) not in named:
                        yield _label(sentence, mention.start, mention.end, engine.wording.name(side, member))
        elif isinstance(term, Word) and not term.echo and (opposite := _opposites().get(written.lower())):
            if term.role != "top" or term.determiner:  # "Least Democrats" is no opposite of "most"
                yield term.start, term.end, opposite.capitalize() if written[0].isupper() else opposite
        elif isinstance(term, Word) and term.role == "ordinal" and written:
            yield from ((term.start, term.end, ordinal(o.place)) for o in ruling.outcomes if o.place > 1)


def _roughly(mistake: Mistake, grid: Grid) -> Mistake:
    """With no more digits than the eye can read, however many the wrong number had."""
    if not (mistake.spot and mistake.true):
        return mistake._replace(true=two_figures(mistake.true))
    amount = grid[mistake.spot].amount
    return mistake._replace(true=by_eye(amount, grid.slack(mistake.spot)).value * mistake.true / amount)


def _number(sentence: str, mistake: Mistake, *, estimated: bool) -> Iterator[Edit]:
    """The true number, in the scale and style of the wrong one."""
    amount, true, spot = mistake
    if not amount.span or amount.is_bound or (true < 0) != (amount.value < 0):
        return
    start, end = amount.span
    scale, word = amount.scale, ""
    written = re.match(rf" (?:{'|'.join(words('wording')['scales'])})\b", sentence[end:])
    if written and not 1 <= abs(true) / scale < 1e4:  # the scale word is wrong too
        (scale, word), end = scale_of(true), end + written.end()
    elif scale > 1 and not 0.1 <= abs(true) / scale < 1e5:
        return
    number, step = abs(true) / scale, amount.step / amount.scale or 1
    # A cell is given whole, or to three figures after a hedge. A result is given in brief.
    finest = number / (10 if not spot else 1e4 if amount.hedge == "exactly" else 100)
    while step > finest > 0 and not math.isclose(round(number / step) * step, number):
        step /= 10
    if amount.hedge in ("nearly", "just over") and math.isclose(round(number / step) * step, number):
        return  # it is not nearly that, but that
    cents = amount.kind == "currency" and scale == 1 and not estimated
    step = min(step, CENT) if cents and step < 1 else step
    grouped = not (sentence[start:end].isdecimal() and end - start > 3)
    text = digits(number, step, grouped=grouped, cents=cents)
    text = f"{text} {word}".strip()
    sign = re.search(r"[^\w\s(*_]*$", sentence[:start])
    if (
        estimated and amount.hedge == "exactly" and sign and not sentence[:start].endswith("about ")
    ):  # an estimate is worded as one
        yield sign.start(), end, words("wording")["hedges"]["about"].format(sign[0] + text)
    else:
        yield start, end, text


def _twins(mistake: Mistake, grid: Grid) -> Iterator[tuple[Side, int]]:
    """The labels that do have the value which a sentence gave to another."""
    for side in Side if mistake.spot else ():
        assert mistake.spot
        line = grid.line(side, mistake.spot[side.other])
        fitting = (m for m in line.members if verify(Value(line.spot(m), mistake.amount), grid).holds)
        yield from ((side, member) for member in islice(fitting, 2))


def _label(sentence: str, start: int, end: int, name: str) -> Edit:
    """A label with the article that it takes, in place of another with its own."""
    if article := re.search(r"\b[Tt]he $", sentence[:start]):
        named = sentence[start:end]
        is_own = named in words("style")["with_article"] or name.startswith("the ")
        start = article.start() if is_own else start
    if sentence[start:end].islower() and name.istitle() and not tokenize(name)[0].place:
        name = name.lower()  # as the writer had it: "men", not "Men"
    opens = not any(character.isalpha() for character in sentence[:start])
    return start, end, name[0].upper() + name[1:] if opens and name.startswith("the ") else name


def _edited(sentence: str, edit: Edit) -> str:
    start, end, text = edit
    before = sentence[:start]
    if (article := re.search(r"\b([Aa])n? $", before)) and text[0].isalnum():
        before = f"{before[: article.start()]}{article[1]}{'n' if _TAKES_AN.match(text) else ''} "
    return before + text + sentence[end:]


@cache
def _opposites() -> dict[str, str]:
    pairs: dict[str, str] = words("synonyms")["opposites"]
    return {down: up for up, down in reversed(pairs.items())} | pairs
