"""What a request may say. No field is ever taken for a path, a URL or a setting."""

import base64
import codecs
import re
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BeforeValidator, Field, WithJsonSchema, field_validator, model_validator

from chartproof.chart import Chart
from chartproof.derender.images import is_image
from chartproof.errors import InputError
from chartproof.frozen import Frozen
from chartproof.server.edits import Edit, edited

_DATA_URL = re.compile(r"data:[^,]{0,200};base64,")
_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "unicode-escape"}  # the first two are very slow


def decoded(content: object) -> bytes:
    """The bytes of an upload, of base64 or of a data: URL."""
    if isinstance(content, bytes):
        return content
    if isinstance(content, str):
        text = content[prefix.end() :] if (prefix := _DATA_URL.match(content)) else content
        text = "".join(text.split())  # the base64 command breaks its lines
        try:
            return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
        except ValueError:
            pass
    raise ValueError("Give the file's content in base64 or as a data: URL. Paths and links are not followed")


Content = Annotated[
    bytes, BeforeValidator(decoded), WithJsonSchema({"type": "string", "contentEncoding": "base64"})
]
Rows = Annotated[list[list[Any] | dict[str, Any]], Field(fail_fast=True)]


class Body(Frozen):
    """A chart comes as one of `table`, `image`, `file` and `chart`."""

    table: Rows | None = Field(
        None,
        description="Rows, header first; or records.",
        examples=[[["Year", "Solar"], ["2018", "21%"], ["2019", "26%"]]],
    )
    image: Content | None = Field(None, description="An image, in base64 or as a data: URL.")
    file: Content | None = Field(None, description="Any file that holds a chart: an upload, or base64.")
    chart: Chart | None = Field(None, description="A chart from an earlier result.")
    edits: list[Edit] = Field([], max_length=1000, description="Corrections to `chart`.")
    title: str | None = Field(None, max_length=1000, description="With the unit, if there is one.")
    estimated: bool = Field(False, description="The values were read off an axis, not printed.")
    encoding: str | None = Field(None, max_length=40, description="Of a text file, such as cp1251.")
    stream: bool = Field(False, description="Answer with server-sent events.")

    @field_validator("image")
    @classmethod
    def _is_an_image(cls, content: bytes | None) -> bytes | None:
        if content is not None and not is_image(content):
            raise ValueError("It holds no image. Give one in base64, or give another kind of file as `file`")
        return content

    @field_validator("chart")
    @classmethod
    def _is_as_read(cls, chart: Chart | None) -> Chart | None:
        """What every reading holds to, and a chart that was changed by hand may not."""
        if chart is None:
            return None
        sides = (chart.rows, chart.columns)
        timed = ({label.period is None for label in side if label.role == "item"} for side in sides)
        sizes = (min(value.step, value.unit.scale) for row in chart.values for value in row if value)
        if any(len(kinds) > 1 for kinds in timed) or not all(size > 0 for size in sizes):
            raise ValueError("Send it as /v1/read gave it, and make changes with `edits`")
        return chart

    @field_validator("encoding")
    @classmethod
    def _is_for_files(cls, name: str | None) -> str | None:
        try:
            if not name or codecs.lookup(name).name not in _NOT_FOR_FILES:
                return name
        except LookupError:
            pass
        raise ValueError("Give the encoding of a text file, such as cp1251")

    @model_validator(mode="after")
    def _has_one_chart(self) -> Self:
        if len(self.sources) > 1:
            raise ValueError("Give only one of `table`, `image`, `file` and `chart`")
        if self.edits and self.chart is None:
            raise ValueError("`edits` need the `chart` that they correct, as /v1/read gave it")
        return self

    @property
    def sources(self) -> list[object]:
        return [source for source in (self.table, self.image, self.file, self.chart) if source is not None]

    @property
    def has_image(self) -> bool:
        return any(map(is_image, self.sources))

    def reading(self) -> dict[str, Any]:
        """The arguments for a Pipeline. The chart is never a string, which would be read as a path."""
        if not self.sources:
            raise InputError("There is no chart. Give `table` as rows, `image` in base64, or upload a file.")
        if self.chart is not None:
            return {"chart": edited(self.chart, self.edits, self.title), "estimated": self.estimated}
        return {"chart": self.sources[0], **self.model_dump(include={"title", "estimated", "encoding"})}


class ReadRequest(Body):
    """A chart to read."""


class SummarizeRequest(Body):
    """A chart to describe."""

    language: str = Field("en", max_length=40, description="A tag such as fr or pt-BR.")


class CheckRequest(Body):
    """A chart, and a text about it."""

    text: str = Field(examples=["Solar peaked in 2018."])
    fix: bool = Field(False, description="Also return the text repaired.")


class LocalizeRequest(Body):
    """A template or an English text, to be said in a language. A text about a chart may come with it."""

    text: str = Field(
        validation_alias=AliasChoices("text", "template"),
        description="A template, which has {{ }}, or English.",
    )
    language: str = Field(max_length=40, description="A tag such as fr or pt-BR.")
    values: dict[str, Any] = Field({}, description="A template's variables, or a text's local names.")
