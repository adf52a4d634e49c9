import json
import re
import shlex

import pytest

from chartproof.graphs.stages import Stages
from chartproof.llm import Client
from chartproof.testing import FakeModel

ACTS = ["CONFIRM(hotel_name, number_of_days)", "--set", "hotel_name=Астория", "--set", "number_of_days=5"]


@pytest.fixture
def model(monkeypatch):
    def use(replies):
        monkeypatch.setattr(Stages, "_connect", lambda *_: Client(fake))
        fake = FakeModel(replies)
        return fake

    return use


def test_a_template(cli):
    run = cli("localize", '{{ city | relation("in") }}', "--lang", "fr", "--set", "city=Le Havre")
    assert (run.status, run.out, run.err) == (0, "au Havre\n", "")


def test_a_guess_is_warned_of(cli):
    run = cli("localize", '{{ x | relation("in") }}', "--lang", "ru", "--set", "x=Квендль", "--json")
    assert "is a guess" in json.loads(run.out)["warnings"][0] and "is a guess" in run.err


def test_a_text_is_translated_by_sentence_with_its_names(cli, model):
    replies = {"Fly to {A}.": "Envolez-vous {A|relation=to}.", "Get {A} for {B}!": "Prenez {A} pour {B} !"}
    model(lambda call: replies[call.sentence])
    names = ["--set", 'St. Hague={"name": "Le Caire", "semantic_type": "City"}', "--set", "Sky Pass="]
    run = cli("localize", "Fly to St. Hague.\n\nGet Sky Pass for $1,200!", "--lang", "fr", *names)
    assert run.out == "Envolez-vous au Caire.\n\nPrenez «\xa0Sky Pass\xa0» pour 1\u202f200\xa0$ !\n"


@pytest.mark.parametrize("arguments", [["It costs 5."], [*ACTS, "--system", "d2t"]])
def test_a_model_that_fails_gives_no_text(cli, model, arguments):
    model("Eins.\nZwei.")
    run = cli("localize", *arguments, "--lang", "de")
    assert (run.status, run.out) == (3, "") and "not one line" in run.err


def test_dialogue_acts(cli):
    run = cli("localize", *ACTS, "--lang", "ru", "--system", "inflect")
    assert run.out == "Вы остановитесь в «Астории». Бронь на 5 ночей. Всё верно?\n"


def test_d2t_takes_its_examples_from_train(cli, model, sgd):
    fake = model("Хорошо.")
    assert cli("localize", *ACTS, "--lang", "ru", "--system", "d2t", "--train", sgd).out == "Хорошо.\n"
    assert "<examples>" in fake.calls[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "nothing to localize"),
        (["Hello."], "needs a model"),
        (["{{ city }}"], "'city' is undefined"),
        (["{{ 1 }}", "--service", "Hotels_1"], "Add --system"),
        ([*ACTS, "--system", "nmt"], "needs a model"),
        ([*ACTS, "--system", "best"], "no system 'best'"),
        ([*ACTS[:3], "--system", "tmpl"], "'number_of_days' has no value"),
        ([*ACTS, "--set", "city=Pau", "--system", "tmpl"], "No act has the slot 'city'"),
        (["SING", "--system", "inflect"], "no template in 'fr' says SING"),
        (["INFORM(date)", "--set", "date=soon", "--system", "inflect"], "not a date"),
        (["INFORM(wifi)", "--set", "wifi=maybe", "--system", "inflect"], "True or False"),
        (["INFORM(city)", "--set", 'city={"nom": 1}', "--system", "inflect"], "has a name"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("localize", *arguments, "--lang", "fr")
    assert (run.status, run.out) == (2, "") and cause in run.err


def test_eval_runs_the_systems_that_it_can(cli, model, sgd):
    def systems():
        result = json.loads(cli("eval", "dialog", sgd, "--lang", "fr", "--json").out)
        return [scores["system"] for scores in result["scores"] if scores["split"] == "test"]

    assert systems() == ["tmpl", "inflect"]
    model("Bien.")
    assert systems() == ["nmt", "d2t", "tmpl", "tmpl+G", "inflect"]


def test_eval_exports_and_says_whose_references_it_used(cli, sgd, tmp_path):
    path = tmp_path / "benchmark.jsonl"
    assert "27 examples" in cli("eval", "dialog", sgd, "--export", path).err
    assert cli("eval", "dialog", path).out == cli("eval", "dialog", sgd).out
    reference = '"references": [{"text": "Un film.", "by": "a model"}]'
    path.write_text(path.read_text("utf-8").replace('"references": []', reference), "utf-8")
    run = cli("eval", "dialog", path, "--lang", "fr")
    assert "BLEU" in run.out.splitlines()[0] and run.out.endswith("References by: a model.\n")


def test_the_manual_is_true(cli, pytestconfig, tmp_path, monkeypatch):
    page = (pytestconfig.rootpath / "docs/dialog.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    examples = re.findall(r"^\$ chartproof (.+)\n(.+)$", page.replace("\\\n", ""), re.MULTILINE)
    assert examples
    for command, expected in examples:
        assert cli(*shlex.split(command)).out.split() == expected.split()


@pytest.mark.parametrize("typed", ["12.50", "1E3", "null", "-0", "007", "NaN", "1e999", "5"])
def test_a_value_prints_as_it_was_typed(cli, typed):
    run = cli("localize", "{{ x }} {{ x ~ '' }}", "--lang", "en", "--set", f"x={typed}")
    assert run.out == f"{typed} {typed}\n"


def test_typed_values_still_count(cli):
    template = (
        "{{ x | number }} {{ x | plural('Tag', 'Tage') }} {{ x > 0.5 }} {{ x * 2 }} "
        "{{ range(n) | join }} {{ xs | listed }}{% if no %}!{% endif %}"
    )
    values = [f"--set={pair}" for pair in ("x=1.00", "n=2", 'xs=["a", 2.50]', "no=false")]
    assert cli("localize", template, "--lang", "de", *values).out == "1,00 Tage True 2.0 01 a und 2.50\n"


def test_a_value_that_is_not_text_gets_one_line(cli):
    run = cli("localize", "{{ name }}", "--lang", "fr", "--set", "name=a\udcff")
    assert (run.status, run.err.count("\n")) == (2, 1)
