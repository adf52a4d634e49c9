import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError, ledger, loop, render
from chartproof.grammar.lexicon import Lexicon
from chartproof.llm import Client
from chartproof.localize.dialog import benchmark
from chartproof.localize.dialog.acts import Action, Role, Turn, Value, parse_acts, role_of
from chartproof.localize.dialog.entities import names_by_type
from chartproof.localize.dialog.facts import states
from chartproof.localize.dialog.requests import Request, localize
from chartproof.localize.dialog.systems import open_system
from chartproof.localize.dialog.templates import open_templates
from chartproof.testing import FakeModel, cut_off

TRIP = {
    "fr": {"origin": "Le Havre", "destination": "Paris", "people": "2"},
    "ru": {"origin": "Москва", "destination": "Тула", "people": "2"},
    "mr": {"origin": "ठाणे", "destination": "नाशिक", "people": "2"},
}
DRAFT = "Vous partez de Le Havre pour aller à Paris. C'est pour 2 personnes."
RIGHT = DRAFT.replace("de Le", "du")


def turn(language, act="INFORM", service="Buses_1", **slots):
    actions = [
        Action(
            act=act, slot=slot, values=[Value(text=text, semantic_type=role_of(service, slot).semantic_type)]
        )
        for slot, text in (slots or TRIP[language]).items()
    ]
    return Turn(language=language, service=service, actions=actions, english="From Le Havre, for 2.")


def say(name, turn, model=None, **options):
    with ledger.recording() as entries:
        system = open_system(
            name, turn.language, lexicon=Lexicon(), client=model and Client(model), **options
        )
        said = loop.run(system.say(turn))
    return said and said.text, entries.warnings


@pytest.mark.parametrize(
    ("language", "verbatim", "inflected"),
    [
        ("fr", DRAFT, RIGHT),
        ("ru", "из Москва в Тула.", "из Москвы в Тулу."),
        ("mr", "ठाणेहून नाशिकला", "ठाण्याहून नाशिकला"),
    ],
)
def test_the_same_templates_verbatim_and_inflected(language, verbatim, inflected):
    assert verbatim in say("tmpl", turn(language))[0]
    assert inflected in say("inflect", turn(language))[0]


@pytest.mark.parametrize("system", ["tmpl", "inflect"])
def test_a_turn_is_said_whole_or_not_at_all(system):
    assert say(system, turn("fr", origin="Paris", colour="red")) == (
        None,
        ["1 turn failed: no template in 'fr' says INFORM(colour)."],
    )


@pytest.mark.parametrize("language", benchmark.LANGUAGES)
def test_every_shipped_template_states_its_values_and_has_right_forms_to_meet(language):
    plain = {
        "date": "2019-03-01",
        "time": "19:30",
        "number": "21",
        "flag": "True",
        "word": "TV",
        "text": "Zed",
    }
    names = names_by_type(language, Lexicon())
    system = open_system("inflect", language, lexicon=Lexicon())
    for template in open_templates(language).templates:
        actions, forms = [], {}
        for act, slot in template.acts:
            kind = role_of("", slot.rstrip("+")).kind
            if kind in plain:
                values = [Value(text=plain[kind])] * bool(slot)
            else:
                chosen = names[kind][len(forms) :][: 1 + slot.endswith("+")]
                forms |= {name.value.text: name.forms for name in chosen}
                values = [name.value for name in chosen]
            actions.append(Action(act=act.replace("*", "INFORM"), slot=slot.rstrip("+"), values=values))
        asked = Turn(language=language, service=template.service, actions=actions)
        said = loop.run(system.say(asked))
        assert False not in [states(said.text, *pair, language, Lexicon()) for pair in asked.slot_values()]
        assert all(ask in forms[name] for name in forms for ask in said.asks[name]), template.key


