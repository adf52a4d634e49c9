"""Put on a working process's path by the tests. It notes each chart that is begun, and obeys its title.

A title that starts with "real" goes to the real pipeline. The others get a canned result, which spares the
process two seconds of imports.
"""

import asyncio
import os
import signal
import sys
from pathlib import Path


def install(folder):
    from chartproof import Chart, ModelError, Pipeline, Summary
    from chartproof.results import Usage

    real = Pipeline.astream

    async def astream(self, chart, *, title, **wishes):
        with (folder / "begun").open("a") as log:
            log.write(f"{title} {os.getpid()} {os.getppid()}\n")
        if title.startswith("real"):
            async for event in real(self, chart, title=title, **wishes):
                yield event
            return
        if title.startswith("crash"):
            await asyncio.sleep(0.1)
            os.kill(os.getpid(), signal.SIGKILL)
        if title.startswith("bug"):
            print("noise")
            raise KeyError("oops")
        if title.startswith("nonsense"):
            raise ModelError("The reading is nonsense.")
        if title.startswith("unloadable"):
            raise ModelError("The reader cannot be loaded.") from OSError()
        if title.startswith("slow"):
            await asyncio.sleep(0.3)
        while title.startswith("gate") and not (folder / f"open-{os.getppid()}").exists():
            if (folder / "open").exists():
                break
            await asyncio.sleep(0.02)
        yield Summary(
            text=f"{title} by {os.getppid()}",
            language=wishes["language"],
            sentences=[],
            faithfulness=1,
            candidates=[],
            chart=Chart.from_rows([["", "A"], ["x", "1"], ["y", "2"]]),
            usage=Usage(),
            prompts=[],
            warnings=[],
        )

    Pipeline.astream = astream


if "chartproof.batch.child" in sys.orig_argv:
    if os.environ.get("FAULTS_NO_START"):
        os._exit(1)
    install(Path(os.environ["FAULTS_FOLDER"]))
