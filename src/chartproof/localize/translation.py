"""A model's translation of one sentence, in which it can change no name and no number."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale

from chartproof import ledger
from chartproof.errors import InputError
from chartproof.grammar.asking import ask_of
from chartproof.grammar.entities import Ask
from chartproof.grammar.formats import locale_of
from chartproof.grammar.language import grammar_of, table
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.tags import Tag, parse_tag
from chartproof.grammar.templates import rendering
from chartproof.llm import Client, Reply
from chartproof.localize.placeholders import TABLES, Held, Mention, is_figure, protect
from chartproof.prompts import render

__all__ = ["Mention", "Translator", "any_tag", "one_line"]

_PLACEHOLDER = re.compile(r"\{\s*([A-Z]+)\s*(?:\|([^{}]*))?\}")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FUSED = re.compile(r"0[.,]?0|(?<!\w)[-−]0")  # with 0 for each number: two that read as one, or a new sign
_MOSTLY = 0.7  # of the English words, which no translation keeps


class BadReply(Exception):
    """Says what is wrong with a reply, in words for the model and the user alike."""


@dataclass(frozen=True)
class Translator:
    client: Client
    lexicon: Lexicon

    async def translate(self, sentence: str, names: Sequence[Mention], language: str) -> str | None:
        """The sentence with its names inflected and its numbers in local form, or None after two bad replies.

        The other words are the model's, and unchecked.
        """
        tag = any_tag(language)
        masked, held = protect(sentence, names, tag)
        if not _words(masked):
            return self._filled(masked, held, tag)
        problem = ""
        for temperature in (0, 0.3):
            prompt = render(
                "translate",
                language=locale_of(tag.locale).english_name,
                cases=list(grammar_of(tag.language).cases) if _inflects(tag) else [],
                glossary=[self._gloss(label, one, tag) for label, one in held.items()],
                sentence=masked,
                problem=problem,
            )
            [reply] = await self.client.sample(prompt, temperature=temperature)
            try:
                text = one_line(reply)
                _check_facts(text, masked, held)
                _check_wording(text, masked, locale_of(tag.locale))
                return self._filled(text, held, tag)
            except BadReply as error:
                problem = str(error)
        ledger.current().count_failure("translation", f"{problem}.")
        return None

    def _gloss(self, label: str, held: Held, tag: Tag) -> dict[str, object]:
        gloss: dict[str, object] = {"placeholder": f"{{{label}}}", "english": held.english, "text": held.text}
        if not (held.entity and _inflects(tag)):
            return gloss
        known = self.lexicon.complete(held.entity)
        features, guess = grammar_of(tag.language).features(known)
        grammar = (known.features if guess else features).model_dump(include={"gender", "number"})
        details = {"inflects": True, "type": known.semantic_type, **grammar}
        return gloss | {key: value for key, value in details.items() if value}

    def _filled(self, text: str, held: dict[str, Held], tag: Tag) -> str:
        warnings: list[str] = []

        def fill(match: re.Match[str]) -> str:
            one = held[match[1]]
            asked = _asked(match[2] or "")
            if not (one.entity and _inflects(tag)):
                if "relation" in asked:
                    raise _bad("form")
                return " ".join(filter(None, (asked.get("preposition"), one.text, asked.get("postposition"))))
            opens = not any(map(str.isalnum, text[: match.start()]))
            try:
                values = {"name": one.entity, "ask": ask_of(tag.language, **asked).model_dump()}
                form = rendering(_template(asked), tag.language, values, lexicon=self.lexicon)
            except InputError:
                raise _bad("form") from None
            warnings.extend(form.warnings)
            if opens and form.text[:1] != one.text[:1]:  # an article or a preposition, but not "eBay"
                return form.text[:1].title() + form.text[1:]
            return form.text

        filled = _PLACEHOLDER.sub(fill, text)
        for warning in warnings:  # only of a reply that is used
            ledger.current().warn(warning)
        return filled


def any_tag(language: str) -> Tag:
    """As `parse_tag`, for every language that CLDR has."""
    try:
        return parse_tag(language)
    except InputError:
        try:
            locale = Locale.parse(language.strip().replace("-", "_"))
        except (UnknownLocaleError, ValueError, AttributeError):
            raise InputError(
                f"There is no language {language!r}. Give a tag such as fr, pt-BR or uk."
            ) from None
        return Tag(locale.language, locale.territory, str(locale))


def one_line(reply: Reply) -> str:
    """The reply's one line, without the quotes that a model copies from the question."""
    if reply.problem:
        raise BadReply(reply.problem)
    if len(reply.text.splitlines()) != 1:
        raise _bad("lines")
    return re.sub(r'^"([^"]+)"$', r"\1", reply.text)


def _inflects(tag: Tag) -> bool:
    return tag.language in table("general", "tags")["languages"]


def _asked(form: str) -> dict[str, str]:
    """Reads "preposition=к|case=dative"."""
    pairs = (item.partition("=") for item in form.split("|") if item.strip())
    asked = {field.strip(): value.strip() for field, _, value in pairs}
    if not (asked.keys() <= Ask.model_fields.keys() and all(asked.values())):
        raise _bad("form")
    return asked


def _template(asked: dict[str, str]) -> str:
    return "{{ name | inflect(" + ", ".join(f"{field}=ask.{field}" for field in asked) + ") }}"


def _check_facts(text: str, masked: str, held: dict[str, Held]) -> None:
    labels = sorted(label for label, _ in _PLACEHOLDER.findall(text))
    if labels != sorted(held) or {"{", "}"} & set(_PLACEHOLDER.sub("", text)):
        raise _bad("placeholders")

    def fusions(text: str) -> int:
        return len(_FUSED.findall(_PLACEHOLDER.sub(lambda m: "x0"[held[m[1]].kind == "number"], text)))

    if any(map(is_figure, text)) or fusions(text) > fusions(masked):
        raise _bad("number")


def _check_wording(text: str, masked: str, locale: Locale) -> None:
    english, words = _words(masked), _words(text)
    is_open = text[-1].isalpha() or unicodedata.category(text[-1]).startswith("M") or text[-1] in "},"
    if is_open and masked[-1] in ".!?" and locale.language not in TABLES["unpunctuated"]:
        raise _bad("unfinished")
    if locale.language == "en":
        return
    likely = get_global("likely_subtags").get(locale.language, "en_Latn")
    is_latin = all(unicodedata.name(letter, "").startswith("LATIN") for word in words for letter in word)
    in_another_script = is_latin and (locale.script or parse_locale(likely)[2]) != "Latn"
    if not words or in_another_script or len(english & words) > _MOSTLY * len(english):
        raise _bad("english")


def _words(text: str) -> set[str]:
    plain = "".join(one for one in _PLACEHOLDER.sub(" ", text) if unicodedata.category(one)[0] != "M")
    return set(_WORD.findall(plain.casefold()))


def _bad(problem: str) -> BadReply:
    return BadReply(TABLES["problems"][problem])
