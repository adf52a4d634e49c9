"""What the command line asks of every input, checked before any work and turned into jobs."""

from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from chartproof.batch.jobs import Job, Task
from chartproof.batch.recipe import LIMITS, paths_in, recipe_of
from chartproof.errors import InputError
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.languages import supported_language
from chartproof.settings import Settings


class Order:
    """`remote`: for workers, which have their own keys and files."""

    def __init__(self, settings: Settings, *, remote: bool, language: str, **wishes: Any) -> None:
        # A fault that all inputs share is one error, not one for each.
        language = supported_language(language, with_model=settings.model is not None)
        if settings.lexicon:
            open_lexicon(settings.lexicon)
        try:
            "".encode(wishes.get("encoding") or "utf-8")
            (wishes.get("title") or "").encode()
        except LookupError:
            raise InputError(
                f"There is no encoding {wishes['encoding']!r}. Name one such as cp1251."
            ) from None
        except UnicodeError:
            raise InputError("The title holds bytes that are not valid Unicode. Give it as UTF-8.") from None
        url = urlsplit(settings.base_url or "")
        if remote and ("@" in url.netloc or url.query):
            raise InputError(
                "A base URL with a password or a query would be stored in the database. "
                "Leave that out, and set CHARTPROOF_API_KEY on each worker."
            )
        self.settings = settings
        self.defaults = Task(language=language, **wishes)
        self._remote = remote
        self._recipe = recipe_of(settings)

    @property
    def recipe(self) -> dict[str, Any]:
        """All that the lines of one output must have in common."""
        return self._recipe | self.defaults.model_dump(include={"language", "fix"}, exclude_defaults=True)

    def job(self, task: Task) -> Job:
        return Job(task=task, settings=self._keywords, recipe=self._recipe)

    @cached_property
    def _keywords(self) -> dict[str, Any]:
        own = {"cache", *paths_in(self.settings)} if self._remote else set()
        keywords = self.settings.model_dump(mode="json", exclude={"api_key", *LIMITS, *own})
        if not self.settings.model:  # Pipeline refuses it as an argument, though not as a variable
            del keywords["base_url"]
        return keywords if self.settings.cache else keywords | {"cache": False}
