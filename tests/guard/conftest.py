import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from chartproof import Chart


@pytest.fixture(scope="session")
def chart():
    rows = [["Year", "Solar", "Coal"], [2017, 8.5, 36], [2018, 11, 33], [2019, 24, 21], [2020, 31, 14]]
    return Chart.from_rows(rows, title="U.S. electricity share (%)")


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for token in [None, *re.findall("(?s).{1,3}", self.server.reply)]:
            self.wfile.write(f"data: {json.dumps({'choices': [{'delta': {'content': token}}]})}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")


@pytest.fixture
def provider(monkeypatch):
    """The server that an openai client finds. It streams its `reply`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OPENAI_API_KEY", "mock")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
