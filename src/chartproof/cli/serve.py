import logging
import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.terminal import tell
from chartproof.errors import InputError

if TYPE_CHECKING:
    from chartproof.server import Limits

HELP = "serve a web page and an API"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="default 127.0.0.1; beyond loopback, set CHARTPROOF_SERVER_KEY"
    )
    parser.add_argument(
        "--port", type=int, default=8000, metavar="P", help="default 8000; 0 for any free one"
    )
    options.add_writing(parser)
    options.add_lexicon(parser)
    group = parser.add_argument_group("limits")
    group.add_argument("--max-megabytes", type=float, metavar="MB", help="in one request (default 20)")
    group.add_argument("--deadline", type=float, metavar="SECONDS", help="for one request (default 180)")
    group.add_argument("--workers", type=int, metavar="N", help="requests run at once (default 4)")
    group.add_argument("--queue", type=int, metavar="N", help="requests that may wait (default 128)")
    group.add_argument("--image-workers", type=int, metavar="N", help="the same for images (default 1)")
    group.add_argument("--image-queue", type=int, metavar="N", help="the same for images (default 4)")
    options.add_model(parser)


def run(arguments: Namespace) -> int:
    try:
        from chartproof.server import access, create_app, failures, listening
    except ModuleNotFoundError as error:
        raise InputError(f"The server needs {error.name}: pip install 'chartproof[serve]'") from None

    key = os.environ.get(access.KEY_VARIABLE, "").strip() or None
    listening.check_address(arguments.host, arguments.port, key)
    limits, pipeline = _limits(arguments), options.pipeline(arguments)
    app = create_app(pipeline, key=key, limits=limits)
    with listening.listen(arguments.host, arguments.port) as listener:
        pipeline.graph()  # loads LangGraph, which the first request would wait for
        logging.basicConfig(format="chartproof: %(message)s")
        failures.log.setLevel(logging.INFO)
        who = "whoever has the key" if key else "this machine only"
        tell(f"serving {listening.url_of(listener)} to {who}; Ctrl-C stops it")
        listening.server_for(app).run([listener])
    return 0


def _limits(arguments: Namespace) -> "Limits":
    from pydantic import ValidationError

    from chartproof.server import Limits

    given = {name: getattr(arguments, name) for name in Limits.model_fields}
    try:
        return Limits(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        flag = str(problem["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag}{problem['msg'].removeprefix('Input')}. Change it.") from None
