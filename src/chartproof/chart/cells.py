"""One cell: its text, and the number in it."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time
from decimal import Decimal
from numbers import Integral, Real
from typing import Literal, NamedTuple

from chartproof.chart.currencies import parse_currency
from chartproof.chart.model import Unit
from chartproof.chart.units import NO_UNIT, inherit, is_wordlike, parse_unit
from chartproof.chart.words import any_of, load, message
from chartproof.errors import InputError

Mark = Literal[".", ","]

_WORDS = load("cells")
_GAPS = frozenset(_WORDS["gaps"])
_LONGEST_NUMBER = 80
_LARGEST_EXPONENT = 100  # far past any chart, and far enough below a float's limit for sums and squares
_INVISIBLE = re.compile(  # a terminal's colour codes, and characters that show as nothing
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # "１２％" is "12%"
_BOLD = re.compile(r"\*\*([^*\s](?:[^*]*[^*\s])?)\*\*")
_SIGNS = str.maketrans("−–‒—’٫٬", "----'.,")
_FOOTNOTE = re.compile(r"(?: ?(?:[*†‡]+|\[\w{1,2}\]|\([a-z]\)|(?<=[\d%])[¹²³⁴-⁹]))$")
_ESTIMATE = re.compile(r"(.+?) ?\(?est\.?\)?")
_NO_CENTS = re.compile(r"(?<=\d)[.,]--?(?!\d)")  # "CHF 5.-"
_NUMERAL = re.compile(r"[-+\d./eE]+")
_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_NUMBER = re.compile(
    rf"(?:(?P<about>{any_of(_WORDS['about'])}) ?)?(?P<sign>[-+])? ?"
    r"(?P<prefix>[^\d\s.,+-]{1,4}(?:(?<=[a-z])\.|\.??))? ?(?P<late_sign>-)?"  # "Rs.500", but "$.50"
    r"(?P<digits>[.,]?\d+(?:[.,' ]\d+)*)(?:[eE](?P<exponent>[-+]?\d{1,3}))?(?P<suffix> ?[^\d\s].*)?"
)
_BRACKETED = re.compile(r"([^\d(]{0,4})\(([^()]+)\)(\D{0,10})")
_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}
_INEXACT = re.compile(
    rf"{any_of(_WORDS['bounds'])} ?\D{{0,3}}\d.*|\D?\d[\d.,]*%? ?(?:\+|(?:[-–]|to) ?\D?\d[\d.,]*%?)", re.I
)


class Exact(str):
    """The text of a number that came as a number, so that no decimal comma applies to it."""


class Number(NamedTuple):
    """A cell that holds a number, before the table's decimal mark is known."""

    point: str | None  # its digits with a sign if "." is the decimal mark; None if they rule that out
    comma: str | None
    exponent: int = 0
    unit: Unit = NO_UNIT
    about: bool = False

    def digits(self, mark: Mark) -> str:
        return (self.point or self.comma if mark == "." else self.comma or self.point) or ""


def text_of(cell: object) -> str:
    """Any cell as one line of text."""
    if isinstance(cell, Exact):
        return cell
    if isinstance(cell, str):
        # macOS stores an accent apart from its letter, which would make two labels of one.
        text = " ".join(unicodedata.normalize("NFC", visible(cell)).translate(_FULL_WIDTH).split())
        return bold[1] if (bold := _BOLD.fullmatch(text)) else text
    if cell is None or (text := _str(cell)).lower() in _GAPS:
        return ""
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ")
    # True and NumPy's "5 days" are Real too.
    if not isinstance(cell, Real | Decimal) or not _NUMERAL.fullmatch(text):
        return text_of(text)
    if not isinstance(cell, Integral | Decimal):  # 15 digits drop the noise of 0.1 + 0.2
        text = f"{float(cell if '/' in text else text):.15g}"
    number = Decimal(text)
    return Exact(f"{number:f}" if abs(number.adjusted()) < 20 else text)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def _str(cell: object) -> str:
    return f"{Decimal(cell):.14e}" if isinstance(cell, int) and abs(cell) > 10**50 else str(cell)


def is_gap(text: str) -> bool:
    return text.lower() in _GAPS


def is_inexact(text: str) -> bool:
    """Whether the cell is a bound or a range: "<1", "10-20", "65+"."""
    return len(text) <= _LONGEST_NUMBER and bool(_INEXACT.fullmatch(text))


