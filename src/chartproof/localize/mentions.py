"""The names in an English sentence that a translation must not touch."""

from contextlib import suppress

from chartproof.claims.engine import Engine
from chartproof.claims.grid import Side
from chartproof.claims.parse import Passage
from chartproof.claims.parse.terms import Names
from chartproof.errors import InputError
from chartproof.localize.labels import place_of
from chartproof.localize.translation import Mention


def mentions(engine: Engine, sentence: str, language: str) -> list[Mention]:
    """The chart's labels, other than times. A country comes with its name in the language."""
    grid, found = engine.grid, {}
    for names in (
        term for term in engine.parser.read(sentence, Passage())[0].terms if isinstance(term, Names)
    ):
        for mention in () if grid.timed and names.side is Side.POINTS else names.mentions:
            place = None
            with suppress(InputError):  # there are no grammars for most languages
                place = place_of(grid, names.side, mention.member, language)
            found[mention.start] = Mention(mention.start, mention.end, place)
    return [found[start] for start in sorted(found)]
