import asyncio
import contextvars
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartproof import loop

name = contextvars.ContextVar("name", default="")


async def read_name():
    await asyncio.sleep(0)
    return name.get()


async def nested(depth):
    return loop.run(nested(depth - 1)) if depth else await loop.on_shared_loop(read_name())


@pytest.mark.parametrize("depth", [0, 1, 3])
def test_context_is_kept_in_any_thread_and_under_running_loops(depth):
    def call(value):
        name.set(value)
        return loop.run(nested(depth))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(call, "abcdefgh")) == list("abcdefgh")


def test_errors_come_through():
    async def fail():
        raise KeyError("lost")

    async def under_a_loop():
        loop.run(loop.on_shared_loop(fail()))

    with pytest.raises(KeyError, match="lost"):
        loop.run(under_a_loop())


def test_an_exit_reaches_its_caller_and_the_shared_loop_goes_on():
    async def leave():
        sys.exit(4)

    with pytest.raises(SystemExit):
        loop.run(asyncio.wait_for(loop.on_shared_loop(leave()), 30))
    assert loop.run(asyncio.wait_for(nested(0), 30)) == ""


def test_the_threads_own_loop_is_left_in_place():
    with asyncio.Runner() as runner:
        own = runner.get_loop()
        loop.run(read_name())
        assert asyncio.get_event_loop() is own


def test_all_callers_share_one_thread():
    async def thread():
        return threading.current_thread()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: asyncio.run(loop.on_shared_loop(thread())), range(8)))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    "start", ["loop.run(work())", "asyncio.new_event_loop().run_until_complete(notebook())"]
)
def test_ctrl_c_cancels_the_work_and_waits_for_no_thread(start):
    script = f"""
import asyncio, threading
from chartproof import loop

downloaded = threading.Event()

async def request():
    try:
        print("started", flush=True)
        await asyncio.sleep(600)
    finally:
        print("cancelled")

async def work():
    await asyncio.gather(asyncio.to_thread(downloaded.wait), loop.on_shared_loop(request()))

async def notebook():
    loop.run(work())

import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    {start}
except KeyboardInterrupt:
    downloaded.set()
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as child:
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30) == ("cancelled\n", "")
        finally:
            child.kill()
