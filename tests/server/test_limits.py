import http.client
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from chartproof.server import listening, service


def metric(client, name):
    [line] = [line for line in client.get("/metrics").text.splitlines() if line.startswith(name + " ")]
    return float(line.split()[-1])


def images_taken(client):
    return metric(client, 'chartproof_places_taken{lane="images"}')


def begin(client, content=b"", **headers):
    """A request whose connection the test holds, to leave it unfinished or to drop it."""
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    connection.request("POST", "/v1/read", content, {k.replace("_", "-"): v for k, v in headers.items()})
    return connection


def upload(png, **fields):
    request = httpx.Request("POST", "/", files={"file": png}, data=fields)
    return {"content": request.read(), "Content_Type": request.headers["content-type"]}


def test_a_declared_size_is_refused_before_the_body_comes(client):
    assert begin(client, Content_Length=str(10**10)).getresponse().status == 413


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=x"])
def test_a_chunked_body_is_refused_as_soon_as_it_is_too_large(serve, kind):
    chunk = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + b"1" * 2000
    unfinished = b"%x\r\n%b\r\n" % (len(chunk), chunk)
    connection = begin(serve(max_megabytes=0.001), unfinished, Transfer_Encoding="chunked", Content_Type=kind)
    response = connection.getresponse()
    assert response.status == 413 and b"0.001 MB" in response.read()


def test_a_client_that_sends_everything_first_still_gets_its_413(serve):
    response = serve(max_megabytes=1).post("/v1/read", files={"file": b"1" * 8_000_000})
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


def test_a_flood_of_tiny_values_is_refused_unparsed(client):
    assert client.post("/v1/read", content=b'{"table": [' + b"[]," * 600_000).status_code == 413


def test_a_body_that_never_ends_times_out(serve):
    response = begin(serve(deadline=0.2), b"{", Content_Length="10").getresponse()
    assert (response.status, response.will_close) == (408, True)


def test_requests_that_outlast_a_shutdown_are_told_so(serve, reader, png, until, monkeypatch, caplog):
    monkeypatch.setattr(listening, "GRACE_SECONDS", 0.01)
    client = serve()
    reader.may_finish.clear()
    streamed = begin(client, **upload(png, stream="true")).getresponse()
    plain = begin(client, **upload(png))
    until(lambda: images_taken(client) == 2)
    client.server.should_exit = True
    refusal = plain.getresponse()
    assert (refusal.status, b'"code":"stopping"' in refusal.read()) == (503, True)
    assert b'"code":"stopping"' in streamed.read().partition(b"event: error")[2]
    assert "Traceback" not in caplog.text


def test_a_full_queue_of_images_gives_429_and_holds_up_nothing_else(serve, reader, png, energy_rows, until):
    client = serve(image_queue=8, workers=1)
    reader.may_finish.clear()
    with ThreadPoolExecutor(9) as threads:
        waiting = [threads.submit(client.post, "/v1/read", files={"file": png}) for _ in range(9)]
        until(lambda: images_taken(client) == 9 and reader.calls == 1)
        for stream in "false", "true":
            refused = client.post("/v1/summarize", files={"file": png}, data={"stream": stream})
            assert refused.status_code == 429 and int(refused.headers["retry-after"]) >= 1
        assert client.get("/health").json() == {"status": "ok"}
        assert client.post("/v1/check", json={"table": energy_rows, "text": "Solar rose."}).is_success
        assert not any(request.done() for request in waiting)
        reader.may_finish.set()
    assert [request.result().status_code for request in waiting] == [200] * 9
    assert images_taken(client) == 0


def test_timed_out_requests_free_their_places_and_start_no_threads(serve, reader, png, until):
    client = serve(deadline=0.3, image_queue=0)
    reader.may_finish.clear()

    def times_out():
        response = client.post("/v1/read", files={"file": png})
        return response.status_code == 504 and response.json()["error"]["code"] == "timed_out"

    until(lambda: times_out() and reader.calls)
    threads = threading.active_count()
    assert all(times_out() for _ in range(5))
    assert reader.calls == 1 and threading.active_count() <= threads + 2  # the server's own pool may grow
    assert metric(client, 'chartproof_workers_busy{lane="images"}') == 1
    reader.may_finish.set()
    until(lambda: client.post("/v1/read", files={"file": png}).is_success)


@pytest.mark.parametrize("stream", ["false", "true"])
def test_a_client_that_leaves_frees_its_place_and_its_work_is_not_begun(serve, reader, png, until, stream):
    client = serve()
    reader.may_finish.clear()
    connections = [begin(client, **upload(png, stream=stream)) for _ in range(3)]
    until(lambda: images_taken(client) == 3 and reader.calls == 1)
    for connection in connections:
        connection.close()
    until(lambda: images_taken(client) == 0)
    reader.may_finish.set()
    assert client.post("/v1/read", files={"file": png}).is_success
    assert reader.calls == 2


def test_a_silent_stream_is_kept_alive_until_it_times_out(serve, reader, png, monkeypatch):
    monkeypatch.setattr(service, "PING_SECONDS", 0.02)
    reader.may_finish.clear()
    text = serve(deadline=1).post("/v1/read", files={"file": png}, data={"stream": "true"}).text
    assert ": ping\n\n" in text and '"code":"timed_out"' in text


def test_concurrent_requests_each_get_their_own_answer(client):
    def peak(number):
        table = [["Town", "Sales"], ["Aby", number], ["Bro", 1]]
        report = client.post("/v1/check", json={"table": table, "text": f"Aby had sales of {number}."}).json()
        return [(s["verdict"], s["cells"][0]["value"]) for s in report["sentences"]]

    with ThreadPoolExecutor(20) as threads:
        assert list(threads.map(peak, range(10, 30))) == [[("supported", n)] for n in range(10, 30)]


def test_a_large_upload_needs_no_disk(client, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    table = b'[["Year", "Solar"], [2018, 21], [2019, 26]' + b" " * 1_100_000 + b"]"
    assert client.post("/v1/read", files={"file": table}).status_code == 200
