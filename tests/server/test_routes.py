import base64
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from chartproof import Chart, ModelError, Pipeline, Report
from chartproof.server.app import STATIC
from chartproof.testing import FakeModel

TEXT = "Solar peaked in 2018. Coal fell from 24% to 17%."
CSV = "Year,Solar,Coal\n2016,18%,24%\n2017,20%,23%\n2018,21%,19%\n2019,26%,17%\n"


def error_of(response, status=400):
    assert response.status_code == status, response.text
    assert response.json()["error"].keys() == {"message", "type", "code", "param"}
    return response.json()["error"]


def events_of(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    return [(name, json.loads(data)) for name, data in re.findall(r"event: (\w+)\ndata: (.*)", response.text)]


def test_each_route_returns_exactly_what_the_pipeline_does(client, energy_rows):
    pipeline, title = Pipeline(), "Electricity share"
    for route, fields, expected in [
        ("read", {}, pipeline.read(energy_rows, title=title)),
        ("summarize", {"language": "fr"}, pipeline.summarize(energy_rows, title=title, language="fr")),
        ("check", {"text": TEXT, "fix": True}, pipeline.check(energy_rows, TEXT, title=title, fix=True)),
    ]:
        response = client.post(f"/v1/{route}", json={"table": energy_rows, "title": title, **fields})
        assert response.text == expected.model_dump_json()


@pytest.mark.parametrize("field", ["file", "table", "image"])
def test_an_upload_goes_by_its_content(client, energy_rows, field):
    upload = {field: ("../chart.png", CSV.encode("utf-16"), "image/png")}
    response = client.post("/v1/check", files=upload, data={"text": TEXT, "fix": "true"})
    report = Report.model_validate_json(response.content)
    assert report.chart.to_rows() == energy_rows
    assert report.fixed.startswith("Solar peaked in 2019.")


def test_a_spreadsheet_is_read(client, energy_rows):
    book = Workbook()
    for row in energy_rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    response = client.post("/v1/read", files={"file": content.getvalue()})
    assert Chart.model_validate_json(response.content).to_rows() == energy_rows


def test_an_image_may_come_in_any_usual_way(client, png):
    plain = base64.b64encode(png).decode()
    forms = [plain, f"data:image/png;base64,{plain}", base64.encodebytes(png).decode()]
    forms.append(base64.urlsafe_b64encode(png).decode().rstrip("="))
    responses = [client.post("/v1/read", json={"image": form}) for form in forms]
    responses += [client.post("/v1/read", files={name: png}) for name in ("file", "image")]
    assert {response.json()["warnings"][0] for response in responses} == {"It is blurred."}


def test_json_is_read_as_people_send_it(client):
    body = b'\xef\xbb\xbf{"table": [{"Town": "Aby", "N": 2.50}, {"Town": "Bro", "N": NaN}], "stream": null}'
    response = client.post("/v1/read", content=body)  # no content type
    assert Chart.model_validate_json(response.content).to_rows()[1:] == [["Aby", "2.50"], ["Bro", ""]]


@pytest.mark.parametrize("field", ["table", "image", "file", "chart"])
def test_a_string_is_never_a_path_or_a_link(serve, reader, tmp_path, png, field):
    client = serve()
    (tmp_path / "private.csv").write_text(CSV)
    (tmp_path / "private.png").write_bytes(png)
    names = [
        *map(str, tmp_path.iterdir()),
        (tmp_path / "private.csv").as_uri(),
        f"{client.base_url}/v1/models",
    ]
    for name in names:
        form = {field: (None, name)}
        for response in client.post("/v1/read", json={field: name}), client.post("/v1/read", files=form):
            assert "Solar" not in error_of(response)["message"]
    assert reader.calls == 0
    assert 'route="/v1/models"' not in client.get("/metrics").text


def test_an_uploaded_spec_cannot_name_a_file(client, tmp_path):
    (path := tmp_path / "private.csv").write_text(CSV)
    encoding = {"x": {"field": "Year"}, "y": {"field": "Solar", "type": "quantitative"}}
    for content in [{"mark": "bar", "data": {"url": str(path)}, "encoding": encoding}, {"table": str(path)}]:
        error_of(client.post("/v1/read", files={"file": json.dumps(content).encode()}))
    error_of(client.post("/v1/read", files={"file": str(path).encode()}))


@pytest.mark.parametrize(
    "field", ["model", "base_url", "api_key", "votes", "candidates", "drafts", "prompts", "lexicon", "train"]
)
def test_a_request_cannot_change_a_setting(client, energy_rows, field):
    for route, body in [("summarize", {"table": energy_rows}), ("localize", {"text": "a", "language": "fr"})]:
        assert error_of(client.post(f"/v1/{route}", json=body | {field: "x"}))["param"] == field


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (b"", "not valid JSON"),
        (b"[1]", "must be a JSON object"),
        (b"\xff\xfe{", "not valid JSON"),
        (b'{"table":' + b"[" * 100_000, "not valid JSON"),
        (b'{"text": "a\\ud800", "table": [["a", 1]]}', "not valid JSON"),
        (b'{"text": "a"}', "There is no chart"),
        (b'{"table": [["a", 1]]}', "'text' is missing"),
        (b'{"text": " ", "table": [["a", 1]]}', "empty"),
        (b'{"text": "a", "table": [1, 2]}', "list of rows"),
        (b'{"text": "a", "table": [["a", 1]], "file": "YQ=="}', "only one"),
        (b'{"text": "a", "image": "YQ=="}', "no image"),
        (b'{"text": "a", "file": "YQ==", "encoding": "punycode"}', "encoding of a text file"),
        (b'{"text": "a", "table": [["a", 1]], "edits": [{"row": 0, "text": ""}]}', "need the `chart`"),
    ],
    ids=lambda value: str(value[:40]),
)
def test_bad_input_names_its_cause(client, body, says):
    error = error_of(client.post("/v1/check", content=body))
    assert says in error["message"] and error["code"] == "bad_input"


