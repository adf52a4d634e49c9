"""Which languages a summary can be written in."""

import re

from babel.localedata import exists

from chartproof.claims.resources import spoken_languages
from chartproof.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:\.[\w-]+)?", re.IGNORECASE)


def supported_language(tag: object, *, with_model: bool) -> str:
    """The tag in its usual spelling: "fr-CA" for "fr_ca". There is one English."""
    match = _TAG.fullmatch(tag.strip()) if isinstance(tag, str) else None
    if not match or not exists(language := match[1].lower()):
        raise InputError(f'There is no language {tag!r}. Give a tag such as "fr" or "pt-BR".')
    if not with_model and language not in spoken_languages():
        raise InputError(
            f"A summary in the language {tag!r} needs a model. "
            f"Name one with --model, or use one of {', '.join(spoken_languages())}."
        )
    parts = [language, (match[2] or "").title(), (match[3] or "").upper()]
    return "en" if language == "en" else "-".join(filter(None, parts))


def is_spoken(tag: str) -> bool:
    return tag.partition("-")[0] in spoken_languages()
