"""Every test here talks to a real uvicorn on a free loopback port."""

import io
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from PIL import Image

from chartproof import Chart, Pipeline
from chartproof.chart import Axis
from chartproof.server import Limits, create_app, listening

PATIENCE = 60  # seconds; only a test that fails waits so long


class Reader:
    """A de-renderer that estimates a line, and can be made to wait."""

    def __init__(self):
        self.calls = 0
        self.may_finish = threading.Event()
        self.may_finish.set()

    def read(self, image, title):
        self.calls += 1
        self.may_finish.wait(PATIENCE)
        rows = [["Year", "Visitors"], ["2020", "12"], ["2021", "30"], ["2022", "55"], ["2023", "41"]]
        chart = Chart.from_rows(rows, title=title or "Visitors", estimated=True, warnings=["It is blurred."])
        return chart.model_copy(update={"axis": Axis(low=0, high=60), "sampled": True})


@contextmanager
def running(pipeline=None, key=None, **limits):
    pipeline = pipeline or Pipeline(derenderer=Reader())
    server = listening.server_for(create_app(pipeline, key=key, limits=Limits(**limits)))
    with listening.listen("127.0.0.1", 0) as listener:
        url = listening.url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                client.server = server
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def client():
    with running() as client:
        yield client


@pytest.fixture
def reader():
    return Reader()


@pytest.fixture
def serve(reader):
    """Starts a server of the test's own, and gives a client of it."""
    with ExitStack() as stack:
        yield lambda pipeline=None, **options: stack.enter_context(
            running(pipeline or Pipeline(derenderer=reader), **options)
        )
        reader.may_finish.set()


@pytest.fixture(scope="session")
def png():
    Image.new("RGB", (320, 200), "lightblue").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end, "what the test waits for did not happen"
            time.sleep(0.02)

    return wait
