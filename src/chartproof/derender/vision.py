"""Reading a chart's image with a multimodal language model."""

import asyncio
import base64
import io
import json
import math
import re
from dataclasses import replace
from typing import Any, Literal

from PIL import Image
from pydantic import BaseModel, ValidationError, field_validator

from chartproof.chart.cells import is_gap, is_inexact, parse_number, text_of
from chartproof.derender.transcript import Transcript
from chartproof.errors import InputError, ModelError
from chartproof.llm import Client, Reply
from chartproof.llm.replies import CUT_OFF, EMPTY
from chartproof.prompts import Prompt, render

# Anthropic's advice, the strictest of the large providers'. As a PNG, that many pixels stay under its 5 MB.
LONGEST_SIDE = 1568
MOST_PIXELS = 1_150_000
REPLY_TOKENS = 4096  # about 600 values

_TAKES_IMAGES = " The model must be one that takes images; --derenderer auto needs none."
_REFUSALS = {
    "not_a_chart": "The model sees no chart in the image. Give an image of one chart.",
    "several_panels": "The model sees several charts in the image. Crop it to one, and read each apart.",
}


class _Answer(BaseModel):
    """What the prompt asks for. A server may ignore the schema, so keys may be missing."""

    kind: Literal["chart", "several_panels", "not_a_chart", "no_image"] = "chart"
    title: str = ""
    unit: str = ""
    scale: Literal["", "thousand", "million", "billion", "trillion"] = ""
    printed: bool = False
    ticks_only: bool = False
    header: list[str] = []
    rows: list[list[str]] = []

    @field_validator("scale", mode="before")
    @classmethod
    def _singular(cls, scale: object) -> object:
        return scale.lower().removesuffix("s") if isinstance(scale, str) else scale


class _BrokenError(Exception):
    """What is wrong with a reply, in words for the model and for the user."""


class Vision:
    def __init__(self, client: Client) -> None:
        self._client = client

    @property
    def identity(self) -> dict[str, object] | None:
        """All that shapes a transcript but the image, as JSON. None if the model cannot be identified."""
        model = self._client.identity
        return model and {**model, "prompt": self._client.prompts.get("read").record.model_dump()}

    async def transcribe(self, image: Image.Image) -> Transcript:
        url = await asyncio.to_thread(_data_url, image)
        asked: list[Prompt] = []
        try:
            return await self._ask(url, asked)
        except ModelError:
            for prompt in asked:  # or the cache would make a failure last
                self._client.forget(prompt, temperature=0)
            raise

    async def _ask(self, url: str, asked: list[Prompt]) -> Transcript:
        problem = ""
        for _ in range(2):
            prompt = replace(render("read", problem=problem), image=url, schema=_schema(), room=REPLY_TOKENS)
            [reply] = await self._client.sample(prompt, temperature=0)
            asked.append(prompt)
            self._require_an_answer(reply)
            try:
                answer = _parse(reply)
                if answer.kind == "no_image":
                    raise ModelError(self._failure("it says that it was shown no image") + _TAKES_IMAGES)
                if answer.kind in _REFUSALS:
                    raise InputError(_REFUSALS[answer.kind])
                return _transcript(answer, self._client.prompts.recast(prompt))
            except _BrokenError as error:
                problem = str(error)
        advice = "Raise max_tokens, or try" if problem == CUT_OFF else "Try"
        raise ModelError(
            f"{self._failure(f'after two tries, {problem}')} {advice} a stronger model or --derenderer auto."
        )

    def _require_an_answer(self, reply: Reply) -> None:
        if reply.problem not in (None, CUT_OFF, EMPTY):  # saying what was wrong would not mend these
            raise ModelError((reply.error or self._failure(str(reply.problem))) + _TAKES_IMAGES)

    def _failure(self, why: str) -> str:
        return f"The model {self._client.line.name} could not read the chart: {why}."


def _data_url(image: Image.Image) -> str:
    scale = min(1, LONGEST_SIDE / max(image.size), math.sqrt(MOST_PIXELS / (image.width * image.height)))
    size = max(1, int(image.width * scale)), max(1, int(image.height * scale))
    scaled = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    scaled.info = {}  # the pixels are all that is sent
    scaled.save(file := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _schema() -> dict[str, Any]:
    """In the strict form, which has every key required and no defaults."""
    keys = {
        key: {name: rule for name, rule in rules.items() if name not in ("default", "title")}
        for key, rules in _Answer.model_json_schema()["properties"].items()
    }
    return {"type": "object", "properties": keys, "required": list(keys), "additionalProperties": False}


def _parse(reply: Reply) -> _Answer:
    """The reply's JSON object, which may be in a code fence or among remarks."""
    if reply.problem:
        raise _BrokenError(reply.problem)
    if (start := reply.text.find("{")) < 0:
        raise _BrokenError("the reply held no JSON object")
    try:
        # Numbers stay as they were written: 12.50 keeps its zero.
        decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: "")
        fields, end = decoder.raw_decode(reply.text, start)
        if '"rows"' in reply.text[end:]:
            raise _BrokenError("the reply held more than one JSON object")
        return _Answer.model_validate(
            {key: _blanked(value) for key, value in fields.items() if value is not None}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise _BrokenError(f'"{problem["loc"][0]}" was wrong: {problem["msg"]}') from None
    except (ValueError, RecursionError):
        raise _BrokenError("the reply was not valid JSON") from None


def _blanked(value: object) -> object:
    if isinstance(value, list):
        return [_blanked(item) for item in value]
    return text_of(value) if isinstance(value, str | None) else value


def _transcript(answer: _Answer, prompt: Prompt) -> Transcript:
    header, rows = answer.header, answer.rows
    if len(header) < 2 or not rows:
        raise _BrokenError('"header" needs a name for the labels and one for each series, and "rows" a row')
    for number, row in enumerate(rows, 1):
        if len(row) != len(header):
            raise _BrokenError(f"row {number} had {len(row)} cells, and the header {len(header)}")
        if row in rows[: number - 1]:
            raise _BrokenError(f"row {number} repeated an earlier row")
        for cell in row[1:]:
            if cell and not (is_gap(cell) or parse_number(cell) or is_inexact(cell)):
                raise _BrokenError(f"row {number} had {cell[:30]!r} where a number belongs")
    if any(json.dumps(rows, ensure_ascii=False) in message["content"] for message in prompt.messages):
        raise _BrokenError("the rows were those of the example, not of the image")
    sampled = answer.ticks_only if "ticks_only" in answer.model_fields_set else not answer.printed
    try:
        return _with_unit(Transcript(header, rows, answer.title, answer.printed, sampled=sampled), answer)
    except InputError as error:
        raise _BrokenError(f"the table could not be used ({str(error).rstrip('.')})") from None


def _with_unit(transcript: Transcript, answer: _Answer) -> Transcript:
    """Note the unit and scale, unless the text says them already: in the title, or else in the header."""
    units = [value.unit for row in transcript.chart().values for value in row if value]
    scale = answer.scale if all(unit.scale == 1 for unit in units) else ""
    unit = answer.unit if all(unit.kind == "none" for unit in units) else ""
    if unit and unit.lower() in re.findall(r"\w+", transcript.title.lower()) and not scale:
        unit = ""  # the title has it, and it is no unit that we know
    note = f"{'' if scale in unit.lower() else scale} {unit}".strip() if unit else scale and f"{scale}s"
    if not note:
        return transcript
    if transcript.title:
        return replace(transcript, title=f"{transcript.title} (in {note})")
    labels, *series = transcript.header
    return replace(transcript, header=[labels, *(f"{name or 'Value'} (in {note})" for name in series)])
