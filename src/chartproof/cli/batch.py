import os
import socket
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from chartproof.claims.resources import spoken_languages
from chartproof.cli import options
from chartproof.cli.terminal import is_terminal, print_estimate, tell, tell_usage, warn
from chartproof.errors import InputError, ModelError

if TYPE_CHECKING:
    from chartproof import Pipeline
    from chartproof.batch.inputs import Inputs, Item
    from chartproof.batch.jobs import Outcome
    from chartproof.batch.order import Order
    from chartproof.batch.output import Output, State
    from chartproof.batch.plan import Plan
    from chartproof.batch.runners import Runner

HELP = "summarize or check many charts, in a run that can be stopped and taken up again"

Number = TypeVar("Number", int, float)

DATABASE = "CHARTPROOF_DATABASE"
QUEUED = 256  # inputs in a database at once
ERRORS_SHOWN = 5
# The first of these that any input is in gives the exit status.
STATUSES: "dict[State, int]" = {"model": 3, "input": 2, "crash": 2, "unsupported": 1}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a chart, a folder, a JSONL file, or - for JSONL on standard input",
    )
    parser.add_argument("--out", required=True, metavar="FILE", help="the results, one JSON line an input")
    parser.add_argument("--retry", action="store_true", help="try again what failed in an earlier run")
    options.add_dry_run(parser)

    group = parser.add_argument_group("for every input (a line of JSONL may have its own title and language)")
    group.add_argument(
        "--lang", metavar="L", help=f"{', '.join(spoken_languages())} (default en); with a model, any"
    )
    options.add_writing(group)
    group.add_argument("--fix", action="store_true", help="also repair each text that is checked")
    group.add_argument("--title", help="the charts' title, with its unit if it has one")
    group.add_argument("--encoding", metavar="NAME", help="the encoding of text files, such as cp1251")
    options.add_estimated(group)
    options.add_lexicon(parser)
    add_work(parser, f"processes (default: one a core); with a database, inputs in it (default {QUEUED})")
    options.add_model(parser)


def add_work(parser: ArgumentParser, jobs: str) -> _ArgumentGroup:
    group = parser.add_argument_group("where the work is done")
    group.add_argument("--jobs", type=between(1, 1000), metavar="N", help=jobs)
    group.add_argument(
        "--time-limit", type=between(0.1, 86_400.0), metavar="SECONDS", help="for one input (default: none)"
    )
    group.add_argument(
        "--database",
        metavar="URL",
        help=f"the PostgreSQL database of a batch and its workers (or {DATABASE})",
    )
    return group


def between(least: Number, most: Number) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not least <= (value := type(least)(text)) <= most:
            raise ArgumentTypeError(f"{text} should be from {least:g} to {most:,g}")
        return value

    return number


def database(arguments: Namespace) -> str:
    return os.environ.get(DATABASE, "") if arguments.database is None else arguments.database


def run(arguments: Namespace) -> int:
    from chartproof.batch.inputs import Inputs
    from chartproof.batch.order import Order
    from chartproof.batch.output import Output
    from chartproof.batch.plan import planning

    if database(arguments) and arguments.time_limit:
        raise InputError("With a database, the time limit is each worker's. Give it to 'chartproof worker'.")
    pipeline = options.pipeline(arguments)
    order = Order(
        pipeline.settings,
        remote=bool(database(arguments)),
        language="en" if arguments.lang is None else arguments.lang,
        fix=arguments.fix,
        title=arguments.title,
        estimated=arguments.estimated,
        encoding=arguments.encoding,
    )
    output = Output(Path(arguments.out), order.recipe)
    inputs = Inputs(order.defaults, output.name)
    with (
        nullcontext() if arguments.dry_run else output.locked(),
        planning(output, retry=arguments.retry) as plan,
    ):
        plan.make(inputs.read(arguments.inputs))
        _tell_plan(arguments, inputs, plan)
        if arguments.dry_run:
            return _estimate(pipeline, plan)
        states = _work(arguments, order, plan, output)
    return next((status for state, status in STATUSES.items() if states[state]), 0)


