"""The eval command."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chartproof.cli import options
from chartproof.cli.evaluate import flags, printing
from chartproof.cli.terminal import print_estimate, print_json, status_line, tell, tell_usage, warn
from chartproof.errors import BudgetError, InputError

if TYPE_CHECKING:
    from chartproof.evaluation.gates import Gate

HELP = "measure a stage on labelled data, or compare two runs"
GATE_FAILED = 1


def declare(parser: ArgumentParser) -> None:
    stages = parser.add_subparsers(title="stages", metavar="STAGE", dest="stage", required=True)
    for name, (about, add_flags) in flags.STAGES.items():
        add_flags(stages.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}."))


def run(arguments: Namespace) -> int:
    if arguments.stage == "compare":
        return _compare(arguments)
    if getattr(arguments, "export", None):
        return _export(arguments)
    return _measure(arguments)


def _measure(arguments: Namespace) -> int:
    from importlib import import_module

    from chartproof import loop
    from chartproof.evaluation.gates import Gate
    from chartproof.evaluation.running import estimate, execute

    stage, plot = arguments.stage, getattr(arguments, "plot", None)
    gates = [Gate.parse(text, stage) for text in arguments.fail_under]
    if plot:
        _check_plot(plot, arguments)
    pipeline, prepare = options.pipeline(arguments), import_module(f"chartproof.evaluation.{stage}").prepare
    task = prepare(
        pipeline, **{name: getattr(arguments, name) for name in list(signature(prepare).parameters)[1:]}
    )
    for gate in gates:
        gate.check_name(_gated(stage, task.result.model_fields, fields=True))
    if getattr(arguments, "dry_run", False):
        (print_json if arguments.json else print_estimate)(loop.run(estimate(task, arguments.out)))
        return 0

    def resumed(done: int, total: int) -> None:
        tell(f"{done:,} of {total:,} items are taken from {arguments.out}")

    try:
        with status_line() as show:
            result = loop.run(execute(task, arguments.out, show, resumed))
    except BudgetError:
        tell_usage(pipeline.usage)
        raise
    _deliver(arguments, result)
    if not arguments.json:
        tell_usage(pipeline.usage)
    if plot:
        _plot(result, plot)
    return _status(gates, _gated(stage, result.model_dump()))


def _gated(stage: str, figures: dict[str, Any], *, fields: bool = False) -> Any:
    """The dialogue systems have figures for each language and split, all of which must pass."""
    if stage != "dialog":
        return figures
    from chartproof.evaluation.dialog import Scores

    return Scores.model_fields if fields else figures["scores"]


def _compare(arguments: Namespace) -> int:
    from chartproof.evaluation import compare
    from chartproof.evaluation.gates import Gate
    from chartproof.evaluation.saving import writing

    comparison = compare(arguments.a, arguments.b, part=arguments.part)
    gates = [Gate.parse(text, comparison.stage) for text in arguments.fail_under]
    if arguments.html:
        _check_folder(arguments.html)
        page = comparison.to_html()
        with writing(arguments.html):
            arguments.html.write_text(page, encoding="utf-8")
    _deliver(arguments, comparison)
    moves = {name: one.difference for name, one in comparison.differences.items()}
    return _status(gates, moves, "the change in ")


def _export(arguments: Namespace) -> int:
    from chartproof.grammar.lexicon import open_lexicon
    from chartproof.localize.dialog import benchmark

    languages = [arguments.language] if arguments.language else []
    examples = benchmark.load(arguments.data, languages, open_lexicon(arguments.lexicon), arguments.seed)
    benchmark.export(examples, arguments.export)
    tell(f"wrote {len(examples):,} examples to {arguments.export}")
    return 0


def _deliver(arguments: Namespace, result: Any) -> None:
    from chartproof.evaluation.scoreboards import scoreboard

    warn(result.warnings)
    if arguments.json:
        print_json(result)
    elif arguments.stage == "compare":
        printing.print_comparison(result, arguments.examples)
    else:
        printing.print_blocks(scoreboard(result))


def _status(gates: Sequence["Gate"], figures: Any, subject: str = "") -> int:
    failures = [failure for gate in gates if (failure := gate.failure(figures))]
    for failure in failures:
        tell(f"failed: {subject}{failure}")
    return GATE_FAILED if failures else 0


def _check_plot(path: Path, arguments: Namespace) -> None:
    """Before the run is paid for."""
    import chartproof.evaluation.plots  # noqa: F401

    if arguments.stop_early:
        raise InputError("A precision-recall plot needs all votes. Leave out --stop-early or --plot.")
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A plot is saved as .png, .svg or .pdf, and {path.name} is none of them.")
    if path.parent != arguments.out:
        _check_folder(path)


def _check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")


def _plot(result: Any, path: Path) -> None:
    """Where some items have references, the curves are all of those items."""
    from chartproof.evaluation.plots import precision_recall
    from chartproof.evaluation.saving import writing

    rivals = {name: rival.sweep for name, rival in result.with_references.items()}
    chance = None if rivals else result.keep_all.precision
    figure = precision_recall(rivals or {"critic": result.sweep}, chance)
    with writing(path):
        figure.savefig(path, dpi=160)
