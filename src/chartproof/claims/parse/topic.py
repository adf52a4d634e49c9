"""The words in which a chart says what it is about. All sets here hold stems."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse import lexicon
from chartproof.claims.resources import words
from chartproof.claims.tokens import Token, stem, tokenize
from chartproof.claims.wording import scale_of

LONGEST_TITLE = 200  # tokens
SAMPLE = 20  # labels or units that are looked at, of however many
_DOERS = re.compile(r"(\w{3,})[eo]rs")
_PER_SO_MANY = re.compile(r"\bper (?:\d|thousand|million)")
_BY = re.compile(r"\b(?:by|based on)\b([^,(]*)", re.IGNORECASE)


class TopicWords:
    def __init__(self, grid: Grid) -> None:
        chart, style = grid.chart, words("style")
        lone = grid.labels[Side.SERIES] if grid.lone else ()
        units = [unit.name for unit in grid.units[:SAMPLE]]
        headers = [chart.measure, *(label.text for label in lone)]
        texts = (chart.title, *headers, chart.dimension, *chart.detail_names, *units)
        self._texts = [tokenize(text)[:LONGEST_TITLE] for text in texts]
        self._wholes = [*self._texts, tokenize(chart.topic), *(tokenize(label.name) for label in lone)]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, text in enumerate(self._texts):
            for at, token in enumerate(text):
                self._places[token.stem].append((index, at))

        title, topic = self._texts[0], tokenize(chart.topic)
        head, by = _head(topic), _stems_of(*_BY.findall(chart.title))
        named = _stems_of(*headers, *units) | {token.stem for token in head}
        self.keys = {token.key for text in self._texts for token in text}
        self.stems = _with_synonyms({*self._places, *_acronyms(title), *_verbs(title), *_implicit(grid)})
        if not lone:  # a column of revenue is "generated" too
            series = _stems_of(*(label.name for label in grid.labels[Side.SERIES][:SAMPLE]))
            self.stems |= _implied(series) & set(map(stem, style["verbs_of_series"]))
        self.title = {token.stem for token in topic if token.is_word and not lexicon.roles(token.key)}
        self.names = _proper_names(title)
        self.measure = _with_synonyms(named | by) | _implicit(grid)
        self.rows = _with_synonyms(_stems_of(chart.dimension) | _kind_of_labels(grid))
        self.kinds = _with_synonyms((self.rows | (by - named)) - _stems_of(*headers))
        self.stems |= self.kinds
        if any(token.place for token in title):
            self.stems.add(stem("country"))  # "in the country"
            self.names.add(stem("country"))
        # "GDP growth" and "GDP per capita" are not GDP.
        self.qualifiers = set(map(stem, style["qualifiers"])) & (
            _stems_of(*headers) | _closing(topic) & (named | set(map(stem, style["anywhere_qualifiers"])))
        )
        gains = set(map(stem, style["gains"]))
        labelled = _stems_of(*(label.name for label in grid.labels[Side.SERIES][:SAMPLE]))
        # With a column "GDP growth", the column beside it is something else.
        self.is_growth = bool(self.qualifiers & gains) and (grid.lone or gains.isdisjoint(labelled))
        self.is_pace = self.is_growth or (grid.lone and not named.isdisjoint(map(stem, style["paces"])))
        self.is_mean = any(token.key in style["means"] for text in self._texts for token in text)
        self.individuals = set(_individuals(title))
        # Under "Life expectancy, by sex", a lone series "Men" is only a part of the topic.
        own = {t.stem for label in lone for t in tokenize(label.name) if not lexicon.roles(t.key)}
        is_part = grid.timed and by and own.isdisjoint(_with_synonyms(token.stem for token in title))
        self.part = own if is_part else set()
        flows = words("synonyms")["flows"]
        self.flow = next((way for way in flows if self.stems & set(map(stem, flows[way]))), "")
        # Unless the title says otherwise, the labels are those who export or import.
        own_way = next(
            (way for way, cue in words("synonyms")["trade"].items() if stem(cue) in self.stems), None
        )
        self.wrong_way = {"to": "from", "from": "to"}.get(
            self.flow, None if own_way in self.keys else own_way
        )
        # On a chart of profit, "a loss" is no fall. On one of debt, "outperformed" is not "had more".
        self.misleading = {
            sense for sense, cues in style["misleading"].items() if named & set(map(stem, cues))
        }
        if any(unit.kind in ("percent", "currency") for unit in grid.units):
            self.misleading.discard("rank")  # "Ranking of firms by revenue"
            self.stems -= {stem("units")} - self._places.keys()
        if named.isdisjoint(map(stem, style["favourable"])):
            self.misleading.add("better")
        self.bases = _with_synonyms(_bases(title)) - self.names
        is_priced = any(unit.kind == "currency" for unit in grid.units)  # "dollars per 1,000 feet" is a unit
        if _PER_SO_MANY.search(chart.title) and not is_priced:
            self.qualifiers.add("per")
            self.stems.add("rate")
            self.measure.add("rate")
        if self.stems & set(map(stem, style["narrow_groups"])) and "people" not in self.keys:
            self.stems -= _with_synonyms([stem("people")])

    def __contains__(self, token: Token) -> bool:
        return token.stem in self.stems and not self._reverses_flow(token)

    def _reverses_flow(self, token: Token) -> bool:
        """A destination of exports is no exporter."""
        is_doing = self.flow and token.key.endswith(("ed", "er", "ers")) and token.key not in self.keys
        return bool(is_doing) and token.stem in self._places

    def is_whole(self, tokens: Sequence[Token]) -> bool:
        """Whether these are the title or a header, word for word."""
        said = _spelling(tokens)
        return bool(said) and any(said == _spelling(text) for text in self._wholes)

    def run(self, tokens: Sequence[Token], at: int) -> int:
        """Where the longest stretch ends that repeats the title or a header word for word."""
        longest = 0
        for index, start in self._places.get(tokens[at].stem, ()):
            pairs = zip(tokens[at:], self._texts[index][start:], strict=False)
            same = next(groupby(pairs, key=lambda pair: _same(*pair) and not self._reverses_flow(pair[0])))
            longest = max(longest, len(list(same[1])) if same[0] else 0)
        return at + longest


def _same(one: Token, other: Token) -> bool:
    """The grammar's own words must match as written: "increased" does not repeat "increase"."""
    return one.key == other.key or (one.stem == other.stem and lexicon.roles(one.key) <= {"filler"})


