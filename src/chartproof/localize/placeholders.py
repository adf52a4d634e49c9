"""An English sentence with its names and numbers taken out, so that a translator cannot change them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from importlib.resources import files
from itertools import count, product
from string import ascii_uppercase
from typing import Any, NamedTuple

from babel import Locale

from chartproof.grammar import formats
from chartproof.grammar.entities import Entity
from chartproof.grammar.tags import Tag

TABLES: dict[str, Any] = tomllib.loads((files(__package__) / "translation.toml").read_text("utf-8"))

_DECIMAL = re.compile(r"(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})?(?:\.([0-9]{1,15}))?")
_DIGITS = re.compile(r"[#0,.]*0")  # in a pattern of CLDR's
_QUOTES = ('""', "“”", "‘’", "''")


class Mention(NamedTuple):
    """A name in the English sentence."""

    start: int
    end: int
    entity: Entity | None  # the name in the target language; None keeps it as written, in quotation marks


class Held(NamedTuple):
    """What a placeholder stands for."""

    kind: str  # "name", "quoted name", "number" or "symbol"
    english: str
    text: str  # in the target language
    entity: Entity | None = None


def protect(sentence: str, names: Sequence[Mention], tag: Tag) -> tuple[str, dict[str, Held]]:
    """The sentence with {A}, {B} and so on, and what each holds. The sentence's own braces are held too."""
    labels = ("".join(letters) for size in count(1) for letters in product(ascii_uppercase, repeat=size))
    parts, held = [], {}
    for piece in _pieces(sentence, names, tag):
        if isinstance(piece, Held):
            held[label := next(labels)] = piece
            piece = f"{{{label}}}"
        parts.append(piece)
    return " ".join("".join(parts).split()), held


def is_figure(character: str) -> bool:
    """A digit of any script, a fraction, a superscript, or a sign that changes what a number means."""
    return unicodedata.category(character) in ("Nd", "Nl", "No", "Sc") or character in "%％٪‰"


def _pieces(sentence: str, names: Sequence[Mention], tag: Tag) -> Iterator[str | Held]:
    done = 0
    for start, end, entity in sorted(names, key=lambda name: (name.start, -name.end)):
        if start < done or start >= end:  # inside a longer name
            continue
        english = sentence[start:end]
        if start > done and sentence[start - 1] + sentence[end : end + 1] in _QUOTES:
            start, end = start - 1, end + 1
        yield from _numbers(sentence[done:start], tag, after_word=done > 0)
        if entity:
            yield Held("name", english, entity.name, entity)
        else:
            yield Held("quoted name", english, _quoted(english, tag))
        done = end
    yield from _numbers(sentence[done:], tag, after_word=done > 0)


def _quoted(name: str, tag: Tag) -> str:
    language = formats.locale_of(tag.locale).language
    marks: str = next((marks for marks, users in TABLES["quotes"].items() if language in users), "“{}”")
    return marks.format(name)


@cache
def _amount() -> re.Pattern[str]:
    return re.compile(
        rf"""
        (?P<sign> (?<![\w%)]) [-−+] )?
        (?P<currency> [$€£¥₹₽₩₺] )?
        (?P<inner_sign> (?<=[$€£¥₹₽₩₺]) [-−+] )?
        (?P<digits> \d+ (?:[.,]\d+)* | (?<![\w.]) \.\d+
                  | (?<![\w-]) (?:{"|".join(TABLES["spelled"])}) (?![\w-]) )
        (?: \s? (?P<scale> {"|".join(TABLES["scales"])} ) \b )?
        (?P<percent> \s? % | \s per\s?cent \b )?
        """,
        re.VERBOSE | re.IGNORECASE,
    )


def _numbers(text: str, tag: Tag, after_word: bool) -> Iterator[str | Held]:
    done = 0
    for match in _amount().finditer(text, int(after_word and text.startswith("-"))):  # a hyphen, not a sign
        yield from _symbols(text[done : match.start()])
        yield Held("number", match[0], _local(match, tag))
        done = match.end()
    yield from _symbols(text[done:])


def _symbols(text: str) -> Iterator[str | Held]:
    return (Held("symbol", one, one) if one in "{}" or is_figure(one) else one for one in text)


def _local(match: re.Match[str], tag: Tag) -> str:
    """The amount as the locale writes it. Only what English grouped is grouped, which leaves years alone."""
    digits = str(TABLES["spelled"].get(match["digits"].casefold(), match["digits"]))
    locale = formats.locale_of(tag.locale)
    if not (decimal := _DECIMAL.fullmatch(digits)):  # a code, a date or a version
        return match[0]
    amount = Decimal(digits.replace(",", ""))
    text = formats.number(tag, amount, len(decimal[1] or ""), grouping="," in digits)
    if match["scale"]:
        power = TABLES["scales"][match["scale"].casefold()]
        text = _scaled(text, amount, power, locale) or formats.number(tag, amount * 10**power)
    if match["percent"]:
        text = _fill(locale.percent_formats[None].pattern, text)
    if match["currency"]:
        text = _fill(locale.currency_formats["standard"].pattern, text).replace("¤", match["currency"])
    return (match["sign"] or "") + (match["inner_sign"] or "") + text


def _scaled(text: str, amount: Decimal, power: int, locale: Locale) -> str | None:
    """With the locale's word for that power of ten. None where it counts in others, such as lakhs or 億."""
    style = "short" if locale.language in TABLES["abbreviating"] else "long"
    patterns = locale.compact_decimal_formats[style]
    for category in (locale.plural_form(amount), "other"):
        if found := patterns.get(category, {}).get(str(10**power)):
            words = found.pattern.replace("'", "")
            return _fill(words, text) if words.count("0") == 1 and words != "0" else None
    return None


def _fill(pattern: str, number: str) -> str:
    return _DIGITS.sub(lambda _: number, pattern.partition(";")[0], count=1)
