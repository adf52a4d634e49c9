"""Flags that several commands share, and the pipeline that they describe."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from chartproof.cli.terminal import print_estimate, print_json, status_line, tell_usage, warn
from chartproof.errors import BudgetError

if TYPE_CHECKING:
    from chartproof import Pipeline, Report, Summary
    from chartproof.results import Localized

Result = TypeVar("Result", "Summary", "Report")


def add_chart(parser: ArgumentParser, *, optional: bool = False) -> None:
    about = "an image, a spreadsheet, or a table or spec as text"
    # Not nargs="?", which counts as left out as soon as a flag comes before it.
    parser.add_argument(
        "chart", metavar="[CHART]" if optional else "CHART", help=about
    ).required = not optional
    group = parser.add_argument_group("reading the chart")
    group.add_argument("--title", help="the chart's title, with its unit if it has one")
    add_estimated(group)
    group.add_argument("--encoding", metavar="NAME", help="the encoding of a text file, such as cp1251")
    add_derenderer(group)


def add_derenderer(group: ArgumentParser | _ArgumentGroup) -> None:
    _add_once(
        group,
        "--derenderer",
        choices=["auto", "deplot", "vision"],
        help="auto: DePlot and a second look (default); deplot: DePlot alone; vision: the language model",
    )
    _add_once(
        group, "--deplot-folder", metavar="FOLDER", help="a local copy of google/deplot, for offline use"
    )
    _add_no_cache(group)


def _add_no_cache(group: ArgumentParser | _ArgumentGroup) -> None:
    _add_once(
        group,
        "--no-cache",
        dest="cache",
        action="store_false",
        default=None,
        help="neither use nor keep readings and replies on disk",
    )


def _add_once(group: ArgumentParser | _ArgumentGroup, flag: str, **how: Any) -> None:
    """For a flag that comes with more than one group, of which a command may take several."""
    with suppress(ArgumentError):
        group.add_argument(flag, **how)


def add_estimated(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--estimated", action="store_true", help="the values were read off an axis, not printed"
    )


def add_lexicon(parser: ArgumentParser) -> None:
    parser.add_argument("--lexicon", metavar="FILE", help="a file of your own names and their grammar")


def add_length(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--length", choices=["alt", "short", "detailed"], help="of a summary; alt is one line (default short)"
    )


def add_writing(parser: ArgumentParser | _ArgumentGroup) -> None:
    add_length(parser)
    parser.add_argument("--candidates", type=int, metavar="N", help="drafts to choose from (default 10)")


def add_json(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_model(parser: ArgumentParser, *, rewrite: bool = True, writer: bool = True) -> None:
    group = parser.add_argument_group("using a language model (none is needed)")
    add_connection(group)
    group.add_argument("--preset", choices=["default", "paper"], help="paper: ChaTS-Pi exactly as published")
    group.add_argument(
        "--critic", choices=["code", "model", "auto"], help="auto: code first, then the model (default)"
    )
    group.add_argument("--votes", type=int, metavar="K", help="votes on a sentence (default 8)")
    group.add_argument(
        "--threshold", type=float, metavar="T", help="the score that a sentence must exceed (default 0.75)"
    )
    if rewrite:
        group.add_argument(
            "--rewrite", action="store_true", default=None, help="rewrite what repair would drop"
        )
    add_derenderer(group)

    group = parser.add_argument_group("using checkpoints, each a folder or a name on the Hugging Face hub")
    if writer:
        group.add_argument("--writer-checkpoint", metavar="NAME", help="a seq2seq model to write the drafts")
    group.add_argument(
        "--critic-checkpoint", metavar="NAME", help="a table-entailment or NLI model, in place of votes"
    )
    group.add_argument(
        "--entailment-label", metavar="LABEL", help="its class for entailment, if the names do not tell"
    )


def add_connection(group: _ArgumentGroup) -> None:
    group.add_argument("--model", help="such as openai/gpt-4.1; the key comes from the environment")
    group.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server")
    group.add_argument("--concurrency", type=int, metavar="N", help="requests at once (default 8)")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="for one request (default 120)")
    group.add_argument("--retries", type=int, metavar="N", help="for one request (default 4)")
    group.add_argument("--max-tokens", type=int, metavar="N", help="in one reply (default 1,024)")
    group.add_argument("--max-cost", type=float, metavar="DOLLARS", help="stop rather than spend more")
    group.add_argument("--max-requests", type=int, metavar="N", help="stop rather than make more")
    group.add_argument("--input-price", type=float, metavar="DOLLARS", help="for a million tokens read")
    group.add_argument("--output-price", type=float, metavar="DOLLARS", help="for a million tokens written")
    _add_no_cache(group)
    add_prompts(group)


def add_prompts(group: ArgumentParser | _ArgumentGroup) -> None:
    group.add_argument("--prompt-folder", metavar="FOLDER", help="prompts of your own, as NAME.vN.jinja")
    group.add_argument(
        "--prompt", dest="prompts", action=_Version, metavar="NAME=N", help="such as vote=2; may be repeated"
    )


class _Version(Action):
    def __call__(self, parser: ArgumentParser, arguments: Namespace, value: Any, *_: object) -> None:
        from chartproof.settings import versions

        arguments.prompts = (arguments.prompts or {}) | versions(value.split(","))


def add_dry_run(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="estimate requests, tokens and cost, and make no request"
    )


def pipeline(arguments: Namespace) -> "Pipeline":
    from chartproof import Pipeline
    from chartproof.settings import Settings

    return Pipeline(
        **{name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    )


def reading(arguments: Namespace) -> dict[str, Any]:
    return {"title": arguments.title, "estimated": arguments.estimated, "encoding": arguments.encoding}


def deliver(arguments: Namespace, result: "Localized", show: Callable[["Localized"], None]) -> None:
    """Print a result that may have cost something: as JSON, or by `show`."""
    warn(result.warnings)
    if arguments.json:
        print_json(result)
    else:
        show(result)
        tell_usage(result.usage)


def dry_run(arguments: Namespace, **inputs: Any) -> int:
    estimate = pipeline(arguments).estimate(arguments.chart, **reading(arguments), **inputs)
    if arguments.json:
        print_json(estimate)
    else:
        print_estimate(estimate)
    return 0


def run_graph(arguments: Namespace, kind: type[Result], **inputs: Any) -> Result:
    """Run to the end, with progress and warnings on standard error."""
    from chartproof import Progress, loop

    runner = pipeline(arguments)
    events = runner.astream(arguments.chart, **reading(arguments), **inputs)

    async def follow(show: Callable[[Progress], None]) -> object:
        async for event in events:
            if isinstance(event, Progress):
                show(event)
        return event

    try:
        with status_line() as show:
            result = loop.run(follow(show))
    except BudgetError:
        tell_usage(runner.usage)
        raise
    assert isinstance(result, kind)
    warn(result.warnings)
    if not arguments.json:
        tell_usage(result.usage)
    return result
