"""The public surface, one promise a line. Run this file to add what is new to released.txt.

A line is a fact that a caller may rely on, so widening an interface only adds lines.
"""

import argparse
import inspect
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel

import chartproof
from chartproof.cli import parser
from chartproof.server import create_app
from chartproof.settings import Settings
from chartproof.tools import Toolkit

RELEASED = Path(__file__).with_name("released.txt")
MODULES = ["", ".evaluation", ".guard", ".server", ".testing", ".tools"]
RESULTS = ["Chart", "Estimate", "Form", "Judgement", "Progress", "Rendering", "Report", "Summary"]


def promises():
    return {*python(), *settings(), *commands(parser(), "chartproof"), *routes(), *tools(), *results()}


def released():
    return set(RELEASED.read_text(encoding="utf-8").splitlines())


def python():
    for module in (import_module(f"chartproof{name}") for name in MODULES):
        for name in module.__all__:
            yield from member(f"python {module.__name__}.{name}", getattr(module, name))


def member(path, value):
    yield path
    if inspect.isfunction(value):
        yield from parameters(path, value)
    elif inspect.isclass(value):
        ours = [base for base in value.__mro__ if base.__module__.startswith("chartproof")]
        if issubclass(value, Exception):
            yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-2])
        if issubclass(value, BaseModel) and "__init__" not in vars(value):
            yield from (f"{path}.{name}" for name in value.model_fields)
        for name, part in (item for base in ours for item in vars(base).items()):
            if name == "__init__":
                yield from parameters(path, part)
            elif not name.startswith(("_", "model_")):
                yield from member(f"{path}.{name}", getattr(part, "__func__", part))


def parameters(path, function):
    given = [
        each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")
    ]
    for place, each in enumerate(given, 1):
        if each.kind in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            yield f"{path}({'**' if each.kind is each.VAR_KEYWORD else '*'})"
            continue
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{path}({each.name}=)"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{path} takes {each.name} as argument {place}"
    yield f"{path} needs ({', '.join(each.name for each in given if needed(each))})"


def needed(parameter):
    variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    return parameter.default is parameter.empty and not variadic


def settings():
    for name, field in Settings.model_fields.items():
        yield f"setting {name} = {field.get_default(call_default_factory=True)!r}"


def commands(command, path):
    yield f"cli {path}"
    for action in command._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, child in action.choices.items():
                yield from commands(child, f"{path} {name}")
        elif not isinstance(action, argparse._HelpAction):
            for flag in action.option_strings or [f"<{action.dest}>"]:
                yield f"cli {path} {flag}{' VALUE' * (action.nargs != 0 and flag[0] == '-')}"
                yield from (f"cli {path} {flag} {choice}" for choice in action.choices or ())


def routes():
    api = create_app().openapi()
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            name = f"http {method.upper()} {path}"
            yield name
            bodies = {"takes": operation.get("requestBody", {}), "gives": operation["responses"]["200"]}
            for verb, body in bodies.items():
                for kind, content in body.get("content", {}).items():
                    yield f"{name} {verb} {kind}"
                    if kind == "application/json":
                        yield from fields(f"{name} {verb} ", content["schema"], api["components"]["schemas"])


def tools():
    for tool in Toolkit().openai():
        schema = tool["function"]["parameters"]
        yield from fields(f"tool {tool['function']['name']} ", schema, schema.get("$defs", {}))


def results():
    for name in RESULTS:
        schema = getattr(chartproof, name).model_json_schema(mode="serialization")
        yield from fields(f"result {name}", schema, schema.get("$defs", {}))


def fields(path, schema, definitions, inside=()):
    """The types and constants at each path of a JSON schema."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name in RESULTS:
            yield f"{path}: {name}"
        elif name not in inside:
            yield from fields(path, definitions[name], definitions, (*inside, name))
        return
    if schema.get("type") not in (None, "object", "array"):
        yield f"{path}: {schema['type']}"
    yield from (
        f"{path} = {value!r}" for value in schema.get("enum", [schema["const"]] if "const" in schema else [])
    )
    parts = [(path, each) for each in schema.get("anyOf", []) + schema.get("oneOf", [])]
    parts += [(f"{path}.{name}", each) for name, each in schema.get("properties", {}).items()]
    parts += [(f"{path}[]", schema["items"])] if "items" in schema else []
    if not parts and schema.get("type") in (None, "object", "array"):
        yield f"{path}: {schema.get('type', 'any')}"
    for inner, each in parts:
        yield from fields(inner, each, definitions, inside)


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{line}\n" for line in sorted(released() | promises())), encoding="utf-8")