def _spelling(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens if token.key[0].isalnum()]


def _stems_of(*texts: str) -> set[str]:
    tokens = (token for text in texts for token in tokenize(text))
    return {token.stem for token in tokens if token.is_word}


def _implicit(grid: Grid) -> set[str]:
    """What the units say without a word in the title: "percent", "million"."""
    said: set[str] = set()
    for unit in grid.units[:SAMPLE]:
        said |= {unit.kind} & {"percent", "currency"} | {(unit.currency or "").lower()}
        said.add("thousand" if unit.scale == 1000 else scale_of(unit.scale)[1])
    return set(map(stem, said - {""}))


def _kind_of_labels(grid: Grid) -> set[str]:
    labels = grid.labels[grid.category_side][:SAMPLE]
    places = sum(token.place for label in labels for token in tokenize(label.name))
    return {stem("country")} if 2 * places > len(labels) else set()


def _verbs(title: list[Token]) -> set[str]:
    """Owners own, and visitors visit."""
    return {stem(match[1]) for token in title if (match := _DOERS.fullmatch(token.key))}


def _acronyms(title: list[Token]) -> set[str]:
    runs = groupby(title, key=lambda token: token.text[0].isupper())
    initials = ("".join(token.key[0] for token in run) for capitalized, run in runs if capitalized)
    return {stem(letters) for letters in initials if len(letters) > 2}


def _proper_names(title: list[Token]) -> set[str]:
    """Capitals inside a title mark names, unless nearly every word has one."""
    inner = [token for token in title[1:] if token.is_word]
    capitalized = [token for token in inner if token.text[0].isupper() and not token.text.isupper()]
    names = capitalized if 4 * len(capitalized) < 3 * len(inner) else []
    return {token.stem for token in (*names, *(token for token in title if token.place))}


def _head(title: list[Token]) -> list[Token]:
    """What a title measures: "number of deaths" in "Denmark: number of deaths in road accidents"."""
    keys = [token.key for token in title]
    head: list[Token] = []
    for token in title[keys.index(":") + 1 if ":" in keys else 0 :]:
        carried = head and (token.key == "of" or head[-1].key in words("style")["carriers"])
        if head and "preposition" in lexicon.roles(token.key) and not carried:
            break
        head.append(token)
    return head


def _bases(title: list[Token]) -> Iterator[str]:
    """What a share or a rate is taken of: "population" in "share of population using the internet"."""
    for at, (first, second, third) in enumerate(zip(title, title[1:], title[2:], strict=False)):
        if "share" in lexicon.roles(first.key) and second.key == "of":
            noun = at + 2 + (third.key == "the")
            if any(
                token.key.endswith("ing") or token.key in ("who", "with")
                for token in title[noun + 1 : noun + 2]
            ):
                yield title[noun].stem
        elif first.key == "per" and second.is_number:
            yield third.stem


def _individuals(title: list[Token]) -> Iterator[str]:
    """What each has a value of its own: "house" in "average house price" and in "price of a house"."""
    rates, means = words("style")["rates"], words("style")["means"]
    kept = [token for token in title if token.key not in (*means, "a", "an", "the")]
    for at, token in enumerate(kept):
        if token.key in rates:
            of = kept[at + 2 : at + 3] if [t.key for t in kept[at + 1 : at + 2]] == ["of"] else []
            yield from (t.stem for t in (*kept[max(0, at - 1) : at], *of) if not lexicon.roles(t.key))


def _closing(title: list[Token]) -> set[str]:
    """The words that end a noun phrase: "growth" in "GDP growth rate", but not in "growth stocks"."""
    carriers, following = words("style")["carriers"], [*(token.key for token in title[1:]), "."]
    pairs = zip(title, following, strict=False)
    return {token.stem for token, key in pairs if key in carriers or lexicon.is_function_word(key)}


def _with_synonyms(stems: Iterable[str]) -> set[str]:
    found = {synonym for own in stems for synonym in synonyms(own)}
    return found | _implied(found)


def _implied(stems: set[str]) -> set[str]:
    implied = words("synonyms")["implied"]
    return {stem(word) for word, cues in implied.items() if stems & set(map(stem, cues))}


def synonyms(own: str) -> frozenset[str]:
    return _groups().get(own, frozenset({own}))


@cache
def _groups() -> dict[str, frozenset[str]]:
    groups = [frozenset(map(stem, group)) for group in words("synonyms")["groups"]]
    return {member: group for group in groups for member in group}
