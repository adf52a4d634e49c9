import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from chartproof.cli import options
from chartproof.cli.localize import add_dialogue, add_values, request_of
from chartproof.cli.terminal import CONTROL, one_line, paint, print_json, tell, warn
from chartproof.errors import InputError

if TYPE_CHECKING:
    from chartproof.graphs.previewing import Preview
    from chartproof.prompts import Library
    from chartproof.prompts.templates import Template

HELP = "list, show, compare and start versions of the prompts"

SYSTEMS = {"nmt": "nmt", "d2t": "d2t", "grammar": "tmpl+G"}  # by the prompt that each sends
NEEDS = {
    "write": ["chart"],
    "read": ["chart"],
    "vote": ["chart", "text"],
    "rewrite": ["chart", "text"],
    "translate": ["text", "language"],
    "nmt": ["text", "language"],
    "d2t": ["acts", "language"],
    "grammar": ["acts", "language"],
}
INPUTS = {"chart": "a CHART", "text": "--text", "acts": "--acts", "language": "--lang"}
DIFF_COLOURS = {"+": 32, "-": 31, "@": 36}


def declare(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, about: str, action: Any) -> ArgumentParser:
        command = actions.add_parser(name, help=about, description=f"{about.capitalize()}.")
        command.set_defaults(action=action)
        if name != "list":
            command.add_argument("name", metavar="NAME", help="such as vote, or vote=2 for that version")
        if name != "show":
            options.add_prompts(command)
        return command

    options.add_json(add("list", "list every version, and check your own", _list))
    show = add("show", "print a template or, given its input, the messages that would be sent", _show)
    options.add_chart(show, optional=True)
    show.add_argument("--text", help="what to vote on, rewrite or translate")
    show.add_argument("--language", "--lang", metavar="L", help="to translate into")
    options.add_length(show)
    show.add_argument("--preset", choices=["default", "paper"], help="paper: no computed facts")
    add_values(show)
    options.add_lexicon(show)
    options.add_json(show)
    dialogue = show.add_argument_group("dialogue acts, for d2t and grammar")
    dialogue.add_argument("--acts", help="such as 'OFFER(hotel)'")
    add_dialogue(dialogue)
    options.add_connection(show.add_argument_group("the model, which is sent nothing"))
    diff = add("diff", "compare two versions: by default, the shipped one and your newest", _diff)
    about = "the old version, then the new one"
    diff.add_argument("versions", metavar="[N]", type=int, nargs="+", default=[], help=about).required = False
    add("new", "copy a version to the next number, in your folder", _new)


def run(arguments: Namespace) -> int:
    from chartproof.settings import versions

    if "=" in getattr(arguments, "name", ""):
        arguments.prompts = (arguments.prompts or {}) | versions([arguments.name])
        arguments.name = arguments.name.partition("=")[0].strip()
    status: int | None = arguments.action(arguments)
    return status or 0


def _library(arguments: Namespace, *, create: bool = False) -> "Library":
    from chartproof.prompts import Library
    from chartproof.settings import Settings

    given = {name: value for name in ("prompt_folder", "prompts") if (value := getattr(arguments, name))}
    settings = Settings.load(**given)
    if create and settings.prompt_folder:
        settings.prompt_folder.expanduser().mkdir(parents=True, exist_ok=True)
    return Library(settings.prompt_folder, settings.prompts)


def _list(arguments: Namespace) -> int:
    from pydantic import RootModel

    from chartproof.prompts.library import catalog

    library = _library(arguments)
    rows = [_describe(library, template) for name in catalog() for template in library.versions(name)]
    if arguments.json:
        print_json(RootModel[list[dict[str, object]]](rows))
    else:
        for row in rows:
            mark, origin = "*" if row["in_use"] else " ", row["path"] if row["own"] else row["about"]
            print(f"{mark} {row['name']:10} {row['version']:>2}  {row['hash']:16}  {one_line(origin)}")
    problems = [row["problem"] for row in rows if row["problem"]]
    for problem in problems:
        tell(f"error: {problem}")
    return 2 if problems else 0


