import json
import unicodedata
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from chartproof.cli import options
from chartproof.cli.terminal import one_line, print_columns, print_json, warn

if TYPE_CHECKING:
    from chartproof.grammar.explanation import Lookup

HELP = "import, look up and try out the grammar of names"

ASKS = {
    "case": "such as genitive",
    "relation": "in, to or from",
    "preposition": "such as de",
    "postposition": "such as च्या",
    "role": "subject or object",
}
SOURCES = {
    "features": "your features",
    "lexicon": "your lexicon",
    "clse": "CLSE",
    "builtin": "the built-in lexicon",
    "dictionary": "a morphology dictionary",
    "rules": "rules",
}
MAX_TIMEOUT = 86_400


def declare(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    importing, lookup, explain, stress = parsers = [
        actions.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        for name, about in {
            "import": "store CLSE's CSV for later use, in place of any stored before",
            "lookup": "show what each lexicon says of a name",
            "explain": "inflect a name, and say where the form came from",
            "stress": "render a template with an entity of every signature",
        }.items()
    ]
    importing.add_argument("source", metavar="SOURCE", help="a path, or an http or https URL")
    importing.add_argument(
        "--timeout", type=_seconds, default=120.0, metavar="SECONDS", help="for a download (default 120)"
    )
    for named in (lookup, explain):
        named.add_argument("name", metavar="NAME")
    stress.add_argument("template", metavar="TEMPLATE", help="the template's text")
    for action in (lookup, explain, stress):
        action.add_argument("--language", "--lang", metavar="L", required=True, help="such as fr or pt-BR")
        action.add_argument("--type", metavar="TYPE", help="a semantic type, such as City or Person")
        options.add_lexicon(action)
    for field, example in ASKS.items():
        explain.add_argument(f"--{field}", help=example)
    add_pairs(explain, "--feature", "such as gender=feminine")
    stress.add_argument(
        "--variable", metavar="NAME", help="takes the entity (default: the one with no value)"
    )
    add_pairs(stress, "--set", "another variable's value, as text or JSON")
    for action, act in zip(parsers, (_import, _lookup, _explain, _stress), strict=True):
        options.add_json(action)
        action.set_defaults(act=act)


def add_pairs(parser: ArgumentParser, flag: str, about: str) -> None:
    parser.add_argument(
        flag, type=_pair, action="append", default=[], metavar="NAME=VALUE", help=f"{about}; may be repeated"
    )


def _pair(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} should be NAME=VALUE")
    if any(unicodedata.category(letter) == "Cs" for letter in text):
        raise ArgumentTypeError(f"{text!r} should be valid Unicode")
    return name, _value(value)


def _value(text: str) -> object:
    """JSON, unless that would lose what was typed: 12.50 keeps its zero, and null is a word."""
    from chartproof.grammar.written import Written

    try:
        value = json.loads(text, parse_float=Written)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, str | list | dict | bool) or str(value) == text else text


def _seconds(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and 0 < float(text) <= MAX_TIMEOUT):
        raise ArgumentTypeError(f"{text!r} should be a number of seconds, above 0 and up to {MAX_TIMEOUT:,}")
    return float(text)


def run(arguments: Namespace) -> int:
    arguments.act(arguments)
    return 0


def _import(arguments: Namespace) -> None:
    from chartproof.grammar.corpus import import_clse

    result = import_clse(arguments.source, timeout=arguments.timeout)
    warn(result.warnings)
    if arguments.json:
        print_json(result)
        return
    print_columns(
        [
            ["Entities", f"{result.entities:,}"],
            ["Signatures", f"{result.signatures:,}"],
            ["Languages", ", ".join(result.languages)],
            ["Stored in", str(result.path)],
        ]
    )


def _lookup(arguments: Namespace) -> None:
    from chartproof.grammar.explanation import look_up
    from chartproof.grammar.lexicon import open_lexicon

    result = look_up(
        arguments.name, arguments.language, arguments.type, None, open_lexicon(arguments.lexicon)
    )
    if arguments.json:
        print_json(result)
    else:
        _print_entries(result)


def _explain(arguments: Namespace) -> None:
    from chartproof.grammar.explanation import explain
    from chartproof.grammar.lexicon import open_lexicon

    asked = {field: getattr(arguments, field) for field in ASKS}
    features, lexicon = dict(arguments.feature), open_lexicon(arguments.lexicon)
    result = explain(arguments.name, arguments.language, arguments.type, features, lexicon, **asked)
    warn(filter(None, [result.form.warning]))
    if arguments.json:
        print_json(result)
        return
    print(one_line(result.form.text), end="\n\n")
    print(f"{'A guess, from' if result.form.guess else 'Decided by'} {SOURCES[result.form.source]}.")
    if result.frame:
        print(f"A template says this instead: {one_line(result.frame)}")
    _print_entries(result)


def _print_entries(found: "Lookup") -> None:
    if not found.entries:
        print(f"No lexicon has {one_line(found.entity.name)!r} in {found.entity.language!r}.")
    rows = []
    for source, entity in found.entries.items():
        features = entity.features.model_dump(exclude_defaults=True)
        pairs = (
            f"{name}={json.dumps(value, ensure_ascii=False).strip(chr(34))}"
            for name, value in features.items()
        )
        rows.append([f"From {SOURCES[source]}:", entity.semantic_type or "", ", ".join(pairs)])
        if entity.signature:
            rows.append(["", "", entity.signature])
    print_columns(rows)


def _stress(arguments: Namespace) -> None:
    from chartproof.grammar.stress import stress_test

    result = stress_test(
        arguments.template,
        arguments.language,
        dict(arguments.set),
        variable=arguments.variable,
        semantic_type=arguments.type,
        lexicon=arguments.lexicon,
    )
    warn(warning for trial in result.trials for warning in trial.warnings)
    if arguments.json:
        print_json(result)
    else:
        print_columns(
            [["Name", "Text", "Signature"], *([t.name, t.text, t.signature] for t in result.trials)]
        )
