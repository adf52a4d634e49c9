import sys
from argparse import ArgumentParser, Namespace

from chartproof.claims.resources import spoken_languages
from chartproof.cli import options
from chartproof.cli.terminal import print_json
from chartproof.cli.verdicts import print_sentences, wrap

HELP = "describe a chart, with the evidence for each sentence"


def declare(parser: ArgumentParser) -> None:
    options.add_chart(parser)
    parser.add_argument(
        "--lang", default="en", metavar="L", help=f"{', '.join(spoken_languages())}; with a model, any"
    )
    options.add_writing(parser)
    options.add_lexicon(parser)
    options.add_json(parser)
    options.add_dry_run(parser)
    options.add_model(parser)


def run(arguments: Namespace) -> int:
    from chartproof import Summary

    if arguments.dry_run:
        return options.dry_run(arguments, language=arguments.lang)
    summary = options.run_graph(arguments, Summary, language=arguments.lang)
    if arguments.json:
        print_json(summary)
    elif summary.text:
        print(*(wrap(line, sys.stdout) for line in summary.text.splitlines()), "", sep="\n")
        print_sentences(summary.sentences, sys.stdout)
    return 0
