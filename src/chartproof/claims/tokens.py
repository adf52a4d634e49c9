"""Cut text into words, with one spelling for each thing that has several."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

import Stemmer
from babel import Locale

from chartproof.claims.resources import words

T = TypeVar("T")

_TOKEN = re.compile(
    r"""
      (?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)? | (?<![\w.])\.\d+
    | [^\W\d_](?:\.[^\W\d_](?![^\W\d_]))+\.?                     # U.S.
    | [^\W\d_]+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|m|d|ll|re|ve)\b
    | [^\W\d_]+
    | (?<=\d)[-‐‑](?=\d) | (?<!\w)[-‐‑] | [-‐‑](?!\w)              # a hyphen inside a word is a space
    | [^\s*_`\\‐‑-]                                               # Markdown's emphasis is skipped
    """,
    re.VERBOSE,
)
_SPELLINGS = {"n't": "not", "&": "and", "−": "-", "‐": "-", "‑": "-"}


class Token(NamedTuple):
    key: str  # lower case, without accents or full stops
    stem: str
    text: str
    start: int
    end: int
    place: bool = False

    @property
    def is_number(self) -> bool:
        return self.key[-1].isdecimal()

    @property
    def is_word(self) -> bool:
        return self.key[0].isalpha()


class Tokens(list[Token]):
    """The tokens of a text, with the look-ups that matching at a position needs."""

    def __init__(self, text: str, tokens: Iterable[Token]) -> None:
        super().__init__(tokens)
        self.text = text
        self.keys = [token.key for token in self]
        self.stems = [token.stem for token in self]

    def key(self, at: int) -> str:
        """Empty before the first token and after the last."""
        return self.keys[at] if 0 <= at < len(self) else ""

    def span(self, at: int, end: int) -> tuple[int, int]:
        return self[at].start, self[end - 1].end

    def written(self, at: int, end: int) -> str:
        return self.text[self[at].start : self[end - 1].end]


class Phrases(Generic[T]):
    """A table of phrases that finds the longest one at a position."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], T]] = ()) -> None:
        self.entries: dict[tuple[str, ...], T] = {}
        self._longest: dict[str, int] = {}
        for phrase, value in entries:
            self.add(phrase, value)

    def add(self, phrase: Sequence[str], value: T) -> T:
        """Returns the phrase's value, which stays the first one that was added."""
        self._longest[phrase[0]] = max(self._longest.get(phrase[0], 0), len(phrase))
        return self.entries.setdefault(tuple(phrase), value)

    def match(self, keys: Sequence[str], at: int) -> tuple[int, T] | None:
        """Where the phrase ends, and its value."""
        longest = self._longest.get(keys[at], 0) if at < len(keys) else 0
        for end in range(min(at + longest, len(keys)), at, -1):
            if (phrase := tuple(keys[at:end])) in self.entries:
                return end, self.entries[phrase]
        return None


def tokenize(text: str) -> list[Token]:
    tokens = list(_scan(text))
    keys = [token.key for token in tokens]
    result, at = [], 0
    while at < len(tokens):
        first, end = tokens[at], at + 1
        place = _places().match(keys, at)
        if place and (not place[1].acronym or first.text.isupper() or "." in first.text):
            end, name = place[0], place[1].name
            result.append(
                Token(
                    name,
                    name,
                    text[first.start : tokens[end - 1].end],
                    first.start,
                    tokens[end - 1].end,
                    True,
                )
            )
        elif paraphrase := _paraphrases().match(keys, at):
            end, last = paraphrase[0], tokens[paraphrase[0] - 1]
            written = text[first.start : last.end]
            result += [Token(key, stem(key), written, first.start, last.end) for key in paraphrase[1]]
        else:
            result.append(first)
        at = end
    return result


def keys_of(phrase: str) -> tuple[str, ...]:
    return tuple(token.key for token in _scan(phrase))


@lru_cache(maxsize=20_000)
def stem(key: str) -> str:
    # A stemmer may not be shared between threads, and costs little to make.
    found = str(Stemmer.Stemmer("english", 0).stemWord(key))
    return found.removesuffix("e") if found.endswith("se") else found  # so that "buses" meets "bus"


def _scan(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        if key := _key(match[0]):
            yield Token(key, stem(key), match[0], match.start(), match.end())


@lru_cache(maxsize=20_000)
def _key(text: str) -> str:
    if text[-1].isdecimal():
        return text.replace(",", "")
    key = text.casefold().replace("’", "'") if len(text) > 1 else text.casefold()
    if key[0].isalpha():
        key = "".join(c for c in unicodedata.normalize("NFD", key) if c.isalpha() or c == "'")
    elif unicodedata.category(key[0]) in ("Mn", "Cf", "Cc", "Cs"):
        return ""
    return _SPELLINGS.get(key, key)


class _Place(NamedTuple):
    name: str
    acronym: bool


@cache
def _places() -> Phrases[_Place]:
    places: Phrases[_Place] = Phrases()
    for code, name in Locale("en").territories.items():
        if code != "001":  # "world" is a common word
            for alias in (name, *words("places").get(code, ())):
                places.add(keys_of(alias), _Place(" ".join(keys_of(name)), alias.isupper()))
    return places


@cache
def _paraphrases() -> Phrases[tuple[str, ...]]:
    return Phrases((keys_of(old), keys_of(new)) for old, new in words("synonyms")["paraphrases"].items())
