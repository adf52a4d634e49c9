"""The words in which a chart says what it is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse import lexicon
from chartproof.claims.parse.tokens import Token, stem, tokenize
from chartproof.claims.resources import words
from chartproof.claims.wording import scale_of

_BY = re.compile(r"\b(?:by|based on|per)\b([^,(]*)", re.IGNORECASE)
LONGEST_TITLE = 200  # tokens


class TopicWords:
    def __init__(self, grid: Grid) -> None:
        chart, style = grid.chart, words("style")
        series = [label.text for label in grid.labels[Side.SERIES]] if grid.lone else []
        names = [label.name for label in grid.labels[Side.SERIES]] if grid.lone else []
        units = [unit.name for unit in grid.units[:20]]
        texts = (chart.title, chart.measure, *series, chart.dimension, *chart.detail_names, *units)
        self.texts = [tokenize(text)[:LONGEST_TITLE] for text in texts]
        self._wholes = [*self.texts, *(tokenize(text) for text in (chart.topic, *names))]
        self.keys = {token.key for text in self.texts for token in text}
        implicit = [unit.kind for unit in grid.units if unit.kind in ("percent", "currency")]
        implicit += [_scale_word(unit.scale) for unit in grid.units]
        self.stems = _with_synonyms(
            {*(token.stem for text in self.texts for token in text), *map(stem, implicit)}
        )
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, text in enumerate(self.texts):
            for at, token in enumerate(text):
                self._places[token.stem].append((index, at))

        by = " ".join(_BY.findall(chart.title))
        self.kinds = _with_synonyms((_stems_of(chart.dimension) | _stems_of(by)) - _stems_of(*series))
        labels = grid.labels[grid.category_side]
        if 2 * sum(token.place for label in labels[:20] for token in tokenize(label.name)) > len(labels[:20]):
            self.kinds |= _with_synonyms({stem("country")})
        head = _head(tokenize(chart.topic))
        self.head = {
            token.stem for token in head if not lexicon.roles(token.key) or token.key in style["qualifiers"]
        } or {""}
        named = _stems_of(chart.measure, *series, *units, by) | {token.stem for token in head}
        self.measure = _with_synonyms(named)
        self.qualifiers = {stem(key) for key in style["qualifiers"]} & (
            _stems_of(chart.measure, *series)
            | _closing_stems(tokenize(chart.topic), named | {stem("capita")})
        )
        self.rate_words = {stem("rate")}
        # Capitals inside a title mark names, unless every word has one.
        title = [token for token in self.texts[0][1:] if token.is_word]
        capitalized = [token for token in title if token.text[0].isupper() and not token.text.isupper()]
        self.names = {token.stem for token in capitalized if 4 * len(capitalized) < 3 * len(title)}
        self.names |= {token.stem for token in self.texts[0] if token.place}
        flows = words("synonyms")["flows"]
        self.flow = next((way for way in flows if self.stems & set(map(stem, flows[way]))), "")

    def __contains__(self, token: Token) -> bool:
        if self.flow and token.key.endswith(("ed", "er", "ers")) and token.key not in self.keys:
            return False  # a destination of exports is no exporter
        return token.stem in self.stems

    def is_whole(self, tokens: Sequence[Token]) -> bool:
        """Whether these are the title or a header, word for word."""
        said = [token.key for token in tokens if token.key[0].isalnum()]
        return bool(said) and any(
            said == [t.key for t in text if t.key[0].isalnum()] for text in self._wholes
        )

    def run(self, tokens: Sequence[Token], at: int) -> int:
        """Where the longest stretch ends that repeats the title or a header word for word."""
        longest = 0
        for index, start in self._places.get(tokens[at].stem, ()):
            text, length = self.texts[index], 0
            while (
                at + length < len(tokens)
                and start + length < len(text)
                and _same(tokens[at + length], text[start + length])
            ):
                length += 1
            longest = max(longest, length)
        return at + longest


def _same(one: Token, other: Token) -> bool:
    """The grammar's own words must match as written: "increased" does not repeat "increase"."""
    return one.key == other.key or (one.stem == other.stem and lexicon.roles(one.key) <= {"filler"})


def _scale_word(scale: float) -> str:
    return "thousand" if scale == 1000 else scale_of(scale)[1]


def _stems_of(*texts: str) -> set[str]:
    return {token.stem for text in texts for token in tokenize(text) if token.is_word}


def _head(title: list[Token]) -> list[Token]:
    """What a title measures: "deaths" in "Denmark: number of deaths in road accidents"."""
    keys = [token.key for token in title]
    head: list[Token] = []
    for token in title[keys.index(":") + 1 if ":" in keys else 0 :]:
        carried = head and (token.key == "of" or head[-1].key in words("style")["carriers"])
        if head and "preposition" in lexicon.roles(token.key) and not carried:
            break
        head.append(token)
    return head


def _closing_stems(title: list[Token], among: set[str]) -> set[str]:
    """The words that end a noun phrase, or only lead to "rate": "growth", but not that of "growth stocks"."""
    following = [*(token.key for token in title[1:]), "."]
    closing = (
        t for t, key in zip(title, following, strict=False) if key == "rate" or lexicon.is_function_word(key)
    )
    return {token.stem for token in closing} & among


def _with_synonyms(stems: Iterable[str]) -> set[str]:
    found, synonyms = set(stems), words("synonyms")
    for group in synonyms["groups"]:
        if not found.isdisjoint(map(stem, group)):
            found |= set(map(stem, group))
    return found | {stem(word) for word, cues in synonyms["implied"].items() if found & set(map(stem, cues))}
