"""One version of a prompt: a file NAME.vN.jinja, checked and filled in."""

import hashlib
import json
import re
import secrets
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chartproof.errors import InputError
from chartproof.results import PromptRecord

if TYPE_CHECKING:
    import jinja2

FORMAT = 1  # of the files. One that names none is in the first.
MAX_BYTES = 1_000_000

_FORMAT_LINE = re.compile(r"\{#-?\s*format:?\s*(\d{1,9})\b")
_TURN = re.compile(r"^=== (system|user|assistant) ===[ \t]*$", re.MULTILINE)
_BAD_TURN = re.compile(r"^[ \t]*={2,} *(system|user|assistant|human|ai) *={2,}[ \t]*$", re.I | re.M)
# Turns are marked before the variables go in, by a word that no data can hold.
_MARK = secrets.token_hex(16)
# What JSON leaves alone but could open a tag or a model's special token, break a line, or fail to encode.
_UNSAFE = re.compile(
    r"<(?=\s*[/|\uff5c]|[A-Za-z])|\[(?=/?(?:INST|SYSTEM_PROMPT)\])|[\x7f-\x9f\u2028\u2029\ud800-\udfff]"
)


class PromptError(InputError):
    """A template is at fault, and so no other request with it would go better."""


@dataclass(frozen=True)
class Prompt:
    """Chat messages, ready to send. Only the last one varies with the chart."""

    messages: list[dict[str, str]]
    record: PromptRecord
    variables: Mapping[str, object] | None = field(default=None, repr=False)  # for another version to take
    image: str | None = field(default=None, repr=False)  # a data URL, which goes with the last message
    schema: Mapping[str, Any] | None = None  # of the JSON that is asked for
    room: int = 1024  # tokens: ample for a summary or a vote, and soon reached by a small model in a loop


@dataclass(frozen=True)
class Template:
    name: str
    version: int
    path: Path

    @cached_property
    def source(self) -> str:
        """Read once, so that an edit does not reach a run under way."""
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise PromptError(f"{self.path} is over the limit of {MAX_BYTES:,} bytes. Shorten it.")
            return self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise PromptError(f"{self.path} is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise PromptError(f"{self.path} cannot be read ({error.strerror}).") from None

    @cached_property
    def record(self) -> PromptRecord:
        digest = hashlib.sha256(self.source.encode()).hexdigest()[:16]
        return PromptRecord(name=self.name, version=str(self.version), hash=digest)

    @cached_property
    def variables(self) -> dict[str, int]:
        """The variables that it uses, in any branch, each with the line where it first does."""
        from jinja2 import meta, nodes

        self._compiled  # noqa: B018 (it reports what does not parse)
        tree = _sandbox().parse(self.source)
        names = meta.find_undeclared_variables(tree)
        uses = reversed(list(tree.find_all(nodes.Name)))
        return {use.name: use.lineno for use in uses if use.name in names}

    def fill(self, variables: Mapping[str, object]) -> Prompt:
        template = self._compiled
        try:
            text = template.render(variables)
        except Exception as error:  # a template can fail in any way that an expression can
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == "<template>"]
            raise self.fault(frames[-1].lineno if frames else None, str(error)) from None
        stray, *parts = text.split(_MARK)
        if stray.strip() or not parts:
            raise self.fault(None, "text must follow a line '=== system ===' or '=== user ==='")
        turns = zip(parts[::2], parts[1::2], strict=False)
        messages = [{"role": role, "content": content.strip()} for role, content in turns]
        if not messages or messages[-1]["role"] != "user":
            raise self.fault(None, "the last message must be under '=== user ==='")
        return Prompt(messages, self.record, variables)

    def fault(self, line: int | None, problem: str) -> PromptError:
        place = f"{self.path}, line {line}" if line else self.path
        return PromptError(f"{place}: {problem}{'' if problem.endswith(('.', '?')) else '.'}")

    @cached_property
    def _compiled(self) -> "jinja2.Template":
        from jinja2 import TemplateSyntaxError, nodes

        if (named := _FORMAT_LINE.match(self.source)) and int(named[1]) != FORMAT:
            raise self.fault(1, f"format {named[1]} is not known to this chartproof. Upgrade it")
        marked = _TURN.sub(rf"{_MARK}\g<1>{_MARK}", self.source)
        if bad := _BAD_TURN.search(marked):
            line = marked.count("\n", 0, bad.start()) + 1
            raise self.fault(line, "write '=== system ===', '=== user ===' or '=== assistant ==='")
        try:
            tree = _sandbox().parse(marked)
            for node in tree.find_all((nodes.Filter, nodes.Test)):  # Jinja lets those in a branch pass
                known = _sandbox().filters if isinstance(node, nodes.Filter) else _sandbox().tests
                if (name := getattr(node, "name")) not in known:  # noqa: B009
                    raise self.fault(node.lineno, f"there is no {type(node).__name__.lower()} {name!r}")
            for other in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
                raise self.fault(other.lineno, "a prompt is one file, and cannot use another")
            return _sandbox().from_string(tree)
        except TemplateSyntaxError as error:
            raise self.fault(error.lineno, error.message or "this cannot be parsed") from None
        except (RecursionError, SyntaxError):  # Python's own limits on nesting
            raise self.fault(None, "it is nested too deeply") from None


def as_data(value: object) -> str:
    """One line of JSON, which can neither close the tags around it nor start a turn."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


@cache
def _sandbox() -> "jinja2.Environment":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    sandbox = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    # An undefined variable is passed through, for Jinja to report by its name.
    sandbox.filters["data"] = lambda value: value if isinstance(value, StrictUndefined) else as_data(value)
    return sandbox