def test_the_fullest_and_most_particular_template_is_chosen(tmp_path):
    (path := tmp_path / "own.toml").write_text("""
        version = 1
        language = "de"
        [templates]
        "*(origin)" = 'Ab {{ origin }}.'
        "@Trains *(origin)" = 'Zug ab {{ origin }}.'
        "*(origin, to_city)" = 'Von {{ origin }} {{ to_city | relation("to") }}.'
        "CONFIRM" = "Richtig?"
    """)
    for asked, expected in [
        (turn("de", origin="Ulm"), "Ab Ulm."),
        (turn("de", "CONFIRM", "Trains_1", from_city="Ulm"), "Zug ab Ulm. Richtig?"),
        (turn("de", service="Trains_1", to_city="Bonn", origin="Ulm"), "Von Ulm nach Bonn."),
    ]:
        assert say("inflect", asked, templates=[path])[0] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = ", "not a template file"),
        ('version = 2\nlanguage = "de"\n[templates]', "version"),
        ('version = 1\nlanguage = "de"\n[templates]\n"A(b" = "x"', "not a list of acts"),
        ('version = 1\nlanguage = "de"\n[templates]\n"A(b)" = "{{ b"', r"'A\(b\)': Line 1"),
        pytest.param("version = " + "[" * 5000, "not a template file", id="deep"),
        pytest.param("version = " + "1" * 5000, "not a template file", id="huge"),
        ('version = 1\nlanguage = "it"\n[templates]', "no dialogue templates in 'de'"),
    ],
)
def test_a_bad_template_file(tmp_path, text, cause):
    (path := tmp_path / "own.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        open_templates("de", [path])


def test_a_name_is_put_in_as_it_is_even_if_it_looks_like_a_stand_in():
    text, _ = say("tmpl", turn("fr", origin="Zqxxq", destination="Lyon"))
    assert text == "Vous partez de Zqxxq pour aller à Lyon."


@pytest.mark.parametrize("value", [None, [], [None]])
def test_null_is_no_value(value):
    request = Request(source="OFFER(hotel)", language="fr", system="inflect", values={"hotel": value})
    with pytest.raises(InputError, match="has no value"):
        loop.run(localize(request, None, Lexicon()))


@given(
    st.lists(
        st.tuples(st.sampled_from(["OFFER", "*"]), st.from_regex("[a-z_]{0,5}", fullmatch=True)), min_size=1
    )
)
def test_acts_are_read_as_they_are_written(acts):
    assert parse_acts(" ".join(f"{act}({slot})" if slot else act for act, slot in acts)) == acts


@pytest.mark.parametrize("language", TRIP)
def test_a_grammar_pass_may_mend_the_grammar(language):
    right, _ = say("inflect", turn(language))
    assert say("tmpl+G", turn(language), model := FakeModel(right)) == (right, [])
    assert model.calls[0].sentence == say("tmpl", turn(language))[0]


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("fr", "2", "3"),
        ("fr", "2", "-2"),
        ("fr", "Paris", "Parme"),
        ("fr", "du Havre pour aller à", "au Havre pour aller de"),
        ("fr", "C'est", "Ce n'est pas"),
        ("fr", " C'est pour 2 personnes.", ""),
        ("fr", "personnes", "chambres"),
        ("ru", "из Москвы в Тулу", "из Тулы в Москву"),
        ("mr", "ठाण्याहून नाशिकला", "ठाण्याला नाशिकहून"),
    ],
)
def test_a_grammar_pass_that_changes_a_fact_is_rejected(language, old, new):
    edited = say("inflect", turn(language))[0].replace(old, new)
    text, [warning] = say("tmpl+G", turn(language), FakeModel(edited))
    assert text == say("tmpl", turn(language))[0] and "changed more than the grammar" in warning


def test_nmt_is_unprotected():
    assert say("nmt", turn("fr"), model := FakeModel("Du Mans, pour 3.")) == ("Du Mans, pour 3.", [])
    assert model.calls[0].sentence == "From Le Havre, for 2."
    assert say("nmt", turn("fr"), FakeModel(cut_off("Du")))[0] is None


def test_d2t_is_shown_the_train_split_alone_and_no_english(sgd):
    examples = benchmark.load(sgd, ["fr"], Lexicon())
    _, [warning] = say("d2t", examples[2], model := FakeModel("Bien."), examples=examples)
    assert "templates word d2t's examples" in warning
    assert model.calls[0].count('"utterance"') == 4 and "Vous partez" in model.calls[0]
    assert "then?" not in model.calls[0]

    translated = [
        one.model_copy(update={"references": [benchmark.Reference(text=f"<{one.split}>", by="a model")]})
        for one in examples
    ]
    assert say("d2t", translated[2], model, examples=translated) == ("Bien.", [])
    assert "train>" in model.calls[1] and "test>" not in model.calls[1]


@pytest.mark.parametrize(
    ("kind", "value", "text", "expected"),
    [
        ("number", "4.40", "noté 4,4", True),
        ("number", "1180", "1 180,00 $", True),
        ("number", "2", "le 21", False),
        ("number", "4", "noté 4,4", False),
        ("number", "3", "३ fois", True),
        ("number", "0", "direct", None),
        ("date", "2019-03-01", "le 1er mars", True),
        ("date", "2019-03-01", "le 11 mars", False),
        ("date", "2019-03-01", "le 1er mai", False),
        ("time", "19:30", "à 19 h 30", True),
        ("time", "19:00", "à 7 h", True),
        ("time", "19:00", "à 19:30", False),
        ("time", "19:00", "le 7 mars", False),
        ("text", "12 Elm Street", "au 12, Elm street", True),
        ("flag", "True", "oui", None),
    ],
)
def test_whether_a_text_states_a_value(kind, value, text, expected):
    assert states(text, Role("slot", kind), Value(text=value), "fr", Lexicon()) is expected


@given(st.decimals("0.01", 10**9, places=2), st.sampled_from(["fr", "ru", "mr", "de", "en"]))
def test_a_number_is_found_in_any_format_and_no_other_is(amount, language):
    text = render("{{ n | number }}", language, n=amount)
    found = [
        states(text, Role("n", "number"), Value(text=str(n)), language, Lexicon())
        for n in (amount, amount + 1)
    ]
    assert found == [True, False]