def parse_number(text: str) -> Number | None:
    """The number that the whole cell holds."""
    if _PLAIN.fullmatch(text) and (text[-4:-3] != "." or isinstance(text, Exact)):
        return Number(text, text if "." not in text or isinstance(text, Exact) else None)
    if len(text) > _LONGEST_NUMBER:
        return None
    plain = _FOOTNOTE.sub("", text.translate(_SIGNS)).removeprefix("'")
    plain = _NO_CENTS.sub("", plain)
    if estimate := _ESTIMATE.fullmatch(plain):
        plain = f"~{estimate[1]}"
    if accounting := _BRACKETED.fullmatch(plain):
        plain = "-" + "".join(accounting.groups())
    elif plain.endswith("-"):
        plain = "-" + plain[:-1]
    if not (match := _NUMBER.fullmatch(plain)) or (match["sign"] and match["late_sign"]):
        return None
    exponent = int(match["exponent"] or 0)
    sign = "-" if "-" in (match["sign"], match["late_sign"]) else ""
    point, comma = (_ungroup(sign, match["digits"], mark) for mark in ".,")
    comma = point if isinstance(text, Exact) else comma
    if not (point or comma) or abs(exponent) > _LARGEST_EXPONENT:
        return None
    unit = _unit(match["prefix"] or "", match["suffix"] or "", single=match["digits"] == "1")
    if unit is None:
        return None
    return Number(point, comma, exponent, unit, bool(match["about"]))


def _ungroup(sign: str, digits: str, mark: str) -> str | None:
    if not _GROUPED[mark].fullmatch(digits):
        return None
    whole, _, fraction = digits.partition(mark) if digits.count(mark) == 1 else (digits, "", "")
    return sign + re.sub(r"\D", "", whole) + (f".{fraction}" if fraction else "")


def _unit(prefix: str, suffix: str, *, single: bool) -> Unit | None:
    """The unit around a number; None if what is there makes the cell a label, as in "3rd" or "A4"."""
    word = suffix.strip()
    if prefix == "%" and not word:
        return parse_unit(prefix)
    if prefix:
        sign = None if is_wordlike(prefix) else parse_currency(prefix.rstrip("."))
        if not sign or not word:
            return sign
        if word[0] == "/" or word.startswith("per "):
            return parse_unit(f"{prefix} {word}")
        if (named := parse_unit(word)) and named.kind == "currency":  # "$5 CAD"
            return inherit(sign, named)
        return parse_unit(f"{prefix} {word}")
    if not word:
        return NO_UNIT
    if word in ("M", "B", "T"):
        return parse_unit({"M": "million", "B": "billion", "T": "trillion"}[word])
    if suffix in ("m", " m", " s", "x", "×") or word in ("min", "MB", "GB", "TB"):
        return Unit(kind="other", name=word)
    if unit := parse_unit(word) or parse_currency(word.removesuffix(".")):
        return unit
    if re.fullmatch(r" [a-z]{3,}", suffix) and word not in _WORDS["not_units"]:
        return Unit(kind="other", name=word + ("s" if single and word[-1] != "s" else ""))
    return None


def decimal_mark(cells: Iterable[tuple[str, Number]], *, suspect: bool) -> tuple[Mark, list[str]]:
    """The decimal mark of a whole table, with warnings. `suspect` doubts the English reading of "1,200"."""
    points, commas, unsure, whole = [], [], {}, False
    for text, number in cells:
        if not number.comma:
            points.append(text)
        elif not number.point:
            commas.append(text)
        elif number.point != number.comma:
            unsure[text] = number.point
        else:
            whole = whole or len(number.point) == 3
    if points and commas:
        if unsure:
            raise InputError(
                message("clashing_marks", point=points[0], comma=commas[0], cell=next(iter(unsure)))
            )
        return ".", [message("mixed_marks", point=points[0], comma=commas[0])]
    mark: Mark = "," if commas else "."
    if points or not unsure:
        return mark, []
    if commas:  # one "1,20" among many "1,200" may be a slip
        suspect = (
            len(commas) == 1 < len(unsure) and all("," in text for text in unsure) and "." not in commas[0]
        )
    elif all("." in digits for digits in unsure.values()):  # "950" beside "1.200", or "1.200 €"
        suspect = suspect or whole or next(iter(unsure)).endswith("€")
    text = next(iter(unsure))
    reading = parse_number(text)
    if not (suspect and reading):
        return mark, []
    return mark, [message("unsure_mark", cell=text, number=float(reading.digits(mark)))]
