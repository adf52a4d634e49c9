"""What holds alike in the languages that have rules of their own and no morphology library."""

import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError, inflect
from chartproof.grammar.builtin import builtin
from chartproof.grammar.entities import Ask, Entity, Features
from chartproof.grammar.language import grammar_of, table

pytestmark = pytest.mark.parametrize("language", ["en", "de", "mr", "tr"])

# Pieces that the rules look for, to be joined in any order.
PIECES = "The|of|Islands|'s|Die|und|die|Rotes|Meer|EU|ा|े|्|बेटे|डॉ.|İ|I|0|²|Gölü| | | |-|(|)"


def asks(language):
    cases = [Ask(case=case) for case in grammar_of(language).cases]
    return cases + [Ask(relation=word) for word in ("in", "to", "from")]


def test_no_region_is_a_guess(language):
    grammar = grammar_of(language)
    for code, name in Locale(language).territories.items():
        if code not in ("XA", "XB", "ZZ"):
            region = builtin(name.replace("’", "'"), language, None)
            assert not grammar.features(region)[1], name
            assert not any(grammar.inflect(region, ask).guess for ask in asks(language)), name


def test_an_unknown_case_is_refused(language):
    with pytest.raises(InputError, match=r"no case 'partitive'.*genitive"):
        inflect("X", language, case="partitive")


@given(
    name=st.text() | st.lists(st.sampled_from(PIECES.split("|"))).map("".join),
    features=st.sampled_from([{}, {"article": True}, {"declinable": True}, {"number": "plural"}]),
    data=st.data(),
)
def test_any_text_gets_an_answer(language, name, features, data):
    grammar = grammar_of(language)
    kind = data.draw(st.sampled_from([None, "Person", *table(language, "frames")]))
    adposition = st.builds(Ask, preposition=st.text()) | st.builds(Ask, postposition=st.text())
    ask = data.draw(st.sampled_from(asks(language)) | adposition)
    entity = Entity(name=name, language=language, semantic_type=kind, features=Features(**features))
    assert grammar.inflect(entity, Ask()).text == name
    assert grammar.inflect(entity, ask).text or not name.strip()
    assert name in (grammar.frame(entity, ask) or name)
    known, _ = grammar.features(entity)
    assert known.gender and known.number
    assert grammar.agree(name, known, None).text or not name
