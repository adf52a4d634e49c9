"""Jinja's sandbox keeps a template from reaching code. This adds that none can use up time or memory.

Whatever can repeat or grow is charged to a budget of steps before it is done.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from types import BuiltinMethodType
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.filters import FILTERS
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from chartproof.errors import InputError
from chartproof.grammar.asking import hint
from chartproof.grammar.entities import Entity
from chartproof.grammar.formats import MAX_DECIMALS, MAX_DIGITS
from chartproof.grammar.language import message

MAX_STEPS = 1_000_000
FILTER_STEPS = 100
CHARACTERS_A_STEP = 10
RUN = "<run>"  # where the context holds the budget; no template can spell it

# Jinja's own filters whose result is about as large as what they are given
_ON_TEXT = ("e", "escape", "lower", "string", "title", "trim", "truncate", "upper")
_ON_DATA = (
    *("abs", "count", "dictsort", "first", "float", "int", "items", "last", "length", "list"),
    *("map", "max", "min", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique"),
)
_METHODS = ("endswith", "get", "items", "keys", "lower", "split", "startswith", "strip", "upper", "values")
_STATEMENTS = (nodes.Output, nodes.If, nodes.For, nodes.Assign, nodes.With)


class _Missing(StrictUndefined):
    __repr__ = StrictUndefined.__str__  # or a list would print it


class NoneShownError(InputError):
    """None would have been printed."""


class Budget:
    steps = MAX_STEPS

    def charge(self, steps: int) -> None:
        self.steps -= abs(steps)
        if self.steps < 0:
            raise InputError(message("too_much_work", limit=MAX_STEPS))

    def weigh(self, value: object) -> None:
        """Charge for a value's size, counting a part as often as it occurs."""
        self.charge(1 + len(value) // CHARACTERS_A_STEP if isinstance(value, str) else 1)
        if isinstance(value, Collection) and not isinstance(value, str | Undefined):
            for part in value.items() if isinstance(value, Mapping) else value:
                self.weigh(part)

    def weigh_call(self, value: object, arguments: object) -> None:
        """The arguments may be gone through once for each part of the value, as by `select` or `strip`."""
        before = self.steps
        self.weigh(arguments)
        parts = len(value) if isinstance(value, Collection) and not isinstance(value, Undefined) else 1
        times = parts // CHARACTERS_A_STEP if isinstance(value, str) else parts
        self.charge(FILTER_STEPS + (before - self.steps) * times)
        self.weigh(value)


def shown(value: object) -> object:
    """An entity shows as its name."""
    if isinstance(value, Entity):
        return value.name
    if isinstance(value, dict) and "name" in value:
        value = value["name"]
    if value is None:
        raise NoneShownError(message("none"))
    return value


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"+", "-", "*", "**", "%"})

    def __init__(self, filters: Mapping[str, Callable[..., object]]) -> None:
        super().__init__(undefined=_Missing, finalize=shown, optimized=False, keep_trailing_newline=True)
        self.globals = {"range": range}
        own = {name: _charged(FILTERS[name], on_text=name in _ON_TEXT) for name in (*_ON_TEXT, *_ON_DATA)}
        own |= {"join": _join, "replace": _replace, "round": _round, "sum": _charged(_sum)}
        own |= dict.fromkeys(("d", "default"), _charged(_default))
        self.filter_names = sorted(own | dict(filters))
        self.filters = own | dict(filters) | {"<loop>": _loop, "<weigh>": _weigh, "<text>": _text}
        self.tests["divisibleby"] = lambda value, divisor: (
            int(value) % divisor == 0
        )  # text would be formatted
        self.tests["even"] = lambda value: int(value) % 2 == 0
        self.tests["odd"] = lambda value: int(value) % 2 == 1

    def load(self, source: str) -> Template:
        tree = _Metering(self.filter_names).visit(self.parse(source))
        return self.from_string(tree.set_environment(self))

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        is_method = isinstance(function, BuiltinMethodType) and isinstance(function.__self__, str | dict)
        if not (
            function is range
            or isinstance(function, Undefined)
            or (is_method and function.__name__ in _METHODS)
        ):
            raise InputError(message("call", known=", ".join(_METHODS)))
        if is_method:
            context[RUN].weigh_call(function.__self__, arguments)
        result = function(*arguments, **keywords)
        if isinstance(result, range):
            context[RUN].charge(len(result[: MAX_STEPS + 1]))
        return result

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        budget: Budget = context[RUN]
        before = budget.steps
        budget.weigh((left, right))
        if operator == "%" and isinstance(left, str | bytes):
            raise InputError(message("percent_format"))
        if operator == "*":
            for repeated, times in ((left, right), (right, left)):
                if isinstance(repeated, str | bytes | list | tuple) and isinstance(times, int):
                    budget.charge((before - budget.steps) * max(times, 0) // 3)
        if operator == "**" and abs(left) > 1 and abs(right) > 4 * MAX_DIGITS and isinstance(right, int):
            raise InputError(message("huge_number", digits=MAX_DIGITS))
        return _bounded(super().call_binop(context, operator, left, right))


def _bounded(result: object) -> object:
    if isinstance(result, int) and abs(result) >= 10**MAX_DIGITS:
        raise InputError(message("huge_number", digits=MAX_DIGITS))
    return result


class _Metering(NodeTransformer):
    """Puts a charge on the loops and operators that the sandbox does not see."""

    def __init__(self, filters: Collection[str]) -> None:
        self.filters = filters

    def generic_visit(self, node: nodes.Node, *arguments: Any, **keywords: Any) -> nodes.Node:
        node = super().generic_visit(node)
        match node:
            case nodes.For(recursive=False):
                size = sum(1 for _ in node.find_all(nodes.Node))
                node.iter = _filtered("<loop>", node.iter, nodes.Const(size))
            case nodes.Stmt() if not isinstance(node, _STATEMENTS) or isinstance(node, nodes.For):
                raise TemplateSyntaxError(message("statement"), node.lineno)
            case nodes.Filter() if node.name not in self.filters:
                cause = message("unknown_filter", name=node.name, hint=hint(node.name, self.filters))
                raise TemplateSyntaxError(cause, node.lineno)
            case nodes.Concat():
                node.nodes = [_filtered("<text>", part) for part in node.nodes]
            case nodes.Compare() | nodes.Operand():
                node.expr = _filtered("<weigh>", node.expr)
            case nodes.Test():
                node.args = [_filtered("<weigh>", argument) for argument in node.args]
                node.node = _filtered("<weigh>", node.node)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load") | nodes.Getitem(arg=nodes.Slice()):
                return _filtered("<weigh>", node)
            case nodes.Getitem():
                node.arg = _filtered("<weigh>", node.arg)
        return node


def _filtered(name: str, value: nodes.Node, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(value, name, list(arguments), [], None, None, lineno=value.lineno)


@pass_context
def _loop(context: Context, items: Iterable[object], size: int) -> Iterator[object]:
    for item in items:
        context[RUN].charge(size)
        yield item


@pass_context
def _weigh(context: Context, value: object) -> object:
    context[RUN].weigh(value)
    return value


@pass_context
def _text(context: Context, value: object) -> str:
    return str(_weigh(context, shown(value)))


def _charged(function: Callable[..., object], *, on_text: bool = False) -> Callable[..., object]:
    wanted = getattr(getattr(function, "jinja_pass_arg", None), "name", None)

    @pass_context
    def charged(context: Context, value: object, *arguments: object, **keywords: object) -> object:
        value = shown(value) if on_text else value
        context[RUN].weigh_call(value, (arguments, keywords))
        passed = {"context": context, "eval_context": context.eval_ctx, "environment": context.environment}
        result = function(*([passed[wanted]] if wanted else []), value, *arguments, **keywords)
        return list(result) if isinstance(result, Iterator) else _bounded(result)

    return charged


@pass_context
def _join(context: Context, items: Iterable[object], separator: str = "") -> str:
    parts = [_text(context, item) for item in items]
    context[RUN].charge(len(parts) * len(separator) // CHARACTERS_A_STEP)
    return separator.join(parts)


@pass_context
def _replace(context: Context, value: object, old: str, new: str) -> str:
    text = _text(context, value)
    context[RUN].charge(text.count(old) * len(new) // CHARACTERS_A_STEP)
    return text.replace(old, new)


@pass_context
def _round(context: Context, value: float, precision: int = 0, method: str = "common") -> object:
    if abs(precision) > MAX_DECIMALS:
        raise InputError(message("decimals", limit=MAX_DECIMALS, value=precision))
    return FILTERS["round"](value, precision, method)


def _sum(items: Iterable[float]) -> float:
    return sum(items)


def _default(value: object, default_value: object = "", boolean: bool = False) -> object:
    """None counts as missing, since it cannot be printed."""
    return default_value if value is None else FILTERS["default"](value, default_value, boolean)
