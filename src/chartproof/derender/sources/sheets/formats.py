"""What a number format such as `0.0%`, `[$€-407]#,##0` or `mmm yyyy` makes of a number."""

import operator
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from chartproof.chart.cells import text_of
from chartproof.chart.periods import readings
from chartproof.chart.words import load
from chartproof.derender.sources.table import PLAIN, Style

EPOCH, MAC_EPOCH = datetime(1899, 12, 30), datetime(1904, 1, 1)

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[(?P<test>[<>=]+) ?(?P<limit>-?[\d.]+)\]|\[(?P<elapsed>[hms]+)\]|\[[^\]]*\]|[_*]."
    r"|(?P<digits>general|@|[#0?.][#0?.,]*(?:e[-+]0+| [#?]+/[\d#?]+)?)"
    r"|am/pm|a/p|(?P<date>y+|m+|d+|h+|s+|qq)|(?P<other>.)",
    re.IGNORECASE,
)
_YUAN = re.compile(r"\[\$[¥￥]-(?:804|zh-CN)\]")  # only its locale tells the sign from the yen's
_TESTS = {"<": "lt", "<=": "le", "=": "eq", "<>": "ne", ">=": "ge", ">": "gt"}
_LAST_DAY = 2_958_465  # 31 December 9999
_LONGEST_CODE = 255


class _Section(NamedTuple):
    style: Style
    dates: tuple[str, ...]
    test: tuple[str, float] | None


def code_of(number: int, custom: dict[int, str]) -> str:
    """The format with that number: the workbook's own, or one that Excel has built in."""
    return custom.get(number) or str(load("sources")["number_formats"].get(str(number), ""))


def show(number: float, code: str, epoch: datetime = EPOCH) -> str:
    # A section for negative numbers or zero only dresses them differently, so the first serves for all.
    sections = _sections(code[:_LONGEST_CODE])
    fitting = (s for s in sections if not s.test or getattr(operator, s.test[0])(number, s.test[1]))
    style, dates, _ = next(fitting, sections[0])
    if dates and 0 <= number <= _LAST_DAY:
        seconds = round(number * 86400)
        if dates[0].startswith("["):  # a length of time
            return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        leap = epoch == EPOCH and 1 <= number < 60  # Excel counts a 29 February 1900
        return _date(epoch + timedelta(leap, seconds), dates)
    if style.prefix[:1].isalpha() and readings(label := f"{style.prefix}{text_of(number)}{style.suffix}"):
        return label  # "FY"0
    return style.show(number)


def show_date(moment: datetime, code: str) -> str:
    dates = _sections(code[:_LONGEST_CODE])[0].dates
    return _date(moment, dates) if dates else text_of(moment.replace(tzinfo=None))


@lru_cache(maxsize=256)
def _sections(code: str) -> list[_Section]:
    sections: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(_YUAN.sub("[$CNY]", code)):
        if token["other"] == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [_section(tokens) for tokens in sections]


def _section(tokens: list[re.Match[str]]) -> _Section:
    prefix = suffix = digits = ""
    for token in tokens:
        text = "".join(filter(None, token.group("quoted", "escaped", "currency", "other", "date")))
        prefix, suffix = (prefix, suffix + text) if digits else (prefix + text, "")
        digits += token["digits"] or ""
    thousands = len(digits) - len(digits.rstrip(","))
    power = 2 * any(token["other"] == "%" for token in tokens) - 3 * thousands
    fixed = re.fullmatch(r"[#0?,]*(?:\.([#0?]*))?,*", digits) if digits else None
    decimals = (fixed[1] or "").count("0") if fixed else None
    tests = ((_TESTS[token["test"]], float(token["limit"])) for token in tokens if token["test"] in _TESTS)
    dates = _date_codes(tokens)
    style = PLAIN if dates else Style(prefix.strip(" +"), suffix.rstrip(), power, decimals)
    return _Section(style, dates, next(tests, None))


def _date_codes(tokens: list[re.Match[str]]) -> tuple[str, ...]:
    codes = [token[0].lower() for token in tokens if token["date"] or token["elapsed"] or token["digits"]]
    if "".join(codes).startswith("0") or "#" in "".join(codes):
        return ()  # the S and D of "0 USD" are only letters
    dates = [token[0].lower() for token in tokens if token["date"] or token["elapsed"]]
    has_era = any(token["other"] in ("e", "b") for token in tokens)  # Japanese and Thai years
    return (*dates, "yyyy") if dates and has_era else tuple(dates)


def _date(moment: datetime, codes: tuple[str, ...]) -> str:
    """As much of the date as the format shows, in words that cannot be read two ways."""
    letters = [code[0] for code in codes]
    clock = f"{moment:%H:%M:%S}" if "s" in letters else f"{moment:%H:%M}" * ("h" in letters)
    month, weekday = load("time")["months"][moment.month - 1][:3], load("time")["weekdays"][moment.weekday()]
    if "d" in codes or "dd" in codes:
        if "y" in letters or clock:
            return f"{moment.date()} {clock}".strip()
        return f"{moment.day} {month}" if "m" in letters else str(moment.day)
    if "d" in letters:
        return f"{weekday} {clock}".strip()
    if "q" in letters:
        return f"Q{(moment.month + 2) // 3} {moment.year if 'y' in letters else ''}".strip()
    return clock or " ".join([month] * ("m" in letters) + [str(moment.year)] * ("y" in letters))
