"""Chart-to-Text, SciCap and TabFact, from folders as their repositories lay them out."""

import csv
import io
import re
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from chartproof.errors import InputError
from chartproof.evaluation.items import Item, read_text

T = TypeVar("T")

Split = Literal["train", "val", "test"]
Collection = Literal["first-sentence", "single-sentence", "100-words"]

_CHART_NAME = re.compile(r"(two|multi)_col-(\w+)")
_COPY_AGAIN = "Copy the data set's folder again, whole."


class _Caption(BaseModel):
    caption: str
    sentence: list[str]
    token: list[str]


class _Figure(BaseModel):
    subfigures: bool = Field(alias="contains-subfigure")
    name: str = Field(alias="figure-ID")
    text: _Caption = Field(alias="1-lowercase-and-token-and-remove-figure-index")


def is_tabfact(folder: Path) -> bool:
    return (folder / "tokenized_data").is_dir()


def tabfact(folder: Path, split: Split) -> list[Item]:
    path = folder / "tokenized_data" / f"{split}_examples.json"
    items = []
    for name, (statements, labels, caption) in _json(
        path, dict[str, tuple[list[str], list[bool], str]]
    ).items():
        if len(statements) != len(labels):
            raise InputError(f"In {path}, {name} has more or fewer labels than statements. {_COPY_AGAIN}")
        text = read_text(folder / "data" / "all_csv" / name, "Unzip all the tables into data/all_csv.")
        table = [line.rstrip("\r").split("#") for line in text.split("\n") if line.strip()]
        items += [
            Item(id=f"{name}#{place}", sentence=sentence, label=label, table=table, title=caption)
            for place, (sentence, label) in enumerate(zip(statements, labels, strict=True))
        ]
    return items


def is_chart_to_text(folder: Path) -> bool:
    return (folder / "captions").is_dir() and (folder / "titles").is_dir()


def chart_to_text(folder: Path, split: Split) -> list[dict[str, Any]]:
    """Where a chart's data is a text file, it holds words from OCR and no table, so the image is used."""
    lists = sorted(folder.glob(f"dataset_split*/*{split}*.csv"))
    if not lists:
        raise InputError(f"{folder} has no list of its {split} split in dataset_split. {_COPY_AGAIN}")
    homes = {"two": folder, "multi": _child(folder, "multiColumn")}
    items = []
    for kind, number in dict.fromkeys(_CHART_NAME.findall(read_text(lists[0], _COPY_AGAIN))):
        home = homes[kind]
        table, image = home / "data" / f"{number}.csv", home / "imgs" / f"{number}.png"
        items.append(
            {
                "id": f"{kind}_col-{number}",
                "title": read_text(home / "titles" / f"{number}.txt", _COPY_AGAIN).strip(),
                "summary": read_text(home / "captions" / f"{number}.txt", _COPY_AGAIN).strip(),
                "table": _csv(table) if table.exists() else None,
                "image": image.relative_to(folder).as_posix() if image.exists() else None,
                "folder": folder,
            }
        )
    return items


def is_scicap(folder: Path) -> bool:
    return (folder / "SciCap-Caption-All").is_dir()


def scicap(folder: Path, split: Split, collection: Collection) -> list[dict[str, Any]]:
    """The figures with no subfigures, as in the ChaTS-Pi paper."""
    images = _child(folder / "SciCap-No-Subfig-Img", split).relative_to(folder)
    items = []
    for path in sorted(_child(folder / "SciCap-Caption-All", split).glob("*.json")):
        figure = _json(path, _Figure)
        text = figure.text
        summary = {
            "first-sentence": "".join(text.sentence[:1]),
            "single-sentence": text.caption if len(text.sentence) == 1 else "",
            "100-words": text.caption if len(text.token) <= 100 else "",
        }[collection]
        if summary and not figure.subfigures:
            image = (images / figure.name).as_posix()
            items.append({"id": figure.name, "summary": summary, "image": image, "folder": folder})
    return items


def _child(folder: Path, name: str) -> Path:
    """In any case: the repositories' descriptions and their files do not agree on it."""
    return next((path for path in folder.glob("*") if path.name.lower() == name.lower()), folder / name)


def _csv(path: Path) -> list[list[str]]:
    return list(csv.reader(io.StringIO(read_text(path, _COPY_AGAIN), newline="")))


def _json(path: Path, kind: type[T]) -> T:
    try:
        return TypeAdapter(kind).validate_json(read_text(path, _COPY_AGAIN))
    except ValidationError as error:
        problem = error.errors()[0]
        fault = ": ".join([*map(str, problem["loc"][:1]), problem["msg"]])
        raise InputError(f"{path} is not in the published format ({fault}). {_COPY_AGAIN}") from None
