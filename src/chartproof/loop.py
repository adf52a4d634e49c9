"""Crossing between plain code, callers' event loops, and the one loop on which requests are made."""

import asyncio
import atexit
import contextvars
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

# By process id, because a forked child has none of its parent's threads. The child keeps the parent's
# loop here untouched: closing it would take the parent's sockets off the selector that they share.
_shared: dict[int, asyncio.AbstractEventLoop] = {}


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, from any thread, even one whose own loop is running (as in a notebook)."""
    # With a factory, the runner leaves the thread's current loop as it found it.
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    if _loop_is_running():
        return _run_in_thread(runner, coroutine)
    with runner:
        try:
            return runner.run(coroutine)
        except KeyboardInterrupt:
            _let_threads_go(runner.get_loop())
            raise


async def on_shared_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Await a coroutine on the background loop, where limits and connections can be shared by all callers.

    It sees the caller's context variables, and is cancelled with the caller.
    """
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, _shared_loop()))


def _loop_is_running() -> bool:
    with suppress(RuntimeError):
        return asyncio.get_running_loop().is_running()
    return False


def _run_in_thread(runner: asyncio.Runner, coroutine: Coroutine[Any, Any, T]) -> T:
    loop = runner.get_loop()
    task = loop.create_task(coroutine, context=contextvars.copy_context())

    def work() -> None:
        with runner:
            runner.run(asyncio.wait([task]))

    with ThreadPoolExecutor(1, "chartproof-run") as thread:
        try:
            thread.submit(work).result()
        except BaseException:  # Ctrl-C reaches this thread only
            _let_threads_go(loop)
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(task.cancel)
            raise
    return task.result()


def _let_threads_go(loop: asyncio.AbstractEventLoop) -> None:
    """Closing a loop waits for its executor, where a thread may be minutes from the end of a download."""
    loop.set_default_executor(ThreadPoolExecutor())


def _shared_loop() -> asyncio.AbstractEventLoop:
    pid = os.getpid()
    if pid not in _shared:
        loop = asyncio.new_event_loop()
        if _shared.setdefault(pid, loop) is loop:  # atomic, where a lock could be inherited held
            threading.Thread(target=_serve, args=[loop], name="chartproof-requests", daemon=True).start()
        else:
            loop.close()
    return _shared[pid]


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # From a user's model or callback, these reach their caller, but also stop the loop that all wait on.
        with suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


@atexit.register
def _cancel_shared_tasks() -> None:
    async def cancel() -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    if loop := _shared.get(os.getpid()):
        wait([asyncio.run_coroutine_threadsafe(cancel(), loop)], timeout=1)
