"""Which versions of the prompts there are, and which of them are in use."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from chartproof import ledger
from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.prompts.templates import FORMAT, Prompt, Template

SHIPPED = Path(__file__).parent

_FILE = re.compile(r"(\w+)\.v([1-9]\d{0,8})\.jinja")
_HEADING = re.compile(r"\A\{# format \d+.*#\}\n")


class Entry(Frozen):
    """An entry of catalog.toml."""

    about: str
    example: dict[str, Any]
    optional: list[str] = []
    needs: list[str] = []


class Library:
    """The shipped prompts, and those in a user's folder, which replace any of the same name and number.

    Where no version is `chosen`, it is the highest number shipped: a draft is used only when asked for.
    """

    def __init__(self, folder: Path | None = None, chosen: Mapping[str, int] | None = None) -> None:
        self.folder = folder and folder.expanduser()
        self._chosen = dict(chosen or {})
        self._templates = _shipped() | (_scan(self.folder) if self.folder else {})
        for name in self._chosen:
            self.get(name)

    def versions(self, name: str) -> list[Template]:
        if name not in catalog():
            raise InputError(f"There is no prompt {name!r}. {_hint(name, catalog())}")
        return [template for key, template in sorted(self._templates.items()) if key[0] == name]

    def get(self, name: str, version: int | None = None) -> Template:
        """That version, or else the one in use."""
        versions = {template.version: template for template in self.versions(name)}
        if version is None:
            version = self._chosen.get(name) or max(number for own, number in _shipped() if own == name)
        if version not in versions:
            where = "" if self.folder else " For one of your own, give its folder with --prompt-folder."
            there = ", ".join(map(str, versions))
            raise InputError(f"The prompt {name} has no version {version}, only {there}.{where}")
        return versions[version]

    def check(self) -> None:
        """Refuse a fault in a user's template that is in use."""
        for name in catalog() if self.folder else ():
            if is_own(template := self.get(name)):
                check(template)

    def recast(self, prompt: Prompt) -> Prompt:
        """What `render` gave, in the version that is in use here."""
        if prompt.variables is None:
            return prompt
        template = self.get(prompt.record.name)
        if template.record == prompt.record:
            return prompt
        if template.name not in self._chosen:  # it may be a draft, whose number has since been shipped
            ledger.current().warn(
                f"{template.path} is used in place of the shipped prompt. "
                f"If that is meant, say so with --prompt {template.name}={template.version}."
            )
        return replace(prompt, messages=template.fill(prompt.variables).messages, record=template.record)

    def copy(self, template: Template) -> Template:
        """Start the next version of a prompt in the user's folder."""
        assert self.folder
        if self.folder.resolve() == SHIPPED.resolve():
            raise InputError(f"{self.folder} holds the shipped prompts. Name another folder for your own.")
        name, version = template.name, self.versions(template.name)[-1].version + 1
        new = Template(name, version, self.folder / f"{name}.v{version}.jinja")
        heading = f"{{# format {FORMAT}. Variables: {', '.join(catalog()[name].example)}. #}}\n"
        text = heading + _HEADING.sub("", template.source)
        with new.path.open("x", encoding="utf-8") as file:
            file.write(text)
        return new


def render(name: str, **variables: object) -> Prompt:
    """The newest shipped version. A `Client` recasts it in the version that its user chose."""
    return Library().get(name).fill(variables)


def is_own(template: Template) -> bool:
    return template.path.parent != SHIPPED


def check(template: Template) -> None:
    """Try a template as it may be used: with every variable filled, and with the optional ones empty."""
    entry = catalog()[template.name]
    for name, line in sorted(template.variables.items(), key=lambda use: use[1]):
        if name not in entry.example:
            raise template.fault(line, f"there is no variable {name!r}. {_hint(name, entry.example)}")
    for name in entry.needs:
        if name not in template.variables:
            raise template.fault(None, f"the model is never shown {name!r}. Add {{{{ {name} | data }}}}")
    template.fill(entry.example)
    template.fill(entry.example | {name: type(entry.example[name])() for name in entry.optional})


@cache
def catalog() -> dict[str, Entry]:
    entries = tomllib.loads((SHIPPED / "catalog.toml").read_text(encoding="utf-8"))
    return {name: Entry(**entry) for name, entry in entries.items()}


@cache
def _shipped() -> dict[tuple[str, int], Template]:
    return _scan(SHIPPED)


def _scan(folder: Path) -> dict[tuple[str, int], Template]:
    try:
        paths = [path for path in folder.iterdir() if path.suffix == ".jinja" and path.name[0] != "."]
    except OSError as error:
        fix = "Check the setting prompt_folder, or start the folder with 'chartproof prompts new NAME'."
        raise InputError(f"The prompt folder {folder} cannot be read ({error.strerror}). {fix}") from None
    templates = {}
    for path in paths:
        if not (match := _FILE.fullmatch(path.name)):
            raise InputError(f"{path} is not named as a prompt is. Give it a name like vote.v2.jinja.")
        if match[1] not in catalog():
            raise InputError(f"{path}: there is no prompt {match[1]!r}. {_hint(match[1], catalog())}")
        templates[match[1], int(match[2])] = Template(match[1], int(match[2]), path)
    return templates


def _hint(name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name, list(known), n=1)
    return f"Did you mean {near[0]}?" if near else f"There are {', '.join(known)}."
