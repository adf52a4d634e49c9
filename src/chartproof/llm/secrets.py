"""Keeping keys and images out of everything that a server or an SDK says back."""

import os
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_PLACEHOLDER_LENGTH = 8  # shorter keys, such as "none" and "EMPTY", are also plain words
_HIDDEN = "[key]"
_BASE64 = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+|[A-Za-z0-9+/]{200,}=*")


def hide_images(text: str) -> str:
    return _BASE64.sub("[image]", text)


def keys_in(url: str) -> list[str]:
    parts = urlsplit(url)
    named = [value for name, value in parse_qsl(parts.query) if _VARIABLE.search(name)]
    return [parts.password or "", unquote(parts.password or ""), *named]


class Secrets:
    """The given keys, and any in the environment, where SDKs look for their own."""

    def __init__(self, keys: Iterable[str | None] = ()) -> None:
        self._given = {key.strip() for key in keys if key and key.strip()}
        ambient = {value.strip() for name, value in os.environ.items() if _VARIABLE.search(name)}
        long = (key for key in self._given | ambient if len(key) >= _PLACEHOLDER_LENGTH)
        self._long = sorted(long, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for key in self._long:
            text = text.replace(key, _HIDDEN)
        return text

    def hide_in_error(self, text: str) -> str:
        """As `hide`, and also short keys, half-masked ones and what a URL may carry."""
        text = self.hide(hide_images(text))
        for key in self._given:
            text = re.sub(rf"(?<![\w-]){re.escape(key)}(?![\w-])", _HIDDEN, text)
        text = re.sub(r"(?<![\w-])[\w-]+\*{3,}[\w-]*|\bsk-[\w.-]{4,}", _HIDDEN, text)
        return re.sub(r"(?<=://)[^/\s]*@|\?\w+=[^\s'\"]*", "", text)