def _describe(library: "Library", template: "Template") -> dict[str, Any]:
    from chartproof.prompts.library import catalog, check, is_own

    entry, digest, problem = catalog()[template.name], "", None
    try:
        digest = template.record.hash
        check(template)
    except InputError as error:
        problem = str(error)
    return {
        "name": template.name,
        "version": str(template.version),
        "hash": digest,
        "in_use": template == library.get(template.name),
        "own": is_own(template),
        "path": str(template.path),
        "about": entry.about,
        "variables": list(entry.example),
        "problem": problem,
    }


def _show(arguments: Namespace) -> None:
    from pydantic import RootModel

    library = _library(arguments)
    template = library.get(arguments.name)
    if not any(getattr(arguments, name) is not None for name in INPUTS):
        if arguments.json:
            print_json(
                RootModel[dict[str, object]](_describe(library, template) | {"source": template.source})
            )
        else:
            print(CONTROL.sub("", template.source), end="")
        return
    if missing := [INPUTS[name] for name in NEEDS[template.name] if getattr(arguments, name) is None]:
        raise InputError(f"To fill in {template.name}, give {' and '.join(missing)} too.")
    preview = _preview(arguments)
    warn(preview.warnings)
    if arguments.json:
        print_json(preview)
        return
    for message in preview.messages:
        content = message["content"]
        text = content if isinstance(content, str) else "\n".join(p.get("text", "[image]") for p in content)
        print(paint(f"=== {message['role']} ===", 2, sys.stdout), CONTROL.sub("", text), sep="\n")


def _preview(arguments: Namespace) -> "Preview":
    from chartproof import loop
    from chartproof.graphs import previewing
    from chartproof.llm.rehearsal import UnaskedError, rehearsing
    from chartproof.settings import Settings

    given, name = vars(arguments), arguments.name
    if not (arguments.model or Settings.load().model):  # the stages need one, though it is never asked
        given = given | {"model": "none", "input_price": 0, "output_price": 0}
    stages = options.pipeline(Namespace(**given | {"cache": False})).stages  # so that it has to ask
    if name == "read":
        return loop.run(previewing.of_image(stages, arguments.chart))
    if name in SYSTEMS:
        source = arguments.acts or "GOODBYE"  # nmt is not shown the acts
        request = request_of(arguments, source=source, system=SYSTEMS[name], english=arguments.text or "")
        return loop.run(previewing.of_request(stages, request))
    if arguments.chart is None:
        return loop.run(previewing.of_request(stages, request_of(arguments, source=arguments.text)))
    try:
        with rehearsing():
            chart = options.pipeline(Namespace(**given)).read(arguments.chart, **options.reading(arguments))
    except UnaskedError:
        raise InputError("Reading this image takes a request. Run 'chartproof read' on it first.") from None
    return loop.run(previewing.of_chart(stages, name, chart, arguments.text, arguments.language))


def _diff(arguments: Namespace) -> None:
    from difflib import unified_diff

    from chartproof.prompts import Library

    library, name = _library(arguments), arguments.name
    if len(arguments.versions) > 2:
        raise InputError("Give at most two versions to compare.")
    named = [library.get(name, version) for version in arguments.versions]
    latest = library.get(name) if name in (arguments.prompts or {}) else library.versions(name)[-1]
    old, new = [Library().get(name), *(named or [latest])][-2:]
    before, after = old.source.splitlines(), new.source.splitlines()
    lines = list(unified_diff(before, after, str(old.path), str(new.path), lineterm=""))
    for line in lines:
        text = CONTROL.sub("", line)
        print(paint(text, DIFF_COLOURS[line[0]], sys.stdout) if line[0] in DIFF_COLOURS else text)
    if not lines:
        alone = len(library.versions(name)) == 1 and old == new
        tell(f"note: {name} has only one version." if alone else "note: the two are the same.")


def _new(arguments: Namespace) -> None:
    library = _library(arguments, create=True)
    if library.folder is None:
        raise InputError("Name a folder for your prompts, with --prompt-folder or the setting prompt_folder.")
    new = library.copy(library.get(arguments.name))
    print(new.path)
    tell(f"note: edit it, and then use it with --prompt {new.name}={new.version}.")
