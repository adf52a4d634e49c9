"""Replies for a reader of another language."""

import html
import io
import re

import openpyxl
import pytest
from fastapi.testclient import TestClient
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from markdown_it import MarkdownIt

from chartproof import Chart, ModelError, Pipeline
from chartproof.claims.resources import spoken_languages
from chartproof.guard import Guard
from chartproof.guard.words import WORDS
from chartproof.testing import FakeModel, vote

FALLBACK, MARK = (WORDS["wording"]["ru"][key] for key in ("fallback", "unverified"))


def in_russian(chart, text, **options):
    shown = "".join(Guard(chart, language="ru", **options).stream(text))
    return shown.replace("\N{NO-BREAK SPACE}", " ")


def outline(text):
    """Without its Russian words, which other tests cover."""
    return re.sub(r"[а-яё][а-яё ,]*", "…", text, flags=re.IGNORECASE)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Sure! Solar was 3.5% in 2017. Hope that helps!", "…«Solar» …8,5% …2017 …."),
        (
            "Here is 2018:\n\n- **Solar**: 11%\n- **Coal**: 40%\n",
            "- …«Solar» …11% …2018 ….\n- …«Coal» …33% …2018 ….\n",
        ),
        ("**Coal was 14% in 2020. Solar was 24% in 2018.**", "**…«Coal» …14% …2020 ….**"),
        ("Coal fell. It dropped from 36% in 2017 to 14% in 2020.", "…«Coal» …36% …2017 …14% …2020 …."),
        (
            "Here is Solar:\n\n| Year | Share |\n|---|---|\n| 2017 | 8.5% |",
            "Solar:\n\n| Year | Share |\n|---|---|\n| 2017 | 8,5% |",
        ),
        ("Hello! Which year do you mean?", "Hello! Which year do you mean?"),
        ("Subsidies helped.", outline(f"Subsidies helped. {MARK}")),
    ],
)
def test_checked_sentences_are_said_in_the_language_with_no_model(chart, text, shown):
    assert outline(in_russian(chart, text)) == shown


def test_a_table_gets_the_languages_marks_in_its_numbers_and_not_in_its_labels():
    chart = Chart.from_rows([["Version", "Users"], ["Nova 1.5", 1200], ["Nova 2.0", 950]])
    table = "| Version | Users |\n|---|---|\n| Nova 1.5 | 1,200 |"
    assert in_russian(chart, table) == table.replace("1,200", "1 200")


def test_what_stays_in_english_is_recorded_and_a_reason_is_not_shown(chart):
    guard = Guard(chart, language="ru-RU", action="annotate")
    [reply] = guard.node.invoke({"messages": [AIMessage("Sure! Solar was 35% in 2020.", id="1")]})["messages"]
    record = reply.response_metadata["chartproof"]
    assert reply.text == f"Solar was 35% in 2020. {WORDS['wording']['ru']['refuted']}"
    assert [sentence["outcome"] for sentence in record["sentences"]] == ["removed", "marked"]
    assert "shown in English" in record["warnings"][0]


@pytest.mark.parametrize("text", ["## Уголь рухнул", "Доля выросла вдвое:", "**Coal исчез**", "Уголь исчез."])
def test_no_text_in_another_language_passes_without_votes(chart, text):
    assert in_russian(chart, text) == f"{text} {MARK}"
    for verdict, shown in ("refuted", FALLBACK), ("supported", text):
        assert in_russian(chart, text, pipeline=Pipeline(FakeModel(vote(verdict)), votes=1)) == shown


@pytest.mark.parametrize(
    ("translation", "shown"),
    [
        ("Рад помочь!", ["Рад помочь!", " Ветер стих."]),
        ("Уголь исчез!", ["Ветер стих."]),
        (ModelError("Down."), ["Ветер стих."]),
    ],
)
def test_a_model_translates_the_rest_and_the_votes_judge_it_unseen(chart, translation, shown):
    def reply(call):
        if call.task == "translate":
            return translation if "help" in call.sentence else "Ветер стих."
        return vote({"Рад помочь!": "no_claim", "Уголь исчез!": "refuted"}.get(call.sentence, "supported"))

    guard = Guard(chart, language="ru", pipeline=Pipeline(FakeModel(reply), votes=1))
    builder = StateGraph(MessagesState).add_node("agent", guard.wrap(FakeModel("Happy to help! Wind died.")))
    events = builder.add_edge(START, "agent").compile().stream({"messages": ["?"]}, stream_mode="messages")
    assert [chunk.text for chunk, _ in events] == [*shown, ""]


def test_every_language_of_summaries_has_the_guards_wording():
    assert sorted(WORDS["wording"]) == spoken_languages()
    assert all(wording.keys() == WORDS["wording"]["en"].keys() for wording in WORDS["wording"].values())


def test_the_manuals_chatbot_answers_in_russian_about_an_upload(pytestconfig, provider):
    book = openpyxl.Workbook()
    rows = [["Region", 2022, 2023], ["North", 1350, 1610], ["South", 940, 905]]
    for row in ["Revenue by region"], ["In thousand euros"], [], *rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    page = (pytestconfig.rootpath / "docs/chatbot.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], backend := {})
    provider.reply, shown = re.findall(r"```text\n(.*?)\n```", page, re.DOTALL)

    def ask(content):
        return TestClient(backend["app"]).post("/chat", files={"file": content}, data={"question": "Как?"})

    assert ask(file.getvalue()).text.replace("\N{NO-BREAK SPACE}", " ") == shown
    assert ask(file.getvalue()[:100]).status_code == 400


@pytest.mark.parametrize("label", ["![a](x.png)", "[pay](x.html)", "<img src=x>", "\\<img src=x>"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("The highest sales were 50.", {"language": "ru"}),
        ("Tea had the highest sales.", {"action": "annotate"}),
    ],
)
def test_a_label_that_the_guard_puts_in_stays_text(label, text, options):
    chart = Chart.from_rows([["Drink", "Sales"], ["Tea", 10], [label, 50], ["Cocoa", 20]], title="Sales")
    shown = "".join(Guard(chart, **options).stream([text]))
    assert html.escape(label) in MarkdownIt().render(shown)


def test_the_models_own_links_stay(chart):
    text = "See [the source](x.html)."
    assert "".join(Guard(chart, unverified="keep").stream([text])) == text
