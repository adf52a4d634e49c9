"""The arguments of each tool: their schemas, and reading them as models really send them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from chartproof.chart.cells import text_of
from chartproof.frozen import Frozen
from chartproof.grammar.written import Written
from chartproof.tools.words import WORDS, error, quoted

MOST_ENTRIES = 50
_KEYWORDS = ("type", "enum", "items", "properties", "required")  # those that every provider accepts


def _key(name: str) -> str:
    """ "chartId" and "Chart ID" are chart_id."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", name.strip()).lower()


def _meant(name: str, group: str) -> list[str]:
    key = _key(name)
    return [key, *(own for own, others in WORDS["aliases"][group].items() if key in others)]


def _decoded(value: object) -> object:
    """A list or an object that was sent as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _listed(value: object) -> object:
    value = _decoded(value)
    return value if isinstance(value, list | tuple) else [value]


def _pairs(value: object) -> object:
    value = _decoded(value)
    if isinstance(value, Mapping) and value.keys() != {"name", "value"}:
        return [{"name": name, "value": item} for name, item in value.items()]
    return _listed(value)


def _typed(value: object) -> object:
    """A strict schema has only strings, so "5" is a number. "12.50" keeps its zero, and "007" is text."""
    if isinstance(value, str) and re.fullmatch(r"-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,30})?", value):
        return Written(value) if "." in value else int(value)
    return _decoded(value)


def _choice(*choices: str) -> BeforeValidator:
    def read(value: object) -> object:
        meant = _meant(value, "choices") if isinstance(value, str) else []
        return next((choice for choice in meant if choice in choices), value)

    return BeforeValidator(read)


Operation = Literal[
    "value",
    "max",
    "min",
    "rank",
    "sum",
    "mean",
    "median",
    "difference",
    "ratio",
    "change",
    "share",
    "filter",
    "count",
]
Label = Annotated[str, BeforeValidator(lambda value: text_of(value) if type(value) is float else value)]
Labels = Annotated[list[Label], BeforeValidator(_listed), Field(max_length=500)]


class Arguments(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    tool: ClassVar[str]

    @classmethod
    def about(cls, name: str = "about") -> str:
        return str(WORDS["tools"][cls.tool][name])

    @classmethod
    def parameters(cls, *, strict: bool = False) -> dict[str, Any]:
        """The JSON schema. A strict one requires every argument, so null is how one is left out."""
        whole = cls.model_json_schema()
        schema = _plain(whole, whole.get("$defs", {}))
        needed = {"chart_id", *schema.get("required", ())}
        for name, field in schema["properties"].items():
            field["description"] = cls.about(name)
            if strict and name not in needed:
                field["type"] = [field["type"], "null"]
                field.get("enum", []).append(None)
        return schema | {"required": [name for name in cls.model_fields if strict or name in needed]}

    @classmethod
    def read(cls, given: object) -> Self:
        names = ", ".join(cls.model_fields)
        given = _decoded(given or {})
        if not isinstance(given, Mapping):
            raise error("bad_json", names=names)
        if re.search("[\ud800-\udfff]", json.dumps(list(given.items()), ensure_ascii=False, default=str)):
            raise error("not_unicode")
        fields: dict[str, object] = {}
        for key, value in given.items():
            if value is None or value in ("", [], {}):
                continue
            name = next((name for name in _meant(str(key), "arguments") if name in cls.model_fields), None)
            if name is None:
                raise error("unknown_argument", name=quoted(str(key)), names=names)
            if fields.setdefault(name, value) != value:
                raise error("twice", name=name)
        try:
            return cls.model_validate(fields)
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            name = str(problem["loc"][0])
            key = "bad_argument" if name in fields else "missing_argument"
            raise error(key, name=name, cause=problem["msg"], about=cls.about(name)) from None


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """With references written out, and closed objects. What takes anything is offered as a string."""
    schema = schema.get("anyOf", [schema])[0]  # the other choice is null
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    plain: dict[str, Any] = {"type": "string"} | {key: schema[key] for key in _KEYWORDS if key in schema}
    if "enum" in plain:
        plain["enum"] = list(plain["enum"])
    if plain["type"] == "array":
        plain["items"] = _plain(plain["items"], definitions)
    if plain["type"] == "object":
        plain["properties"] = {name: _plain(own, definitions) for name, own in plain["properties"].items()}
        plain["additionalProperties"] = False
    return plain


class Read(Arguments):
    tool = "read_chart"

    path: str = ""
    table: Any = None  # text, rows or records, under either name
    rows: Any = Field(None, json_schema_extra={"type": "array", "items": {"type": "array", "items": {}}})
    title: str = ""
    estimated: bool = False
    encoding: str = ""


class OnChart(Arguments):
    chart_id: str = ""  # the schema requires it, but a host's only chart can do without


class Summarize(OnChart):
    tool = "summarize_chart"

    language: str = "en"


class Check(OnChart):
    tool = "check_text"

    text: str


class Pair(Frozen):
    name: str
    value: Annotated[Any, BeforeValidator(_typed)]


class Localize(Arguments):
    tool = "localize"

    text: str
    language: str
    values: Annotated[list[Pair], BeforeValidator(_pairs)] = []


class Query(OnChart):
    tool = "query_chart"

    operation: Annotated[Operation, _choice(*get_args(Operation))]
    rows: Labels = []
    columns: Labels = []
    start: Label = ""
    end: Label = ""
    where: str = Field("", max_length=200)
    per: Annotated[Literal["row", "column"], _choice("row", "column")] | None = None
    order: Annotated[Literal["highest", "lowest"], _choice("highest", "lowest")] | None = None
    limit: Annotated[int, Field(ge=1), AfterValidator(lambda limit: min(limit, MOST_ENTRIES))] = 10


TOOLS: dict[str, type[Arguments]] = {kind.tool: kind for kind in (Read, Summarize, Check, Localize, Query)}


def read_call(name: str, given: object) -> Arguments:
    """Some models put a namespace before a tool's name: "functions.read_chart"."""
    kind = TOOLS.get(_key(name).rpartition(".")[2])
    if kind is None:
        raise error("no_tool", name=quoted(name), tools=", ".join(TOOLS))
    return kind.read(given)
