"""Numbers, money, dates, times and lists as a language writes them: Babel's, mended."""

import datetime as dt
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import copy
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation, localcontext
from functools import cache
from numbers import Real

from babel import Locale, dates, numbers
from babel.lists import format_list

from chartproof.errors import InputError
from chartproof.grammar.language import message, table
from chartproof.grammar.tags import Tag
from chartproof.grammar.written import Written

MAX_DIGITS = 30
MAX_DECIMALS = 20

_EXACT = Context(prec=2 * MAX_DIGITS + MAX_DECIMALS, rounding=ROUND_HALF_UP)  # Babel would round to even
_STYLES = ("short", "medium", "long", "full")
_SKELETONS = {"day_month": "MMMMd", "month_year": "yMMMM"}
CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_CLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d?)(:.+)")
_DAY = re.compile(r"\bd\b")

locale_of = cache(Locale.parse)


def decimal_of(value: object) -> Decimal:
    """A float keeps 15 digits, so that 0.1 + 0.2 is 0.3."""
    value = value.text if isinstance(value, Written) else value
    try:
        if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
            raise InvalidOperation
        amount = Decimal(value if isinstance(value, int | Decimal | str) else f"{float(value):.15g}")
        if not amount.is_finite():
            raise InvalidOperation
    except InvalidOperation:
        raise InputError(message("not_a_number", value=value)) from None
    if amount.adjusted() >= MAX_DIGITS:
        raise InputError(message("huge_number", digits=MAX_DIGITS))
    if amount.adjusted() < -MAX_DIGITS:
        raise InputError(message("tiny_number", digits=MAX_DIGITS))
    return amount


def number(tag: Tag, value: object, decimals: int | None = None, *, grouping: bool = True) -> str:
    return _formatted(tag, locale_of(tag.locale).decimal_formats[None], value, decimals, grouping)


def percent(tag: Tag, value: object, decimals: int | None = None) -> str:
    """0.25 is 25%."""
    return _formatted(tag, locale_of(tag.locale).percent_formats[None], value, decimals)


def currency(tag: Tag, value: object, code: str, decimals: int | None = None) -> str:
    if not (isinstance(code, str) and code.upper() in locale_of("en").currencies):
        raise InputError(message("currency", code=code))
    decimals = numbers.get_currency_precision(code.upper()) if decimals is None else decimals
    pattern = locale_of(tag.locale).currency_formats["standard"]
    return _formatted(tag, pattern, value, decimals, code=code.upper())


def _formatted(
    tag: Tag,
    pattern: numbers.NumberPattern,
    value: object,
    decimals: int | None,
    grouping: bool = True,
    code: str | None = None,
) -> str:
    """With no `decimals`, nothing is rounded."""
    if decimals is not None and not (isinstance(decimals, int) and 0 <= decimals <= MAX_DECIMALS):
        raise InputError(message("decimals", limit=MAX_DECIMALS, value=decimals))
    amount, pattern = decimal_of(value), copy(pattern)
    with localcontext(_EXACT):
        if decimals is not None:
            pattern.frac_prec = (decimals, decimals)
            amount = round(amount, decimals + pattern.scale)
        text: str = pattern.apply(
            amount or abs(amount),  # no "-0"
            locale_of(tag.locale),
            currency=code,
            currency_digits=False,
            decimal_quantization=decimals is not None,
            group_separator=grouping,
        )
    return text


def date(tag: Tag, value: object, style: str = "long") -> str:
    try:
        day = dt.datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        day = None
    if not isinstance(day, dt.date):
        raise InputError(message("not_a_date", value=value))
    locale = locale_of(tag.locale)
    _check_style(style, (*_STYLES, *_SKELETONS))
    if style in _SKELETONS:
        skeletons = locale.datetime_skeletons
        pattern = skeletons[dates.match_skeleton(_SKELETONS[style], skeletons)].pattern
        pattern = re.sub(r"(?<![ML])([ML])\1\1(?![ML])", r"\1\1\1\1", pattern)  # the match may be shortened
    else:
        pattern = locale.date_formats[style].pattern
    if (
        day.day == 1
        and "MMM" in pattern
        and (first := table("general", "formats")["first_day"].get(tag.language))
    ):
        pattern = _DAY.sub(f"'{first}'", pattern)
    return dates.format_date(day, pattern, locale)


def time(tag: Tag, value: object, style: str = "short") -> str:
    moment = value
    if isinstance(value, str) and (clock := _CLOCK.fullmatch(value)):
        with suppress(ValueError):
            moment = dt.time.fromisoformat(clock[1].zfill(2) + clock[2])
    if not isinstance(moment, dt.time | dt.datetime):
        raise InputError(message("not_a_time", value=value))
    _check_style(style, _STYLES[:2])  # the others name a zone, which Babel would invent
    return dates.format_time(moment, style, locale=locale_of(tag.locale))


def listed(tag: Tag, items: Sequence[str], style: str = "and") -> str:
    tables = table("general", "formats")
    _check_style(style, tables["list_styles"])
    text = format_list(items, tables["list_styles"][style], locale_of(tag.locale))
    for plain, changed, before in tables["conjunctions"].get(tag.language, ()) if len(items) > 1 else ():
        ending = f" {plain} {items[-1]}"
        if text.endswith(ending) and re.match(rf"\W*(?:{before})", items[-1], re.IGNORECASE):
            return f"{text.removesuffix(ending)} {changed} {items[-1]}"
    return text


def plural_category(tag: Tag, value: object) -> str:
    return locale_of(tag.locale).plural_form(decimal_of(value))


@cache
def plural_categories(tag: Tag) -> tuple[list[str], list[str]]:
    """Those of everyday whole numbers, and all of them, in CLDR's order."""
    rule = locale_of(tag.locale).plural_form
    everyday = set(map(rule, range(200)))
    return (
        [category for category in CATEGORIES if category in everyday],
        [category for category in CATEGORIES if category in {*rule.tags, "other"}],
    )


def _check_style(style: str, known: Collection[str]) -> None:
    if style not in known:
        raise InputError(message("style", style=style, known=", ".join(known)))
