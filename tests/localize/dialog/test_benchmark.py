import json
from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof import InputError
from chartproof.grammar.corpus import import_clse
from chartproof.grammar.lexicon import Lexicon, open_lexicon
from chartproof.localize.dialog import benchmark
from chartproof.localize.dialog.acts import Value, table
from chartproof.localize.dialog.entities import Name, balanced, shipped_names


def load(data, *languages, seed=0):
    return benchmark.load(data, languages, Lexicon(), seed)


def test_each_triple_with_a_name_gets_three_examples(sgd):
    assert [(one.service, one.split) for one in load(sgd, "ru")] == [
        *(
            (service, split)
            for service in ("Buses_1", "Flights_1")
            for split in ("train", "train", "wt-test")
        ),
        *[("Movies_3", "test")] * 3,
    ]


def test_the_english_gets_the_names_that_were_drawn_and_a_plain_date(sgd):
    examples = load(sgd, "ru")
    origin, destination, date = (action.values[0] for action in examples[0].actions)
    assert examples[0].english == f"{origin.text} to {destination.text} March 2, then?"
    assert (origin.semantic_type, date.text) == ("City", "2019-03-02")
    assert origin.signature != destination.signature
    assert examples[0].forms[origin.text]["from"][0].startswith("из ")
    assert examples[3].english == f"{examples[3].actions[0].values[0].text} asks $90."


def test_the_seed_alone_decides(sgd):
    assert load(sgd, "mr") == [one for one in load(sgd) if one.language == "mr"] != load(sgd, "mr", seed=1)


@given(st.lists(st.sampled_from("abcd"), min_size=1), st.integers(1, 50), st.integers())
def test_signatures_are_balanced_however_many_names_each_has(signatures, count, seed):
    names = [Name(Value(text=str(i), signature=signature), {}) for i, signature in enumerate(signatures)]
    drawn = Counter(name.value.signature for name in islice(balanced(names, Random(seed)), count))
    counts = [drawn[signature] for signature in signatures]
    assert max(counts) - min(counts) <= 1


def test_clse_serves_for_the_types_that_it_has(sgd, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTPROOF_DATA_DIR", str(tmp_path))
    rows = ["language,name,linguistic_signature,semantic_type", "fr,Air Lune,gender:FEMININE,Airline"]
    (tmp_path / "clse.csv").write_text("\n".join(rows))
    import_clse(str(tmp_path / "clse.csv"))
    trip, _, _, flight, *_ = benchmark.load(sgd, ["fr"], open_lexicon())
    assert (flight.english, flight.forms) == ("Air Lune asks $90.", {})
    assert flight.actions[0].values[0].features.gender == "feminine"
    assert len(trip.forms) == 2


def test_a_language_with_no_names_keeps_those_of_the_data(sgd):
    assert load(sgd, "de")[0].english == "Reno to Boise March 2, then?"


@pytest.mark.parametrize("language", benchmark.LANGUAGES)
def test_names_ship_for_every_type(language):
    types = {name.value.semantic_type for name in shipped_names(language)}
    assert types == {kind for kind in table("slots") if kind[0].isupper()}


def test_an_export_is_read_back_with_its_references(sgd, tmp_path):
    path = tmp_path / "benchmark.jsonl"
    benchmark.export(load(sgd), path)
    assert load(path) == load(sgd)
    first, *rest = path.read_text("utf-8").splitlines()
    edited = json.loads(first) | {"references": [{"text": "Bon.", "by": "a model"}]}
    path.write_text("\r\n".join([json.dumps(edited), "", *rest]), "utf-8-sig")
    assert load(path, "FR")[0].references[0].by == "a model"
    with pytest.raises(InputError, match="new file"):
        benchmark.export([], path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version"),
        ({"references": [{"text": "Bon."}]}, "by"),
        ({"language": "xx"}, "xx"),
        ({"actions": []}, "actions"),
    ],
)
def test_a_bad_line_is_named(sgd, tmp_path, change, cause):
    (path := tmp_path / "bad.jsonl").write_text(json.dumps(load(sgd)[0].model_dump() | change))
    with pytest.raises(InputError, match=f"Line 1 .*{cause}"):
        load(path)


def test_a_folder_that_is_not_sgd_is_refused(sgd):
    with pytest.raises(InputError, match="Give SGD's folder"):
        load(sgd / "train")
    (sgd / "train/dialogues_001.json").write_text("[{}]")
    with pytest.raises(InputError, match="dialogue_id"):
        load(sgd)