def test_a_bad_form_is_bad_input(client):
    for kind in "multipart/form-data", "multipart/form-data; boundary=x":
        error_of(client.post("/v1/read", content=b"nonsense", headers={"Content-Type": kind}))
    assert "twice" in error_of(client.post("/v1/read", files=[("file", CSV), ("file", CSV)]))["message"]


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=5)
    | st.sampled_from(["fr", "12", "{{ a }}"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "row", "text"]), inner),
    max_leaves=6,
)


@settings(max_examples=60)
@given(
    route=st.sampled_from(["read", "summarize", "check", "localize", "chat/completions"]),
    fields=st.dictionaries(
        st.sampled_from(["table", "image", "chart", "edits", "text", "language", "values", "messages"]),
        ANYTHING,
        max_size=3,
    ),
)
def test_no_json_is_a_server_error(client, route, fields):
    assert client.post(f"/v1/{route}", json=fields).status_code in (200, 400)


def test_unknown_routes_have_the_same_error_shape(client):
    for path in "/v1/nothing", "/static/nothing", "/static/%2e%2e/app.py", "/docs", "/redoc":
        assert error_of(client.get(path), 404)["code"] == "not_found"
    assert error_of(response := client.get("/v1/check"), 405) and response.headers["allow"] == "POST"


def test_a_failed_model_is_502_and_a_spent_budget_402(serve, energy_rows):
    body = {"table": energy_rows}
    failing = serve(Pipeline(FakeModel(ModelError("The model is down."))))
    assert error_of(failing.post("/v1/summarize", json=body), 502)["message"] == "The model is down."
    spent = serve(Pipeline(FakeModel("Solar rose."), max_requests=0))
    assert error_of(spent.post("/v1/summarize", json=body), 402)["code"] == "over_budget"


def test_the_metrics_show_what_the_model_was_asked(serve, energy_rows):
    client = serve(Pipeline(FakeModel("Solar rose."), candidates=3))
    assert client.post("/v1/summarize", json={"table": energy_rows}).json()["usage"]["requests"] == 3
    assert "chartproof_model_requests_total 3.0" in client.get("/metrics").text


def test_a_fault_of_the_servers_own_is_logged_and_not_shown(serve, png, caplog):
    class Broken:
        def read(self, image, title):
            raise RuntimeError("an inner detail")

    response = serve(Pipeline(derenderer=Broken())).post("/v1/read", files={"file": png})
    assert "inner detail" not in error_of(response, 500)["message"] and "inner detail" in caplog.text


