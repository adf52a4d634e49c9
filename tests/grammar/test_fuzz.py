"""Whatever a user gives ends in a result or in a short InputError."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chartproof import InputError, inflect, rendering
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.signature import attributes, features_in
from chartproof.grammar.sources import read_lexicon

LEXICON = 'version = 1\n[ru]\n"Ольхон" = { forms = { genitive = "Ольхона" }, prepositions = { in = "на" } }\n'


def joined(*pieces, most=6):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=most).map("".join)


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except InputError as error:
        message = str(error)
    assert 0 < len(message) < 1500
    return None


@given(joined("Noun.", "number", ":", "PLURAL", ",", " ", "locative_preposition:", "PREP_A", "é", "\n"))
def test_any_signature(signature):
    if features := outcome(features_in, signature, "fr"):
        assert (features.number == "plural") == (("number", "PLURAL") in attributes(signature))


@given(st.integers(0, len(LEXICON)), joined(*'"[]{}=,.\n\0', "1", "true", "forms", most=2))
@example(10, "[" * 5000)
@example(10, "1" * 5000)
@example(12, "a" * 5000 + " = 1\n")
def test_any_damage_to_a_lexicon(tmp_path_factory, at, inserted):
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_text(LEXICON[:at] + inserted + LEXICON[at:], encoding="utf-8")
    assert all(entity.name and entity.language == "ru" for entity in outcome(read_lexicon, path) or ())


@given(joined("x", "n", "1e308", "|number", "|date", "|listed", "|agree(x)", "|upper", "**", "~", "[", "]"))
def test_any_expression_leaves_a_value_as_text(expression):
    values = {"x": "{{ 6 * 7 }}", "n": 1.5}
    result = outcome(rendering, f"{{{{ {expression} }}}}", "fr", values, lexicon=Lexicon())
    assert result is None or "42" not in result.text


@pytest.mark.parametrize("feature", ["forms", "shapes"])
def test_an_empty_form_is_refused(feature):
    with pytest.raises(InputError, match=feature):
        inflect("Тула", "ru", case="genitive", features={feature: {"genitive": ""}})
