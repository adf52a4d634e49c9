"""A line of text in an image, and the number that it may hold."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from chartproof.chart.cells import parse_number
from chartproof.derender.look.pixels import Box, Colour

_YEAR = re.compile(r"(?:1[5-9]|2[01])\d\d\**")
_SCALES = {1e3: "k", 1e6: "M", 1e9: "B", 1e12: "T"}
_MISREAD = re.compile(r"(?<=\d)[OoIl](?=[\d.,%]|$)|^[Oo](?=[%kM]?$)")
_LOOKALIKES = str.maketrans("OoIl", "0011")


class Figure(NamedTuple):
    """A number as it is written: "$1.5M" is 1.5 at a scale of a million, with a prefix."""

    number: float
    scale: float = 1
    prefix: str = ""
    suffix: str = ""  # other than the scale
    decimals: int = 0

    @property
    def amount(self) -> float:
        return self.number * self.scale

    @property
    def rounding(self) -> float:
        """How far from the amount its last digit lets the truth be."""
        return self.scale / 10.0**self.decimals / 2

    def styled(self, like: "Figure") -> "Figure":
        """With the other's currency sign or unit."""
        return self._replace(prefix=like.prefix, suffix=like.suffix)

    def __str__(self) -> str:
        sign = "-" if round(self.number, self.decimals) < 0 else ""
        suffix = self.suffix if self.suffix in ("", "%") else f" {self.suffix}"
        return f"{sign}{self.prefix}{abs(self.number):.{self.decimals}f}{_SCALES.get(self.scale, '')}{suffix}"


@dataclass(frozen=True)
class Text:
    words: str
    box: Box
    size: float  # the height of its letters
    score: float = 0  # how sure OCR is of it
    angle: float = 0  # in degrees; text that rises to the right has a positive one
    ground: Colour = (255, 255, 255)
    ink: Colour | None = None
    spaces: tuple[tuple[float, float], ...] = ()  # where each gap between letters starts and ends

    @property
    def level(self) -> bool:
        return self.angle == 0

    @property
    def slanted(self) -> bool:
        return self.angle not in (0, 90)

    @cached_property
    def figure(self) -> Figure | None:
        return figure_in(self.words)

    def is_part_of(self, others: Iterable["Text"]) -> bool:
        """Whether it is one of them, or a line of one."""
        return any(other.box.holds(self.box.x, self.box.y) and self.words in other.words for other in others)

    def split(self) -> list["Text"]:
        """Its words, each in a box of its own, cut at the widest gaps."""
        words = self.words.split()
        widest = sorted(sorted(self.spaces, key=lambda space: space[0] - space[1])[: len(words) - 1])
        if len(widest) != len(words) - 1:
            return [self]
        edges = [self.box.left, *(edge for space in widest for edge in space), self.box.right]
        return [
            replace(self, words=word, box=self.box._replace(left=left, right=right), spaces=())
            for word, left, right in zip(words, edges[::2], edges[1::2], strict=True)
        ]


def figure_in(words: str, mark: str = ".") -> Figure | None:
    """The number that the words consist of, with at most a short unit."""
    words = re.sub(_MISREAD, lambda match: match[0].translate(_LOOKALIKES), words)
    number = parse_number(words)
    if number is None or len(re.sub(r"[\d\s.,%+−–-]", "", words)) > 8:
        return None
    digits, unit = number.digits("." if mark == "." else ","), number.unit
    if unit.scale != 1 and unit.scale not in _SCALES:
        return None
    suffix = "%" if unit.kind == "percent" else "" if unit.symbol else unit.name
    decimals = max(len(digits.partition(".")[2]) - number.exponent, 0)
    return Figure(float(f"{digits}e{number.exponent}"), unit.scale, unit.symbol, suffix, decimals)


def is_year(words: str) -> bool:
    return bool(_YEAR.fullmatch(words))


def plain(words: str) -> str:
    """Without the case, accents, spaces and punctuation on which two readers of the same words may differ."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", words).casefold()))


def likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(plain(one), plain(other)) if one and other else 0


def joined(texts: Iterable[Text]) -> Text:
    """Lines as one text, read in order."""
    lines: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.y):
        if lines and text.box.y - lines[-1][0].box.y < 0.6 * text.size:
            lines[-1].append(text)
        else:
            lines.append([text])
    parts = [text for line in lines for text in sorted(line, key=lambda text: text.box.left)]
    return replace(
        parts[0],
        words=re.sub(r"(?<=\w-) (?=\w)", "", " ".join(text.words for text in parts)),
        box=Box.around(text.box for text in parts),
        score=min(text.score for text in parts),
    )
