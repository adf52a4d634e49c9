"""What this server can do, for the page and other clients."""

from functools import cache

from babel import Locale
from babel.localedata import locale_identifiers

from chartproof import __version__
from chartproof.claims.resources import spoken_languages
from chartproof.frozen import Frozen
from chartproof.pipeline import Pipeline
from chartproof.server.lanes import Limits


class Language(Frozen):
    tag: str
    name: str
    translated: bool  # by the model, where the others are said from the claims


class Info(Frozen):
    version: str
    has_model: bool
    max_bytes: int
    languages: list[Language]


class Health(Frozen):
    status: str = "ok"


@cache
def language_names() -> dict[str, str]:
    names = Locale("en").languages
    return {tag: names[tag] for tag in locale_identifiers() if "_" not in tag and tag in names}


def describe(pipeline: Pipeline, limits: Limits) -> Info:
    has_model = pipeline.stages.client is not None
    languages = [
        Language(tag=tag, name=name, translated=tag not in spoken_languages())
        for tag, name in sorted(language_names().items(), key=lambda item: item[1])
        if has_model or tag in spoken_languages()
    ]
    return Info(version=__version__, has_model=has_model, max_bytes=limits.max_bytes, languages=languages)
