"""A multimodal model as the de-renderer."""

import io
import json
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from PIL import Image

from chartproof import ChartproofError, InputError, ModelError, Pipeline, loop
from chartproof.derender.vision import Vision, _data_url
from chartproof.llm import Client
from chartproof.prompts import Library, render
from chartproof.testing import FakeModel, cut_off

pytestmark = pytest.mark.usefixtures("no_backoff")

IMAGE = Image.radial_gradient("L").convert("RGB")
PIXELS = _data_url(IMAGE)[100:140]
ROWS = [["2021", "12.50"], ["2022", ""], ["2023", "17"]]


def answer(**fields):
    usual = {
        "kind": "chart",
        "title": "Tea sold",
        "unit": "",
        "scale": "",
        "printed": True,
        "ticks_only": False,
    }
    return json.dumps(usual | {"header": ["Year", "Tea"], "rows": ROWS} | fields)


def read(model, image=IMAGE):
    return loop.run(Vision(model if isinstance(model, Client) else Client(model)).transcribe(image))


def test_every_route_sends_the_image_and_logs_none_of_it(server, connect, entries, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "LiteLLM")
    runs = RunCollectorCallbackHandler()
    server.answer = lambda request: request.chat(answer())
    assert read(connect(callbacks=[runs])).body == ROWS
    [request] = server.requests
    assert PIXELS in json.dumps(request.body["messages"][-1]["content"][0])
    assert (entries.usage.requests, entries.usage.input_tokens, entries.prompts[0].name) == (1, 100, "read")
    assert "[image]" in str(runs.traced_runs[0].inputs)
    assert PIXELS not in caplog.text + str(runs.traced_runs)


def test_a_langchain_model_gets_the_image_and_a_parents_callbacks_do_not():
    model, runs = FakeModel(answer()), RunCollectorCallbackHandler()
    RunnableLambda(lambda _: read(model).title).invoke(None, {"callbacks": [runs]})
    assert Image.open(io.BytesIO(model.calls[0].image)).tobytes() == IMAGE.tobytes()
    assert model.calls[0].task == "read"
    [call] = runs.traced_runs[0].child_runs
    assert "Tea sold" in str(call.outputs) and PIXELS not in str(call)


@pytest.mark.parametrize(
    ("size", "sent"), [((4000, 1000), (1568, 392)), ((2000, 2000), (1072, 1072)), ((9000, 2), (1568, 1))]
)
def test_a_large_image_is_scaled_down(size, sent):
    read(model := FakeModel(answer()), Image.new("RGB", size))
    assert Image.open(io.BytesIO(model.calls[0].image)).size == sent


@pytest.mark.parametrize(
    "reply",
    [
        f"Here you are:\n```json\n{answer()}\n```\nAnything {{else}}?",
        '{"title": "Tea sold", "printed": true, "unit": null, "header": ["Year", "Tea"],'
        ' "rows": [[2021, 12.50], [2022, null], [2023, 17]]}',
    ],
)
def test_a_reply_need_not_keep_to_the_schema(reply):
    assert read(FakeModel(reply)) == read(FakeModel(answer()))


def test_estimates_and_ticks_reach_the_chart():
    chart = read(FakeModel(answer())).chart()
    assert not (chart.estimated or chart.sampled)
    for reply in (answer(printed=False, ticks_only=True), answer(printed=None, ticks_only=None)):
        chart = read(FakeModel(reply)).chart()
        assert chart.estimated and chart.sampled


@pytest.mark.parametrize(
    ("fields", "title", "scale", "kind"),
    [
        ({"scale": "million", "unit": "tonnes"}, "Tea sold (in million tonnes)", 1e6, "other"),
        ({"scale": "Thousands"}, "Tea sold (in thousands)", 1e3, "none"),
        ({"scale": "billion", "unit": "billion euros"}, "Tea sold (in billion euros)", 1e9, "currency"),
        ({"unit": "%"}, "Tea sold (in %)", 1, "percent"),
        (
            {"title": "Tea (in million kg)", "scale": "million", "unit": "kg"},
            "Tea (in million kg)",
            1e6,
            "other",
        ),
        ({"title": "", "scale": "million", "unit": "$"}, "", 1e6, "currency"),
    ],
)
def test_the_unit_and_scale_are_read_once(fields, title, scale, kind):
    chart = read(FakeModel(answer(**fields))).chart()
    unit = chart.values[0][0].unit
    assert (chart.title, unit.scale, unit.kind) == (title, scale, kind)