def _tell_plan(arguments: Namespace, inputs: "Inputs", plan: "Plan") -> None:
    if inputs.left_out:
        kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in inputs.left_out.most_common(6))
        tell(f"left out of the folders, as not charts: {kinds}{', …' * (len(inputs.left_out) > 6)}")
    if not plan.todo and not plan.kept:
        raise InputError(
            "There is no chart among the inputs. Give images, tables, or a JSONL file by its name."
        )
    counts = {
        "inputs that are given more than once, and get one line": plan.repeated,
        "inputs that have changed, and get a new line": plan.changed,
        f"results in {arguments.out} for inputs that are not given, which stay": plan.strangers,
        "lines whose own language overrides --lang": inputs.other_languages if arguments.lang else 0,
    }
    warn(f"{what}: {count:,}" for what, count in counts.items() if count)


def _estimate(pipeline: "Pipeline", plan: "Plan") -> int:
    from chartproof.batch.work import source_of
    from chartproof.results import Estimate

    print(f"Inputs to do: {plan.todo:,} of {plan.todo + plan.kept.total():,}", flush=True)
    if not pipeline.settings.model:
        return 0
    total, unread = Estimate(), plan.todo
    with _bar(0, plan.todo) as bar:
        for item in plan.items():
            with suppress(InputError, ModelError):
                if item.task:
                    total += pipeline.estimate(source_of(item.task), **item.task.wishes)
                    unread -= 1
            bar.update()
    print_estimate(total)
    warn([f"inputs that cannot be read, and are not in the estimate: {unread:,}"] if unread else [])
    return 0


def _work(arguments: Namespace, order: "Order", plan: "Plan", output: "Output") -> "Counter[State]":
    """Returns how many inputs have a line of each kind, from this run or an earlier one."""
    from chartproof.batch.run import Run

    before, now = plan.kept.total(), Counter["State"]()
    bar = _bar(before, before + plan.todo)

    def tell_above(message: str) -> None:
        with bar.external_write_mode(sys.stderr):
            tell(message)

    def record(item: "Item", outcome: "Outcome") -> None:
        now[append(item.id, item.digest, outcome).state] += 1
        if outcome.error:
            bar.set_postfix(errors=_errors(now), refresh=False)
            if _errors(now) <= ERRORS_SHOWN:
                named = outcome.error.startswith(str(item.id))
                tell_above(f"warning: {'' if named else f'{item.id}: '}{outcome.error}")
        bar.update()

    with bar, _runner(arguments, order, tell_above) as runner:
        plan.clear()
        batch = Run(runner, order.settings, order.job, plan.spent)
        with output.appending() as append:
            batch.work(plan.items(), record)

    states = plan.kept + now
    counts = {
        "done earlier": before,
        "with a sentence that is not supported": states["unsupported"],
        "failed": _errors(states),
        "left to do": plan.todo - now.total(),
    }
    details = "".join(f"; {what}: {count:,}" for what, count in counts.items() if count)
    tell(f"inputs: {before + plan.todo:,}{details}; results in {output.name}")
    tell_usage(batch.usage)
    if batch.stop:
        raise batch.stop
    return states


def _runner(
    arguments: Namespace, order: "Order", tell: Callable[[str], None]
) -> "AbstractContextManager[Runner]":
    from chartproof.batch.crew import Crew, cores
    from chartproof.batch.runners import local

    requests = order.settings.concurrency if order.settings.model else None  # each input makes one or more
    if address := database(arguments):
        from chartproof.batch.cluster import cluster

        width = min(arguments.jobs or QUEUED, requests or sys.maxsize)
        batch = repr((socket.gethostname(), Path(arguments.out).resolve(), sorted(order.recipe.items())))
        return cluster(address, batch, width, tell)
    size = arguments.jobs or cores()
    return local(requests or size, Crew(size, arguments.time_limit))


def _bar(done: int, total: int) -> Any:
    from tqdm import tqdm  # type: ignore[import-untyped]

    return tqdm(total=total, initial=done, unit="chart", leave=False, disable=not is_terminal(sys.stderr))


def _errors(states: "Counter[State]") -> int:
    return states.total() - states["done"] - states["unsupported"]
