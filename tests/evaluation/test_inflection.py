import json

import pytest

from chartproof.cli import main
from chartproof.evaluation.inflection import load

FEMININE = {"article": True, "gender": "feminine"}
ROWS = [
    ("de", "Quende", {"relation": "in"}, "in der Quende", {"features": FEMININE, "semantic_type": "City"}),
    ("de", "Bern", {"relation": "to"}, "gen Bern", {"also_accepted": ["nach Bern"]}),
    ("ru", "Орёл", {"case": "nominative"}, "Орел", {}),
    ("ru", "Москва", {"relation": "from"}, "из Москвы", {}),
    ("sv", "Gotland", {"relation": "in"}, "på Gotland", {}),
    ("en", "Bern", {"case": "ablative"}, "Bern", {}),
]


@pytest.fixture
def data(tmp_path):
    for language, name, ask, expected, more in ROWS:
        with (tmp_path / f"{language}.jsonl").open("a") as file:
            print(
                json.dumps({"language": language, "name": name, "ask": ask, "expected": expected} | more),
                file=file,
            )
    return tmp_path


def test_scores(data, capsys):
    assert main(["eval", "inflection", str(data), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    de, en, ru, sv = result["languages"].values()
    assert (result["items"], result["accuracy"], result["accuracy_pymorphy3"]) == (6, 4 / 6, None)
    assert (de["accuracy"], de["accuracy_name_only"], de["accuracy_verbatim"]) == (1, 0.5, 0.5)
    assert (ru["accuracy"], ru["accuracy_verbatim"], ru["accuracy_pymorphy3"]) == (1, 0.5, 1)
    assert (sv["share_guessed"], sv["accuracy_not_guessed"]) == (1, None)
    assert en["accuracy"] == 0
    assert "no case 'ablative'" in result["warnings"][0]


def test_the_table(data, capsys):
    main(["eval", "inflection", str(data), "--lang", "RU"])
    assert capsys.readouterr().out.splitlines()[1].split()[:6] == [
        "ru",
        "2",
        "100.0%",
        "100.0%",
        "50.0%",
        "100.0%",
    ]


def test_a_name_is_in_one_part(data):
    tune, held_out = ({item.name for item in load(data, part=part)} for part in ("tune", "held-out"))
    assert tune and held_out and tune ^ held_out == {row[1] for row in ROWS}


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no items"), ('\n{"name": "Bern"}', "Line 2"), ("[", "Line 1")]
)
def test_bad_data(text, cause, tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text(text)
    assert main(["eval", "inflection", str(tmp_path / "a.jsonl")]) == 2
    assert cause in capsys.readouterr().err