@pytest.mark.parametrize(
    ("broken", "says"),
    [
        ("A bar chart.", "no JSON object"),
        (answer()[:-5], "not valid JSON"),
        ('{"rows": ' + "[" * 5000, "not valid JSON"),
        (answer() + answer(), "more than one"),
        (cut_off(answer()[:40]), "cut off"),
        (answer(rows=[]), "a row"),
        (answer(rows=[{"Year": "2021"}]), "rows"),
        (answer(scale="heaps"), "scale"),
        (answer(rows=[["2021", "1", "2"]]), "row 1 had 3 cells"),
        (answer(rows=[["2021", "1"], ["2021", "1"]]), "row 2 repeated"),
        (answer(rows=[["2021", "high"]]), "where a number belongs"),
        (answer(rows=[["2021", ""]]), "could not be used"),
        (render("read", problem="").messages[0]["content"].splitlines()[-1], "example"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_reply_gets_one_more_try_that_says_what_was_wrong(broken, says):
    assert read(model := FakeModel([broken, answer()])).body == ROWS
    assert "<problem>" not in model.calls[0] and says in model.calls[1]
    assert model.calls[1].image == model.calls[0].image
    with pytest.raises(ModelError, match=f"after two tries, .*{says}"):
        read(model := FakeModel([broken]))
    assert model.samples == 2


@pytest.mark.parametrize(
    ("kind", "error", "says"),
    [
        ("not_a_chart", InputError, "no chart"),
        ("several_panels", InputError, "Crop it"),
        ("no_image", ModelError, "takes images"),
    ],
)
def test_the_model_may_refuse(kind, error, says):
    with pytest.raises(error, match=says):
        read(model := FakeModel(answer(kind=kind, header=[], rows=[])))
    assert model.samples == 1


@pytest.mark.parametrize("route", ["openai"])
@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (400, "some/model is not a multimodal model"),
        (404, "No endpoints found that support image input"),
        (500, "image input is not supported - hint: you may need to provide the mmproj"),
    ],
)
def test_a_model_that_takes_no_images_is_named_as_such(server, connect, status, message):
    server.answer = lambda request: request.error(status, message)
    with pytest.raises(ModelError, match="the model takes no images"):
        read(connect())
    assert len(server.requests) == 1


@pytest.mark.parametrize("route", ["openai"])
def test_an_error_that_echoes_the_image_does_not_show_it(server, connect):
    server.answer = lambda request: request.error(422, str(request.body["messages"][-1]))
    with pytest.raises(ModelError, match=r"base64,\[image\].*takes images"):
        read(connect())


@pytest.mark.parametrize("route", ["openai"])
def test_a_server_that_refuses_the_schema_is_asked_without(server, connect):
    server.answer = lambda r: (
        r.error(400, "Unknown field.") if "response_format" in r.body else r.chat(answer())
    )
    client = connect()
    assert read(client) == read(client)
    first, *others = server.requests
    schema = first.body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == list(json.loads(answer())) and len(others) == 2


def test_each_image_has_its_own_cached_reply(server, cache):
    server.answer = lambda request: request.chat(answer())
    for image in (IMAGE, IMAGE.rotate(10), IMAGE):
        read(Client("model", base_url=server.url, cache=True), image)
    assert len(server.requests) == 2


def test_a_reading_that_failed_is_asked_for_again(server, cache):
    client = Client("model", base_url=server.url, cache=True)
    with pytest.raises(ModelError):
        read(client)
    server.answer = lambda request: request.chat(answer())
    assert read(client).body == ROWS


def test_a_run_counts_the_reading_and_an_estimate_makes_none(server, cache):
    class Reader:
        async def read(self, image, title):
            return (await Vision(pipeline.stages.client).transcribe(image)).chart(title)

    server.answer = lambda request: request.chat(answer())
    pipeline, text = Pipeline("model", base_url=server.url, derenderer=Reader()), "Tea was 17 in 2023."
    estimate = pipeline.estimate(IMAGE, text)
    assert (estimate.least.requests, estimate.most.requests, server.requests) == (1, 2 + 8, [])
    report = pipeline.check(IMAGE, text)
    assert (report.faithfulness, report.usage.requests, report.prompts[0].name) == (1, 1, "read")
    assert pipeline.estimate(IMAGE, text).most.requests == 0


def test_the_identity_tells_models_and_prompts_apart(tmp_path):
    (tmp_path / "read.v2.jinja").write_text("=== user ===\nRead it.")
    url = "http://me:swordfish@localhost:1"
    clients = [
        Client("a"),
        Client("b"),
        Client("a", base_url=url),
        Client("a", prompts=Library(tmp_path, {"read": 2})),
    ]
    identities = {json.dumps(Vision(client).identity) for client in [*clients, Client("a")]}
    assert len(identities) == 4 and "swordfish" not in str(identities)
    assert Vision(Client(FakeModel(""))).identity is None


CELLS = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5) | st.just("3%")


@given(
    st.lists(CELLS, min_size=2, max_size=2),
    st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=3),
    CELLS,
)
def test_any_reply_gives_a_chart_or_an_error_of_ours(header, rows, unit):
    try:
        transcript = read(FakeModel(answer(header=header, rows=rows, unit=unit)), Image.new("RGB", (2, 2)))
    except ChartproofError as error:
        assert "after two tries" in str(error)
    else:
        assert transcript.chart().rows
