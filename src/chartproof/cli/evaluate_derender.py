"""The derender stage of the eval command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.lexicon import print_columns
from chartproof.cli.terminal import print_json, status_line, tell_usage, warn

if TYPE_CHECKING:
    from chartproof.evaluation.derender import DerenderEvaluation


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, nargs="+", help="JSONL files, or their folders")
    parser.add_argument("--part", choices=["all", "tune", "held-out"], default="all")
    parser.add_argument("--sentences", action="store_true", help="check summaries against the true tables")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list the N worst readings")
    options.add_json(parser)
    options.add_derenderer(parser)
    options.add_connection(parser.add_argument_group("using a language model"))
    parser.set_defaults(measure=_measure)


def _measure(arguments: Namespace) -> None:
    from chartproof import loop
    from chartproof.evaluation.derender import evaluate, load

    pipeline = options.pipeline(arguments)
    pictures = [picture for data in arguments.data for picture in load(data, part=arguments.part)]
    with status_line() as show:
        result = loop.run(
            evaluate(
                pipeline, pictures, sentences=arguments.sentences, worst=arguments.worst, on_progress=show
            )
        )
    warn(result.warnings)
    if arguments.json:
        print_json(result)
    else:
        _print(result)
        tell_usage(result.usage)


def _print(result: "DerenderEvaluation") -> None:
    rows = [["", "", "Items", "RMS-F1"], ["all", "", f"{result.items:,}", f"{result.rms_f1:.1%}"]]
    for field in ("chart_type", "value_labels", "source", "part"):
        for name, mean in getattr(result, f"by_{field}").items():
            rows.append([field.replace("_", " "), name, f"{mean.items:,}", f"{mean.rms_f1:.1%}"])
    print_columns(rows, numbers_from=2)
    print()
    for name, doubts in (("under 0.7", result.bad_readings), ("at 0.95 or over", result.good_readings)):
        if doubts.items:
            share = f"{doubts.share_warned:.1%} of {doubts.items:,}"
            print(f"Readings {name} with a warning: {share} ({doubts.refused:,} of them refused).")
    if (said := result.sentences) and said.total:
        shares = f"{said.share_supported:.1%} supported, {said.share_refuted:.1%} refuted"
        print(f"Summary sentences, by the true tables: {shares}, of {said.total:,}.")
    if result.worst:
        print()
        print_columns(
            [[one.id, f"{one.rms_f1:.2f}", one.error or " ".join(one.warnings)] for one in result.worst]
        )
