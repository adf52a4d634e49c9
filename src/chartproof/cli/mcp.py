from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from chartproof.cli import options
from chartproof.errors import InputError

HELP = "offer the tools to an assistant over MCP, on standard input and output"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="FOLDER",
        help="let the assistant read files in this folder; may be repeated (default: none)",
    )
    options.add_derenderer(parser.add_argument_group("reading images"))
    options.add_model(parser)


def run(arguments: Namespace) -> int:
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs the mcp package. Install it: pip install 'chartproof[mcp]'")
    from chartproof import loop
    from chartproof.tools import Toolkit
    from chartproof.tools.mcp_server import serve

    loop.run(serve(Toolkit(options.pipeline(arguments), folders=arguments.allow)))
    return 0
