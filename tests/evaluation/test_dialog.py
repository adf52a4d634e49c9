import sys

import pytest

from chartproof import InputError, ModelError, loop
from chartproof.evaluation.dialog import evaluate
from chartproof.grammar.lexicon import Lexicon
from chartproof.llm import Client
from chartproof.localize.dialog.acts import Action, Value
from chartproof.localize.dialog.benchmark import Example, Reference
from chartproof.testing import FakeModel

RIGHT = "Vous allez au Havre. Cela coûte 90,00 $US."
EXAMPLE = Example(
    version=1,
    id="a",
    split="wt-test",
    language="fr",
    service="Buses_1",
    english="To Le Havre, for $90.",
    actions=[
        Action(act="INFORM", slot="to_city", values=[Value(text="Le Havre", semantic_type="City")]),
        Action(act="INFORM", slot="fare", values=[Value(text="90")]),
    ],
    forms={"Le Havre": {"": ["Le Havre"], "to": ["au Havre"]}},
)


def scores(system, reply="", examples=(EXAMPLE,), **options):
    [found] = loop.run(evaluate(examples, [system], Lexicon(), Client(FakeModel(reply)), **options)).scores
    return found


def changed(**fields):
    return EXAMPLE.model_copy(update=fields)


@pytest.mark.parametrize(
    ("system", "reply", "answered", "slots", "names"),
    [
        ("inflect", "", 1, 2, 1),
        ("tmpl", "", 1, 2, 0),
        ("tmpl+G", RIGHT, 1, 2, 1),
        ("nmt", "Au Havre, pour 80 $.", 1, 1, 1),
        ("nmt", "Le Havre est à 90 $.", 1, 2, 1),
        ("nmt", "À Le Havre, pour 90 $.", 1, 2, 0),
        ("d2t", "Au Mans, pour 90 $.", 1, 1, 0),
        ("d2t", "", 0, 0, 0),
    ],
)
def test_slots_and_name_forms(system, reply, answered, slots, names):
    found = scores(system, reply)
    assert (found.answered, found.slot_accuracy, found.name_form_accuracy) == (answered, slots / 2, names)
    assert (found.bleu, found.chrf, found.references_by) == (None, None, [])


def test_a_model_that_never_answers_is_an_error_and_no_score():
    with pytest.raises(ModelError, match="Every request"):
        scores("nmt", OSError("gone"))


def test_our_own_forms_are_judged_by_the_labels():
    assert scores("inflect", examples=[changed(forms={"Le Havre": {"to": ["en Havre"]}})]).names_right == 0
    assert scores("inflect", examples=[changed(forms={"Le Havre": {"from": ["du Havre"]}})]).names == 0


def test_overlap_is_measured_where_there_are_references():
    right, other = Reference(text=RIGHT, by="one model"), Reference(text="Non.", by="another model")
    examples = [changed(references=[right]), changed(references=[other, right]), EXAMPLE]
    found = scores("inflect", examples=examples)
    assert (found.items, found.referenced, found.references_by) == (3, 2, ["another model", "one model"])
    assert (found.bleu, found.chrf) == pytest.approx((1, 1))
    assert 0 < scores("tmpl", examples=examples).bleu < 0.9


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sacrebleu", None)
    assert scores("tmpl").items == 1
    with pytest.raises(InputError, match=r"pip install 'chartproof\[eval\]'"):
        scores("tmpl", examples=[changed(references=[Reference(text=RIGHT, by="a model")])])


def test_items_are_chosen_by_part_and_limit_and_never_from_train():
    examples = [changed(id=str(number)) for number in range(9)] + [changed(split="train")]
    sizes = [scores("tmpl", examples=examples, part=part).items for part in ("all", "tune", "held-out")]
    assert sizes[0] == sizes[1] + sizes[2] == 9 and 0 not in sizes
    assert scores("tmpl", examples=examples, limit=2).items == 2
    with pytest.raises(InputError, match="no items"):
        scores("tmpl", examples=examples[-1:])
