import os
import sys
from argparse import ArgumentParser, Namespace

from chartproof.cli import options
from chartproof.cli.terminal import CONTROL, print_json
from chartproof.cli.verdicts import print_sentences
from chartproof.display.verdicts import tally
from chartproof.errors import InputError

HELP = "judge each sentence of a text against a chart"


def declare(parser: ArgumentParser) -> None:
    options.add_chart(parser)
    parser.add_argument("text", metavar="TEXT", help="the text to check, or - for standard input")
    parser.add_argument(
        "--fix", action="store_true", help="print the repaired text; verdicts go to standard error"
    )
    options.add_json(parser)
    options.add_dry_run(parser)
    options.add_model(parser)


def run(arguments: Namespace) -> int:
    from chartproof import Report

    piped = arguments.text == "-"
    if not piped and os.path.isfile(arguments.text):  # noqa: PTH113 (Path's raises on a long text)
        raise InputError(
            f"TEXT is the text itself, not a file. To check the file, write: - < {arguments.text}"
        )
    text = _standard_input() if piped else arguments.text
    if arguments.dry_run:
        return options.dry_run(arguments, text=text, fix=arguments.fix)
    report = options.run_graph(arguments, Report, text=text, fix=arguments.fix)
    if arguments.json:
        print_json(report)
    else:
        stream = sys.stderr if arguments.fix else sys.stdout
        print_sentences(report.sentences, stream)
        print(f"\n{tally(report.sentences)}", file=stream)
        if report.fixed is not None:
            # The user's own bytes pass, a carriage return among them. Those that a label brought do not.
            own = set(report.text)
            print(
                CONTROL.sub(lambda match: match[0] * (match[0] in own), report.fixed),
                end="" if piped else "\n",
            )
    return 0 if report.faithfulness == 1 else 1


def _standard_input() -> str:
    from chartproof.graphs.drafts import MAX_CHARACTERS

    try:
        return sys.stdin.read(MAX_CHARACTERS + 1) if sys.stdin else ""
    except UnicodeDecodeError:
        raise InputError(
            f"Standard input is not valid {sys.stdin.encoding} text. Convert it first."
        ) from None
