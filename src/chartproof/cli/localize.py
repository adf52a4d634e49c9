from argparse import ArgumentParser, Namespace, _ArgumentGroup
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chartproof.cli import options
from chartproof.cli.lexicon import add_pairs
from chartproof.cli.terminal import CONTROL

if TYPE_CHECKING:
    from chartproof.localize.dialog.requests import Request

HELP = "say a template, a text or a dialogue act in another language"

SYSTEMS = "nmt, d2t, tmpl, tmpl+G or inflect"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="INPUT",
        help="a template, which has {{ }}; an English text; or, with --system, acts such as 'OFFER(hotel)'",
    )
    parser.add_argument("--language", "--lang", metavar="L", required=True, help="such as fr or pt-BR")
    add_values(parser)
    options.add_lexicon(parser)
    options.add_json(parser)
    group = parser.add_argument_group("dialogue acts")
    group.add_argument("--system", metavar="NAME", help=SYSTEMS)
    group.add_argument("--english", default="", metavar="TEXT", help="the utterance, for nmt to translate")
    add_dialogue(group)
    options.add_connection(parser.add_argument_group("using a language model (templates need none)"))


def add_values(parser: ArgumentParser) -> None:
    add_pairs(parser, "--set", "a variable's or a slot's value, or a name in the text with its local one")


def add_dialogue(group: _ArgumentGroup) -> None:
    group.add_argument("--service", default="", help="such as Hotels_1")
    group.add_argument(
        "--train", type=Path, metavar="DATA", help="SGD or a benchmark file, for d2t's examples"
    )
    add_templates(group)


def add_templates(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--templates",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="your own dialogue templates, a file for each language",
    )


def request_of(arguments: Namespace, **fields: Any) -> "Request":
    from chartproof.localize.dialog.requests import Request

    given = {name: value for name, value in vars(arguments).items() if name in Request.model_fields}
    return Request(**given | fields, values=dict(arguments.set))


def run(arguments: Namespace) -> int:
    from chartproof import loop
    from chartproof.grammar.lexicon import open_lexicon
    from chartproof.localize.dialog.requests import localize

    request = request_of(arguments)
    client = options.pipeline(arguments).stages.client
    result = loop.run(localize(request, client, open_lexicon(arguments.lexicon)))
    options.deliver(arguments, result, lambda result: print(CONTROL.sub("", result.text)))
    return 0
