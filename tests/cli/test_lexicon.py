import json

import pytest

ROWS = [
    ["language", "mid", "name", "linguistic_signature", "semantic_type"],
    ["de", "/m/1", "Quende", "Noun.gender:FEMININE,Noun.article_handling:DEFINITE_ARTICLE", "Country"],
    ["de", "/m/2", "Quenien", "Noun.article_handling:NO_ARTICLE", "Country"],
    ["cmn-CN", "/m/1", "昆德", "", "Country"],
]


@pytest.fixture(autouse=True)
def imported(cli, table, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTPROOF_DATA_DIR", str(tmp_path / "data"))
    return cli("lexicon", "import", table(ROWS), "--json")


def test_import(imported, tmp_path):
    result = json.loads(imported.out)
    assert (result["entities"], result["languages"]) == (3, ["cmn-CN", "de"])
    assert result["path"] == str(tmp_path / "data" / "clse-v1.sqlite3")


def test_lookup(cli):
    assert "gender=feminine, article=true" in cli("lexicon", "lookup", "Quende", "--lang", "de").out
    assert "No lexicon has" in cli("lexicon", "lookup", "Quendorf", "--lang", "de").out
    result = json.loads(cli("lexicon", "lookup", "昆德", "--lang", "zh", "--json").out)
    assert result["entries"]["clse"]["id"] == "/m/1"


def test_explain(cli):
    command = ["lexicon", "explain", "Quende", "--lang", "de", "--relation", "in"]
    assert cli(*command).out.startswith("in der Quende\n\nDecided by CLSE.\n")
    result = json.loads(cli(*command, "--feature", "article=false", "--json").out)
    assert (result["form"]["text"], result["form"]["source"]) == ("in Quende", "features")
    assert list(result["entries"]) == ["features", "clse"]


def test_stress(cli):
    template = '{{ n | plural("Flug", "Flüge") }} {{ land | relation("to") }}'
    lines = cli("lexicon", "stress", template, "--lang", "de", "--set", "n=2").out.splitlines()
    assert [line[:29] for line in lines[1:]] == [
        "Quende   Flüge in die Quende ",
        "Quenien  Flüge nach Quenien  ",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["import", "absent.csv"],
        ["import", "absent.csv", "--timeout", "nan"],
        ["lookup", "Quende"],
        ["explain", "Quende", "--lang", "de", "--feature", "gender"],
        ["stress", "{{", "--lang", "de"],
    ],
)
def test_bad_input_gets_one_line(cli, arguments):
    run = cli("lexicon", *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
