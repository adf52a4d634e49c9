"""Telling what an error from any provider means, and what to do about it."""

import re
import time
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.resources import files
from typing import Literal

from chartproof.frozen import Frozen

_LONGEST_WAIT = 60.0
_LONGEST_DETAIL = 10_000  # characters worth searching, of what may be a whole web page
_OPTION_NAMES = {
    "n": r"""(?<![\w\\/.-])n(?![\w/-])|n_cmpl|completion choice|candidate""",
    "temperature": r"temperature",
    "max_tokens": r"max_?(output_?|new_?)?tokens",
    "max_completion_tokens": r"max_completion_tokens",
    "response_format": r"response_?format|json_?schema",
}
# Servers refuse these in too many wordings to list, and going without them is always safe.
_DISPENSABLE = ("n", "response_format")


class Kind(Frozen):
    """An entry of failures.toml."""

    message: str
    advice: str = ""
    classes: frozenset[str] = frozenset()
    statuses: frozenset[int] = frozenset()
    says: str | None = None
    always_says: str | None = None
    retries: int | Literal["all"] = 0
    scope: Literal["prompt", "request", "client"] = "request"


class Failure(Exception):
    """A request that failed. `detail` is in the server's words, which may hold a key."""

    def __init__(self, name: str, detail: str = "", retry_after: float = 0) -> None:
        super().__init__(name)
        self.name = name
        self.kind = _kinds()[name]
        self.detail = detail
        self.retry_after = retry_after

    def blames(self, sent: Collection[str]) -> str | None:
        """Which of the options sent the request might succeed without."""
        if self.name == "too_long":  # some servers count the room kept for the reply
            sent = [option for option in sent if option.startswith("max_")]
        elif self.name != "rejected":
            sent = [option for option in _DISPENSABLE if self.name == "server_error" and option in sent]
        for option, names in _OPTION_NAMES.items():
            if option in sent and re.search(names, self.detail, re.IGNORECASE):
                return option
        return next((option for option in _DISPENSABLE if self.name == "rejected" and option in sent), None)


def diagnose(error: Exception) -> Failure:
    if ours := next((cause for cause in _causes(error) if isinstance(cause, Failure)), None):
        return ours
    classes = {cls.__name__ for cause in _causes(error) for cls in type(cause).__mro__}
    status = getattr(error, "status_code", 0)
    status = status if isinstance(status, int) else 0
    text = str(error)[:_LONGEST_DETAIL]
    # A busy or broken server may mention a key or a model without their being at fault.
    is_rejection = status != 429 and status < 500

    def applies(kind: Kind) -> bool:
        patterns = filter(None, [kind.always_says, kind.says if is_rejection else None])
        says = any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)
        return says or bool(kind.classes & classes) or min(status, 500) in kind.statuses

    name = next((name for name, kind in _kinds().items() if applies(kind)), "rejected")
    return Failure(name, _detail(error), _retry_after(error))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):  # a chain may loop
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _detail(error: Exception) -> str:
    body = getattr(error, "body", None)
    if isinstance(body, dict) and isinstance(body.get("message"), str):
        return " ".join(filter(None, [body["message"], body.get("param") and f"({body['param']})"]))
    return str(error).partition("Traceback (most recent call last)")[0]  # litellm adds its own


def _retry_after(error: Exception) -> float:
    """How many seconds the server asked us to wait, given as a number, in milliseconds or as a date."""
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
    value = str(headers.get("retry-after", ""))
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    with suppress(ValueError):
        seconds = float(headers.get("retry-after-ms", "")) / 1000
    return min(seconds, _LONGEST_WAIT) if seconds > 0 else 0


@cache
def _kinds() -> dict[str, Kind]:
    entries = tomllib.loads(files(__package__).joinpath("failures.toml").read_text(encoding="utf-8"))
    return {name: Kind(**entry) for name, entry in entries.items()}
