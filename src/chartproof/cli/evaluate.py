from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.cli import evaluate_derender, evaluate_dialog, options
from chartproof.cli.lexicon import add_lexicon, print_columns
from chartproof.cli.terminal import one_line, print_json, status_line, warn

if TYPE_CHECKING:
    from chartproof.evaluation.critic import CriticEvaluation
    from chartproof.evaluation.inflection import InflectionEvaluation

HELP = "measure a stage on labelled data"

METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "share_unverified": "Unverified",
}
INFLECTION_METRICS = {
    "accuracy": "Given features",
    "accuracy_name_only": "Name and type",
    "accuracy_verbatim": "Verbatim",
    "accuracy_pymorphy3": "pymorphy3",
    "share_guessed": "Guessed",
    "accuracy_not_guessed": "Right if not",
}


def declare(parser: ArgumentParser) -> None:
    stages = parser.add_subparsers(title="stages", metavar="STAGE", required=True)
    about = "compare the critic's verdicts with labels"
    critic = stages.add_parser("critic", help=about, description=f"{about.capitalize()}.")
    critic.add_argument(
        "data", metavar="DATA", type=Path, help="a JSONL file, or a folder that holds data.jsonl"
    )
    _add_selection(critic)
    options.add_estimated(critic)
    options.add_json(critic)
    options.add_model(critic, rewrite=False)
    critic.set_defaults(measure=_critic)

    about = "compare the tables read from images with the true ones"
    derender = stages.add_parser("derender", help=about, description=f"{about.capitalize()}.")
    evaluate_derender.declare(derender)

    about = "compare the forms of names with attested ones"
    inflection = stages.add_parser("inflection", help=about, description=f"{about.capitalize()}.")
    inflection.add_argument("data", metavar="DATA", type=Path, help="a JSONL file, or a folder of them")
    _add_selection(inflection)
    add_lexicon(inflection)
    options.add_json(inflection)
    inflection.set_defaults(measure=_inflection)

    about = "compare systems that say dialogue acts in another language"
    dialog = stages.add_parser("dialog", help=about, description=f"{about.capitalize()}.")
    evaluate_dialog.declare(dialog)
    _add_selection(dialog)


def _add_selection(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--part", choices=["all", "tune", "held-out"], default="all", help="held-out is a fixed third"
    )
    parser.add_argument("--language", "--lang", metavar="L", help="only the items in this language")


def run(arguments: Namespace) -> int:
    arguments.measure(arguments)
    return 0


def _critic(arguments: Namespace) -> None:
    from chartproof import loop
    from chartproof.evaluation.critic import evaluate
    from chartproof.evaluation.items import load

    pipeline = options.pipeline(arguments)
    items = load(arguments.data, part=arguments.part, language=arguments.language)
    with status_line() as show:
        result = loop.run(evaluate(pipeline, items, estimated=arguments.estimated, on_progress=show))
    options.deliver(arguments, result, _print)


def _inflection(arguments: Namespace) -> None:
    from chartproof.evaluation.inflection import evaluate, load
    from chartproof.grammar.lexicon import open_lexicon

    items = load(arguments.data, part=arguments.part, language=arguments.language)
    result = evaluate(items, open_lexicon(arguments.lexicon))
    warn(result.warnings)
    if arguments.json:
        print_json(result)
    else:
        _print_inflection(result)


def _print_inflection(result: "InflectionEvaluation") -> None:
    rows = [["Language", "Items", *INFLECTION_METRICS.values()]]
    for language, scores in (*result.languages.items(), ("all", result)):
        shares = (getattr(scores, field) for field in INFLECTION_METRICS)
        rows.append(
            [language, f"{scores.items:,}", *("" if share is None else f"{share:.1%}" for share in shares)]
        )
    print_columns(rows, numbers_from=1)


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
