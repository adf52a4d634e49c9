"""The command line. Each command imports the product only once it runs, so that --help is quick."""

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from chartproof import __version__
from chartproof.cli import (
    batch,
    check,
    evaluate,
    lexicon,
    localize,
    mcp,
    prompts,
    read,
    serve,
    summarize,
    worker,
)
from chartproof.cli.terminal import discard, is_terminal, open_streams, tell
from chartproof.errors import BudgetError, ChartproofError, InputError, ModelError

BAD_INPUT, MODEL_FAILED, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141
COMMANDS = {
    "summarize": summarize,
    "check": check,
    "read": read,
    "localize": localize,
    "lexicon": lexicon,
    "prompts": prompts,
    "eval": evaluate,
    "batch": batch,
    "worker": worker,
    "serve": serve,
    "mcp": mcp,
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # a new flag must not break a script's shortened one

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def parser() -> Parser:
    root = Parser(
        prog="chartproof",
        description="Describe charts in words that are true, and check what anyone else says about them.",
        epilog="Exit status: 0 done; 1 a checked sentence is not supported; 2 bad input; 3 a model failed.",
    )
    root.add_argument("--version", action="version", version=f"chartproof {__version__}")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = commands.add_parser(name, help=command.HELP, description=f"{command.HELP.capitalize()}.")
        subparser.set_defaults(run=command.run)
        command.declare(subparser)
    return root


def main(argv: Sequence[str] | None = None) -> int:
    open_streams()
    gc.set_threshold(100_000)  # a run is short and most objects last, so frequent collections find little
    atexit.register(gc.freeze)  # nor need the last one look at them
    on_interrupt = signal.signal(signal.SIGINT, _interrupt)
    try:
        arguments = parser().parse_args(argv)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except ChartproofError as error:
        tell(f"error: {error}")
        return MODEL_FAILED if isinstance(error, ModelError | BudgetError) else BAD_INPUT
    except OSError as error:  # such as a full disk; Python's own status for it, 1, would read as a verdict
        discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        tell(f"error: {error}")
        return BAD_INPUT
    except MemoryError:
        tell("error: The memory ran out. Give a smaller input, or allow more.")
        return BAD_INPUT
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    return status


def _interrupt(*_: object) -> NoReturn:
    """Leave at once: unwinding would wait for the thread that is reading an image."""
    wipe = "\r\x1b[K" if is_terminal(sys.stderr) else ""
    with suppress(OSError):
        os.write(2, f"{wipe}chartproof: interrupted\n".encode())
    os._exit(INTERRUPTED)
