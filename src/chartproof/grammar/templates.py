"""Templates whose names inflect."""

import os
import traceback
import warnings
from collections.abc import Mapping
from functools import lru_cache

from jinja2 import Template, TemplateSyntaxError, UndefinedError

from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.grammar.filters import FILTERS, Run
from chartproof.grammar.inflection import GrammarWarning
from chartproof.grammar.language import message
from chartproof.grammar.lexicon import Lexicon, open_lexicon
from chartproof.grammar.sandbox import RUN, NoneShownError, Sandbox
from chartproof.grammar.tags import parse_tag

MAX_TEMPLATE = 20_000
MAX_OUTPUT = 1_000_000

SANDBOX = Sandbox(FILTERS)


class Rendering(Frozen):
    text: str
    warnings: list[str]


def render(template: str, language: str | None = None, /, **values: object) -> str:
    """The template's text: `render('{{ city | relation("in") }}', "fr", city="Le Havre")` is "au Havre".

    A name whose form is a guess is put in a frame that needs none, or else gives a GrammarWarning.
    """
    run = Run(parse_tag(language or values.get("language")), open_lexicon(), frames=True)
    text = _text(template, values, run)
    for warning in dict.fromkeys(run.warnings):
        warnings.warn(warning, GrammarWarning, stacklevel=2)
    return text


def rendering(
    template: str,
    language: str,
    values: Mapping[str, object] | None = None,
    *,
    lexicon: str | os.PathLike[str] | Lexicon | None = None,
    frames: bool = True,
) -> Rendering:
    """As `render`, with the warnings returned. With `frames` off, a guess is always used and warned of."""
    run = Run(parse_tag(language), open_lexicon(lexicon), frames)
    text = _text(template, values or {}, run)
    return Rendering(text=text, warnings=list(dict.fromkeys(run.warnings)))


def compiled(source: str) -> Template:
    if not isinstance(source, str):
        raise InputError(message("template_type", kind=type(source).__name__))
    if len(source) > MAX_TEMPLATE:
        raise InputError(message("long_template", limit=MAX_TEMPLATE, length=len(source)))
    return _compiled(source)


@lru_cache(1024)
def _compiled(source: str) -> Template:
    try:
        return SANDBOX.load(source)
    except TemplateSyntaxError as error:
        raise _at(error.lineno, error.message) from None
    except (RecursionError, SyntaxError, MemoryError):  # Python's compiler has limits on nesting too
        raise InputError(message("too_deep")) from None
    except ValueError as error:  # such as a number with thousands of digits
        raise _at(1, error) from None


def _text(source: str, values: Mapping[str, object], run: Run) -> str:
    template = compiled(source)
    context = template.new_context({**SANDBOX.globals, **values, RUN: run}, shared=True)
    parts, length = [], 0
    try:
        for part in template.root_render_func(context):
            parts.append(part)
            if (length := length + len(part)) > MAX_OUTPUT:
                break
        else:
            return "".join(parts)
    except Exception as error:  # a template can raise whatever its operators and its values do
        raise _at(_line(template, error), _cause(error, values)) from error
    raise InputError(message("long_output", limit=MAX_OUTPUT))


def _cause(error: Exception, values: Mapping[str, object]) -> object:
    if isinstance(error, UndefinedError):
        return message("undefined", cause=error)
    if isinstance(error, NoneShownError) and (names := [name for name in values if values[name] is None]):
        return message("none_among", cause=error, names=", ".join(names))
    return error


def _line(template: Template, error: Exception) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_globals.get("__jinja_template__") is template]
    return template.get_corresponding_lineno(lines[-1]) if lines else 1


def _at(line: int, cause: object) -> InputError:
    return InputError(message("template", line=line, cause=str(cause)))
