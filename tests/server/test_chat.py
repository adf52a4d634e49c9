"""The official openai client, unchanged."""

import base64
import re

import openai
import pytest

from chartproof import ModelError, Pipeline, Summary
from chartproof.server import service
from chartproof.testing import FakeModel

TABLE = "Describe this:\n```csv\nYear,Solar\n2018,21%\n2019,26%\n```"


def connect(client, key="none"):
    own = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{client.base_url}/v1", api_key=key, http_client=own)


def ask(client, content, key="none", **options):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": content}]
    return connect(client, key).chat.completions.create(model="chartproof", messages=messages, **options)


def picture(url, text="Describe this chart."):
    return [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url, "detail": "low"}}]


@pytest.fixture
def image(png):
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def test_an_image_gets_a_checked_summary_with_its_warnings(client, image, png):
    completion = ask(client, picture(image), temperature=1.5)
    summary = Summary.model_validate(completion.chartproof)
    assert summary.model_dump_json() == client.post("/v1/summarize", files={"file": png}).text
    assert completion.choices[0].message.content == f"{summary.text}\n\nWarning: It is blurred."
    assert (completion.choices[0].finish_reason, completion.usage.total_tokens) == ("stop", 0)
    openai.types.chat.ChatCompletion.model_validate(completion.to_dict())


def test_a_stream_gives_the_same_text_in_pieces(client, image):
    *chunks, last = ask(client, picture(image), stream=True, stream_options={"include_usage": True})
    pieces = [chunk.choices[0].delta.content or "" for chunk in chunks]
    assert "".join(pieces) == ask(client, picture(image)).choices[0].message.content
    assert len([piece for piece in pieces if piece]) > 2
    assert [chunk.choices[0].finish_reason for chunk in chunks][-2:] == [None, "stop"]
    assert last.usage.total_tokens == 0 and len({chunk.id for chunk in chunks}) == 1


def test_the_clients_stream_helper_assembles_the_reply(client):
    messages = [{"role": "user", "content": TABLE}]
    with connect(client).chat.completions.stream(model="any", messages=messages) as stream:
        assert "26%" in stream.get_final_completion().choices[0].message.content


@pytest.mark.parametrize(
    ("text", "options", "language"),
    [
        ("Describe it in French, please.", {}, "fr"),
        ("Sales in French regions?", {}, "en"),
        ("In French", {"extra_body": {"language": "de"}}, "de"),
    ],
)
def test_the_language_can_be_asked_for(client, image, text, options, language):
    assert ask(client, picture(image, text), **options).chartproof["language"] == language


def test_a_follow_up_is_about_the_latest_chart(client):
    messages = [
        {"role": "user", "content": TABLE},
        {"role": "assistant", "content": None},
        {"role": "user", "content": "Now in Spanish."},
    ]
    summary = connect(client).chat.completions.create(model="chartproof", messages=messages).chartproof
    assert summary["language"] == "es" and "26" in summary["text"]


@pytest.mark.parametrize("stream", [False, True])
def test_what_cannot_be_done_is_a_bad_request(client, image, stream):
    for content, options, says in [
        ("Hello", {}, "No message holds a chart"),
        (picture(f"{client.base_url}/static/samples/museum.png"), {}, "links are not followed"),
        (picture(image) * 2, {}, "one chart at a time"),
        (picture(image), {"n": 3}, "'n'"),
        (picture(image), {"response_format": {"type": "json_object"}}, "response_format"),
        (picture(image[:80]), {}, "damaged"),
    ]:
        with pytest.raises(openai.BadRequestError, match=says):
            ask(client, content, stream=stream, **options)


def test_the_key_is_the_clients_api_key(serve):
    client = serve(key="sesame")
    assert [model.id for model in connect(client, "sesame").models.list()] == ["chartproof"]
    assert connect(client, "sesame").models.retrieve("chartproof").id == "chartproof"
    with pytest.raises(openai.AuthenticationError):
        ask(client, TABLE, key="wrong")


def test_a_message_never_reaches_the_hosts_model(serve):
    model = FakeModel("Solar rose from 21% to 26%.")
    completion = ask(serve(Pipeline(model, candidates=1)), f"Write a poem about otters.\n{TABLE}")
    assert completion.choices[0].message.content == "Solar rose from 21% to 26%."
    assert model.calls and not any("otters" in str(call.messages) for call in model.calls)


def test_a_failed_model_is_not_tried_again_by_the_client(serve):
    client = serve(Pipeline(FakeModel(ModelError("The model is down."))))
    with pytest.raises(openai.InternalServerError, match="is down"):
        ask(client, TABLE)
    assert '{route="/v1/chat/completions",status="502"} 1.0' in client.get("/metrics").text


def test_an_error_in_mid_stream_is_raised(serve, reader, image, monkeypatch):
    monkeypatch.setattr(service, "PING_SECONDS", 0.02)
    reader.may_finish.clear()
    stream = ask(serve(deadline=1), picture(image), stream=True)
    with pytest.raises(openai.APIError, match="no result within"):
        list(stream)


def test_the_manuals_examples_run(client, pytestconfig, monkeypatch, capsys):
    monkeypatch.chdir(pytestconfig.rootpath)
    page = (pytestconfig.rootpath / "docs/server.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(examples.replace("http://127.0.0.1:8000", str(client.base_url)), names := {})
    assert "Le graphique" in capsys.readouterr().out
    assert "/v1/check" in names["app"].openapi()["paths"]


def test_a_label_asks_for_no_language_and_opens_no_image(client):
    table = "```\nKind,Loans\nBooks in French,12\n![a](x.png),30\n```"
    reply = ask(client, table)
    assert reply.chartproof["language"] == "en" and "![a](x.png)" in reply.chartproof["text"]
    assert "![a]\\(x.png)" in reply.choices[0].message.content
    assert ask(client, f"{table}\nIn German, please.").chartproof["language"] == "de"
