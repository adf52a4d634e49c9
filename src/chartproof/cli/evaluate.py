from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.terminal import one_line, print_json, status_line, tell_usage, warn

if TYPE_CHECKING:
    from chartproof.evaluation.critic import CriticEvaluation

HELP = "measure a stage on labelled data"

METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "share_unverified": "Unverified",
}


def declare(parser: ArgumentParser) -> None:
    stages = parser.add_subparsers(title="stages", metavar="STAGE", required=True)
    about = "compare the critic's verdicts with labels"
    critic = stages.add_parser("critic", help=about, description=f"{about.capitalize()}.")
    critic.add_argument(
        "data", metavar="DATA", type=Path, help="a JSONL file, or a folder that holds data.jsonl"
    )
    critic.add_argument(
        "--part", choices=["all", "tune", "held-out"], default="all", help="held-out is a fixed third"
    )
    critic.add_argument("--language", "--lang", metavar="L", help="only the items in this language")
    options.add_estimated(critic)
    options.add_json(critic)
    options.add_model(critic, rewrite=False)


def run(arguments: Namespace) -> int:
    from chartproof import loop
    from chartproof.evaluation.critic import evaluate
    from chartproof.evaluation.items import load

    pipeline = options.pipeline(arguments)
    items = load(arguments.data, part=arguments.part, language=arguments.language)
    with status_line() as show:
        result = loop.run(evaluate(pipeline, items, estimated=arguments.estimated, on_progress=show))
    warn(result.warnings)
    if arguments.json:
        print_json(result)
    else:
        _print(result)
        tell_usage(result.usage)
    return 0


def _print(result: "CriticEvaluation") -> None:
    print(f"Items: {result.items:,} judged, {result.skipped:,} skipped for want of a table.")
    if result.unreadable:
        print(f"{result.unreadable:,} count as unverified because their table cannot be read.")
    print()
    for field, name in METRICS.items():
        print(f"{name:<20}{getattr(result, field):>6.1%}")
    if result.misses_by_error_type:
        print("\nFalse items that passed as true, by error type:")
        for kind, misses in result.misses_by_error_type.items():
            print(f"{one_line(kind):<20}{misses.missed:>6,} of {misses.total:,}")
