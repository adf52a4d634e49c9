"""Evaluation data: one JSON object a line, each about a chart."""

import hashlib
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator

from chartproof.chart import Chart
from chartproof.errors import InputError
from chartproof.frozen import Frozen

RATINGS_VERSION = 1  # of the file that the page's rating form exports
_RATINGS_FIELDS = {"relevant", "grammatical"}  # which tell it from data whose "version" is its own

Part = Literal["all", "tune", "held-out"]
Line = TypeVar("Line", bound=BaseModel)
T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


def _or_none(value: object, validate: Callable[[object], object]) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


Loose = Annotated[T | None, WrapValidator(_or_none)]  # for a field that others may fill with anything


class Charted(Frozen):
    """What every item says of its chart."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    table: list[list[Any]] | None = Field(None, repr=False)
    deplot_output: str | None = None
    image: str | None = None
    title: str | None = None
    unit: str | None = None
    id: str | None = None
    chart_id: str | None = None
    source: Loose[str] = None
    summary: Loose[str] = None
    references: Loose[list[str]] = None
    folder: Loose[Path] = Field(None, exclude=True)  # where the image's path starts

    @property
    def has_table(self) -> bool:
        return bool(self.table or self.deplot_output)

    @property
    def key(self) -> str:
        return self.image or self.chart_id or self.id or self.chart_key

    @property
    def part(self) -> Part:
        return part_of(self.key)

    @property
    def chart_key(self) -> str:
        """The same for all items about one chart, in whatever language."""
        return self.image or self.chart_id or digest([self.title, self.table, self.deplot_output])

    @property
    def heading(self) -> str:
        return f"{self.title or ''} ({self.unit})".strip() if self.unit else self.title or ""

    @property
    def reference_texts(self) -> list[str]:
        return [text for text in (self.summary, *(self.references or ())) if text and text.strip()]

    @property
    def image_path(self) -> Path:
        path = (self.folder or Path()) / (self.image or "")
        if not path.is_file():
            raise InputError(f"There is no image {path}. An image's path starts at the data's folder.")
        return path

    def chart(self, estimated: bool) -> Chart:
        if self.table:
            return Chart.from_rows(self.table, title=self.heading, estimated=estimated)
        from chartproof.derender.deplot.output import parse

        reading = parse(self.deplot_output or "")
        if reading.title or not self.heading:
            return reading
        return parse(self.deplot_output or "", title=self.heading)


About = TypeVar("About", bound=Charted)


class Item(Charted):
    """A labelled sentence."""

    sentence: str
    label: bool
    language: str = "en"
    error_types: list[str] | None = None
    caption_id: str | None = None
    position: int = 0
    caption_label: Loose[bool] = None
    model: Loose[str] = None
    model_group: Loose[str] = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_ratings(cls, line: Any) -> Any:
        is_rating = isinstance(line, dict) and _RATINGS_FIELDS & line.keys()
        if is_rating and (version := line.get("version", RATINGS_VERSION)) != RATINGS_VERSION:
            raise InputError(
                f"It is a rating in version {version!r} of the format, and this chartproof reads only"
                f" version {RATINGS_VERSION}. Upgrade chartproof."
            )
        return line

    @property
    def key(self) -> str:
        return self.image or self.chart_id or self.id or self.sentence


def part_of(key: str) -> Part:
    """A third of the items are held out, by a checksum of their key, so the split never moves."""
    return "held-out" if zlib.crc32(key.encode()) % 3 == 0 else "tune"


def load(data: Path, *, part: Part = "all", language: str | None = None) -> list[Item]:
    items = read_items(data, Item, "a sentence, a label and a table")
    return [item for item in in_part(items, part) if language in (None, item.language)]


def in_part(items: Iterable[About], part: Part) -> list[About]:
    one_of("part", part, Part)
    return [item for item in items if part in ("all", item.part)]


def one_of(name: str, value: object, literal: Any) -> None:
    if value not in get_args(literal):
        raise InputError(f"The {name} must be one of {', '.join(get_args(literal))}, not {value!r}.")


def read_items(data: Path, kind: type[About], needs: str) -> list[About]:
    path = data / "data.jsonl" if data.is_dir() else data
    return [item.model_copy(update={"folder": path.parent}) for item in read_lines(path, kind, needs)]


def read_lines(path: Path, kind: type[Line], needs: str) -> list[Line]:
    def parse(line: str, number: int) -> Line:
        try:
            return kind.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            if isinstance(refusal := problem.get("ctx", {}).get("error"), InputError):
                raise InputError(f"Line {number} of {path} cannot be used. {refusal}") from None
            fault = ": ".join([*map(str, problem["loc"][:2]), problem["msg"].removeprefix("Value error, ")])
            fix = f"Each line needs a JSON object with {needs}."
            raise InputError(f"Line {number} of {path} is not an item ({fault}). {fix}") from None

    text = read_text(path, "Give a JSONL file, or a folder that holds data.jsonl.")
    return [parse(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def read_text(path: Path, fix: str) -> str:
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. {fix}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} of {path} is not valid Unicode. Save the file as UTF-8.") from None


def digest(value: object) -> str:
    """Of a file's bytes, or of anything that JSON can hold."""
    content = value.read_bytes() if isinstance(value, Path) else json.dumps(value, default=repr).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def fingerprint(item: BaseModel) -> str:
    return digest(item.model_dump(mode="json", exclude_defaults=True))


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a count after any that repeats."""
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique


def sample(items: Sequence[T], limit: int | None, key: Callable[[T], object]) -> list[T]:
    """A fixed sample, in the items' order. It holds every smaller one."""
    if limit is not None and limit < 1:
        raise InputError("The limit must be a whole number above 0.")
    chosen = sorted(range(len(items)), key=lambda place: digest(key(items[place])))[:limit]
    return [items[place] for place in sorted(chosen)]


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
