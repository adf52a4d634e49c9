import os
import re
import signal
import subprocess
import sys

import httpx
import pytest
from starlette.requests import HTTPConnection

from chartproof.cli import main
from chartproof.server import access, listening

KEY = "correct-horse-battery"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Host": "127.0.0.1.site.example:8000"},
        {"Host": "site.example", "Origin": "http://site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_with_no_key_another_sites_page_is_refused(client, energy_rows, headers):
    response = client.post("/v1/read", json={"table": energy_rows}, headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (403, "foreign")
    assert client.get("/", headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:8000", "[::1]:8000"])
def test_with_no_key_the_servers_own_page_is_served(client, host):
    assert client.get("/v1/info", headers={"Host": host, "Origin": f"http://{host.lower()}"}).is_success


def test_with_no_key_an_outer_address_is_refused_whatever_the_host_says():
    scope = {"type": "http", "headers": [(b"host", b"localhost")]}
    assert access.is_local(HTTPConnection(scope | {"server": ("127.0.0.1", 80)}))
    assert not access.is_local(HTTPConnection(scope | {"server": ("192.0.2.1", 80)}))


def test_a_key_guards_every_route_but_the_page_and_health(serve):
    client = serve(key=KEY)
    paths = client.get("/openapi.json").json()["paths"]
    assert paths.pop("/health") and len(paths) == 8
    for path, [method] in paths.items():
        for given in [b"", b"Bearer wrong", b"Bearer " + KEY[:-1].encode(), b"Bearer \xe9", KEY.encode()]:
            response = client.request(method, path, headers={"Authorization": given})
            assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
        headers = {"Authorization": f"Bearer {KEY}", "Host": "charts.example"}
        assert client.request(method, path, headers=headers).status_code in (200, 400)
    assert all(client.get(path).is_success for path in ("/", "/static/page.js", "/health"))


@pytest.fixture
def refusal(monkeypatch, capsys):
    """What `serve` says as it refuses to start. No socket can be opened."""
    monkeypatch.setattr(listening, "listen", lambda *address: pytest.fail(f"it would listen on {address}"))

    def run(*arguments):
        assert main(["serve", *arguments]) == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.site.example"])
@pytest.mark.parametrize("variables", [{}, {"CHARTPROOF_API_KEY": KEY}, {"CHARTPROOF_SERVER_KEY": "short"}])
def test_no_other_address_is_bound_without_a_key(refusal, monkeypatch, host, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert "CHARTPROOF_SERVER_KEY" in refusal("--host", host)


def test_a_long_key_permits_any_address():
    assert listening.check_address("0.0.0.0", 8000, KEY) is None


def test_bad_flags_and_keys_are_named(refusal, monkeypatch):
    assert "--image-queue should be greater" in refusal("--image-queue", "-1")
    assert "--deadline should be" in refusal("--deadline", "nan")
    assert "port must be" in refusal("--port", "70000")
    monkeypatch.setenv("CHARTPROOF_SERVER_KEY", "clé secrète")
    assert "ASCII" in (message := refusal()) and "secr" not in message


def test_a_missing_extra_names_its_install_command(refusal, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("chartproof.server")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "pip install 'chartproof[serve]'" in refusal()


def test_a_port_in_use_is_named(client, capsys):
    assert main(["serve", "--port", str(client.base_url.port)]) == 2
    assert "Give another --port" in capsys.readouterr().err


def test_the_command_serves_logs_no_key_and_stops(energy_rows):
    command = [sys.executable, "-m", "chartproof", "serve", "--port", "0", "--length", "alt"]
    environment = os.environ | {"CHARTPROOF_SERVER_KEY": KEY}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            [url] = re.findall(r"http://127\.0\.0\.1:\d+", process.stderr.readline())
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get(f"/v1/info?key={KEY}").status_code == 401
                client.headers["Authorization"] = f"Bearer {KEY}"
                assert len(client.post("/v1/summarize", json={"table": energy_rows}).json()["sentences"]) == 1
        finally:
            process.send_signal(signal.SIGINT)
        log = process.stderr.read()
    assert "/v1/summarize 200" in log and KEY not in log and "Traceback" not in log
    assert process.returncode == 130
