from argparse import ArgumentParser, Namespace

from chartproof.cli import batch, options
from chartproof.cli.terminal import tell
from chartproof.errors import InputError

HELP = "do the work of the batches in a database, until stopped"


def declare(parser: ArgumentParser) -> None:
    group = batch.add_work(parser, "processes (default: one a core)")
    group.add_argument(
        "--lease",
        type=batch.between(1.0, 3600.0),
        default=30.0,
        metavar="SECONDS",
        help="how long this worker may be silent before others get its inputs (default 30)",
    )
    parser.add_argument("--deplot-folder", metavar="FOLDER", help="this machine's copy of google/deplot")
    parser.add_argument("--prompt-folder", metavar="FOLDER", help="this machine's copy of a batch's prompts")
    options.add_lexicon(parser)


def run(arguments: Namespace) -> int:
    from chartproof.batch.crew import Crew, cores
    from chartproof.batch.recipe import recipe_of
    from chartproof.settings import Settings

    if not (address := batch.database(arguments)):
        raise InputError(f"A worker needs a database. Give its URL with --database or {batch.DATABASE}.")
    own = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields and value}
    recipe_of(Settings.load(**own))  # a bad setting or path stops the worker now, and not a batch later

    from chartproof.batch.worker import serve

    serve(address, Crew(arguments.jobs or cores(), arguments.time_limit), own, arguments.lease, tell)