@pytest.mark.parametrize("field", ["text", "template"])
def test_a_template_is_localized(client, field):
    body = {field: '{{ n + 1 }} nuits {{ city | relation("in") }}', "values": {"city": "Le Havre", "n": 2}}
    assert client.post("/v1/localize", json=body | {"language": "fr"}).json()["text"] == "3 nuits au Havre"


def test_a_text_about_a_chart_is_localized_as_far_as_it_is_true(client, energy_rows):
    body = {"table": energy_rows, "language": "de"}
    result = client.post("/v1/localize", json=body | {"text": TEXT}).json()
    assert "2019" in result["text"] and "2018" not in result["text"] and "peaked" not in result["text"]
    assert result["warnings"] == ["A sentence is corrected, as it is refuted: Solar peaked in 2018."]
    response = client.post("/v1/localize", json=body | {"text": "Subsidies caused it."})
    assert "supports no sentence" in error_of(response)["message"]


@pytest.mark.parametrize("ask", [{"json": {"stream": True}}, {"headers": {"Accept": "text/event-stream"}}])
def test_progress_comes_as_events_and_then_the_result(client, energy_rows, ask):
    body = {"table": energy_rows}
    response = client.post("/v1/summarize", json=body | ask.get("json", {}), headers=ask.get("headers"))
    *progress, last = events_of(response)
    assert [event["stage"] for _, event in progress][:3] == ["derender", "generate", "critic"]
    assert last == ("result", client.post("/v1/summarize", json=body).json())


def test_progress_arrives_while_the_work_goes_on(serve, reader, png):
    reader.may_finish.clear()
    with serve().stream("POST", "/v1/read", files={"file": png}, data={"stream": "true"}) as response:
        lines = response.iter_lines()
        assert next(lines) == "event: progress"
        reader.may_finish.set()
        assert "event: result" in lines


def test_an_error_ends_a_stream_and_is_counted(serve):
    client = serve()
    name, event = events_of(client.post("/v1/read", json={"table": [["a"]], "stream": True}))[-1]
    assert (name, event["error"]["code"]) == ("error", "bad_input")
    assert 'chartproof_requests_total{route="/v1/read",status="400"} 1' in client.get("/metrics").text


def test_metric_labels_do_not_come_from_requests(serve, energy_rows):
    client = serve()
    client.post("/v1/check?stray=1", json={"table": energy_rows, "text": TEXT})
    client.get("/stray"), client.get("/static/stray"), client.request("STRAY", "/v1/check")
    metrics = client.get("/metrics").text
    assert "stray" not in metrics.lower()
    assert 'chartproof_requests_total{route="/v1/check",status="200"} 1' in metrics
    assert 'chartproof_sentences_total{verdict="refuted"} 1' in metrics


def test_the_openapi_document_is_whole(client):
    response = client.get("/openapi.json")
    document = response.json()
    references = set(re.findall(r'"\$ref": ?"([^"]+)"', response.text))
    assert references <= {f"#/components/schemas/{name}" for name in document["components"]["schemas"]}
    check = document["paths"]["/v1/check"]["post"]
    assert check["requestBody"]["content"].keys() == {"application/json", "multipart/form-data"}
    assert check["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith("/Report")


def test_a_model_adds_languages(client, serve):
    assert "ja" not in [language["tag"] for language in client.get("/v1/info").json()["languages"]]
    languages = serve(Pipeline(FakeModel(""))).get("/v1/info").json()["languages"]
    assert {"tag": "ja", "name": "Japanese", "translated": True} in languages


def test_each_samples_text_has_true_and_false_sentences(client):
    for sample in json.loads((STATIC / "samples/samples.json").read_text("utf-8")):
        body = {name: sample[name] for name in ("table", "title", "estimated", "text")}
        sentences = client.post("/v1/check", json=body).json()["sentences"]
        assert {"supported", "refuted"} <= {sentence["verdict"] for sentence in sentences}
        assert client.get(f"/static/samples/{sample['picture']}").status_code == 200
