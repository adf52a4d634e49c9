"""Whether a text states a slot's value, and whether an edit has kept a text's facts."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from babel.dates import get_month_names

from chartproof.errors import InputError
from chartproof.grammar.entities import Ask
from chartproof.grammar.formats import decimal_of
from chartproof.grammar.inflection import inflected
from chartproof.grammar.language import grammar_of
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import parse_tag
from chartproof.localize.dialog.acts import Role, Turn, Value, table

_GROUPING = re.compile(r"(?<=\d)[\s,.](?=(?:\d\d,)*\d{3}(?!\d))")


def words(text: str) -> list[str]:
    """Runs of letters and runs of digits, without the differences that are only typography."""

    def kind(character: str) -> str:
        return {"L": "letter", "M": "letter", "N": "digit"}.get(unicodedata.category(character)[0], "")

    return ["".join(run) for is_word, run in groupby(_plain(text), kind) if is_word]


def holds(text: str, phrase: str, *, open_ended: bool = False) -> bool:
    """Whether the text has the phrase's words in a row. If `open_ended`, the last may have a suffix."""
    return f" {' '.join(words(phrase))}{'' if open_ended else ' '}" in f" {' '.join(words(text))} "


def states(
    text: str, role: Role, value: Value, language: str, lexicon: Lexicon, forms: Iterable[str] = ()
) -> bool | None:
    """None where the value has no fixed wording to look for: a flag, an English word, or zero.

    A name counts in any of its cases, right or wrong for the sentence, and in any of `forms`.
    """
    if value.semantic_type:
        open_ended = language in table("words")["attaching"]
        spellings = (*forms, *_spellings(value, language, lexicon))
        return any(holds(text, spelling, open_ended=open_ended) for spelling in spellings)
    if role.kind in ("flag", "word"):
        return None
    with suppress(ValueError, InputError):  # a value that is not canonical is looked for as it stands
        if role.kind == "date":
            return _has_date(text, dt.date.fromisoformat(value.text), language)
        if role.kind == "time":
            return _has_time(text, dt.time.fromisoformat(value.text))
        if role.kind == "number":
            amount = decimal_of(value.text)
            found = re.findall(r"\d+(?:[.,]\d+)?", _GROUPING.sub("", _plain(text)))
            return (
                any(float(one.replace(",", ".")) == float(abs(amount)) for one in found) if amount else None
            )
    return holds(text, value.text)


def keeps_facts(draft: str, edited: str, turn: Turn, lexicon: Lexicon) -> bool:
    """Whether only endings, articles and like prepositions have changed, and every value is still there."""
    articles = table("words")["articles"].get(turn.language, ())
    families = table("words")["families"].get(turn.language, ())

    def alike(old: str, new: str) -> bool:
        if old == new or any(old in family and new in family for family in families):
            return True
        (old, old_suffix), (new, new_suffix) = _parted(old, turn.language), _parted(new, turn.language)
        stem = max(2, min(len(old), len(new)) // 2)
        return not old.isdigit() and old[:stem] == new[:stem] and old_suffix == new_suffix

    def figures(text: str) -> list[str]:
        return re.findall(r"[-−]?\d+(?:[.,:]\d+)*|[$€£₹₽%?]", _plain(text))

    before, after = ([word for word in words(text) if word not in articles] for text in (draft, edited))
    return (
        len(before) == len(after)
        and all(map(alike, before, after))
        and figures(draft) == figures(edited)
        and all(
            states(edited, role, value, turn.language, lexicon)
            for role, value in turn.slot_values()
            if states(draft, role, value, turn.language, lexicon)
        )
    )


def _parted(word: str, language: str) -> tuple[str, str]:
    """The word without its postposition, and the first of that one's family."""
    for family in table("words")["suffixes"].get(language, ()):
        for suffix in family:
            if word.endswith(suffix):
                return word.removesuffix(suffix), family[0]
    return word, ""


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е")
    return "".join(str(unicodedata.decimal(one, one)) for one in text if unicodedata.category(one) != "Cf")


def _spellings(value: Value, language: str, lexicon: Lexicon) -> set[str]:
    entity = lexicon.complete(value.entity(language))
    first, *rest = words(entity.name) or [""]
    contracts = rest and (
        entity.features.article == "embedded" or first in table("words")["articles"].get(language, ())
    )
    cases = {inflected(entity, Ask(case=case)).text for case in grammar_of(language).cases}
    return {" ".join(rest) if contracts else entity.name, *cases}


def _has_date(text: str, day: dt.date, language: str) -> bool:
    month = get_month_names(locale=parse_tag(language).locale)[day.month]
    near = rf"(?<!\d){day.day}(?: \D{{1,3}})? {re.escape(' '.join(words(month)))}"
    return bool(re.search(near, " ".join(words(text)))) or holds(text, f"{month} {day.day}")


def _has_time(text: str, time: dt.time) -> bool:
    """On either clock: which half of the day is meant is not checked."""
    hours = "|".join(table("words")["hours"])
    minutes = (
        rf"\s?[:.h]\s?{time.minute:02}" if time.minute else rf"(?:\s?[:.h]\s?00|\s?(?:{hours})(?!\s?\d))"
    )
    return bool(
        re.search(rf"(?<![\d:])0?(?:{time.hour}|{time.hour % 12 or 12}){minutes}(?!\d)", _plain(text))
    )
