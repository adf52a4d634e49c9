"""The dialog stage of the eval command."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.lexicon import add_lexicon, print_columns
from chartproof.cli.localize import SYSTEMS, add_templates
from chartproof.cli.terminal import one_line, status_line, tell

if TYPE_CHECKING:
    from chartproof.evaluation.dialog import DialogEvaluation


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="SGD's folder, or an exported benchmark")
    parser.add_argument(
        "--system",
        action="append",
        metavar="NAME",
        help=f"{SYSTEMS}; may be repeated (default: all, or with no model those that need none)",
    )
    parser.add_argument("--limit", type=_count, metavar="N", help="items for each language and split")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for drawing the names (default 0)")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the benchmark, and run no system")
    add_templates(parser)
    add_lexicon(parser)
    options.add_json(parser)
    options.add_connection(parser.add_argument_group("using a language model (for nmt, d2t and tmpl+G)"))
    parser.set_defaults(measure=_measure)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"{text!r} should be a whole number above 0")
    return int(text)


def _measure(arguments: Namespace) -> None:
    from chartproof import loop
    from chartproof.evaluation.dialog import evaluate
    from chartproof.grammar.lexicon import open_lexicon
    from chartproof.localize.dialog import benchmark, systems

    lexicon, client = open_lexicon(arguments.lexicon), options.pipeline(arguments).stages.client
    languages = [arguments.language] if arguments.language else []
    examples = benchmark.load(arguments.data, languages, lexicon, arguments.seed)
    if arguments.export:
        benchmark.export(examples, arguments.export)
        tell(f"wrote {len(examples):,} examples to {arguments.export}")
        return
    names = arguments.system or [
        name for name in systems.SYSTEMS if client or name not in systems.NEED_A_MODEL
    ]
    choice = {"templates": arguments.templates, "part": arguments.part, "limit": arguments.limit}
    with status_line() as show:
        result = loop.run(evaluate(examples, names, lexicon, client, **choice, on_progress=show))
    options.deliver(arguments, result, _print)


def _print(result: "DialogEvaluation") -> None:
    def share(right: int, total: int) -> str:
        return f"{right / total:.1%} of {total:,}" if total else ""

    authors = sorted({author for scores in result.scores for author in scores.references_by})
    rows = [
        [
            "Language",
            "Split",
            "System",
            "Answered",
            "Slots",
            "Name forms",
            *["BLEU", "chrF", "References"] * bool(authors),
        ]
    ]
    for one in result.scores:
        overlap = (
            [f"{one.bleu:.3f}", f"{one.chrf:.3f}", f"{one.referenced:,}"] if one.referenced else [""] * 3
        )
        counts = [
            share(one.answered, one.items),
            share(one.slots_right, one.slots),
            share(one.names_right, one.names),
        ]
        rows.append([one.language, one.split, one.system, *counts, *overlap * bool(authors)])
    print_columns(rows, numbers_from=3)
    print(
        one_line(
            f"References by: {', '.join(authors)}."
            if authors
            else "With no references, there is no BLEU or chrF."
        )
    )
