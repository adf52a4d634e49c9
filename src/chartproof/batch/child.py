"""The process that does the work: jobs come on standard input, and outcomes leave on standard output."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO, NoReturn

READY = b"ready\n"


def main() -> NoReturn:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for a reply
    loop = asyncio.new_event_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()
    threading.Thread(
        target=_listen, args=[lambda line: loop.call_soon_threadsafe(lines.put_nowait, line)]
    ).start()
    try:
        loop.run_until_complete(_serve(lines, replies))
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _listen(deliver: Callable[[bytes], object]) -> NoReturn:
    """The pipe closes when the parent ends, even by SIGKILL, and this process goes with it."""
    try:
        for line in sys.stdin.buffer:
            deliver(line)
    finally:
        os._exit(0)


async def _serve(lines: asyncio.Queue[bytes], replies: BinaryIO) -> None:
    from chartproof.batch.jobs import Job  # only now, so that a parent's death is seen while these load
    from chartproof.batch.work import Workbench

    def reply(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    async def answer(line: bytes) -> None:
        ticket, job = line.split(b" ", 1)
        outcome = await bench.do(Job.model_validate_json(job))
        reply(b"%s %s\n" % (ticket, json.dumps(outcome.model_dump()).encode()))

    bench = Workbench()
    reply(READY)
    async with asyncio.TaskGroup() as tasks:
        while True:
            tasks.create_task(answer(await lines.get()))


if __name__ == "__main__":
    main()
