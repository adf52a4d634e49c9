"""Find a chart's labels in a sentence, however they are written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse import lexicon
from chartproof.claims.parse.times import period_of
from chartproof.claims.parse.topic import SAMPLE, TopicWords, synonyms
from chartproof.claims.resources import words
from chartproof.claims.tokens import Phrases, Token, tokenize

Member = tuple[Side, int]

SHORTEST_MISSPELLING = 6  # letters; shorter words differ from other real words by one letter too often
_BRACKETS = re.compile(r"\(([^()]*)\)")


class Labels:
    def __init__(self, grid: Grid, topic: TopicWords) -> None:
        self._grid, self._topic = grid, topic
        self._whole: Phrases[set[Member]] = Phrases()
        self._short: Phrases[set[Member]] = Phrases()
        self._quoted: dict[str, set[Member]] = defaultdict(set)
        self._acronyms: dict[str, set[Member]] = defaultdict(set)
        self._spellings: dict[str, str] = {}
        self._pairs: set[tuple[str, str]] = set()  # of stems that follow each other in some label
        # A further text column names its row only if it is no grouping: Japan does not stand for Tokyo.
        columns = enumerate(zip(*(row.details for row in grid.chart.rows), strict=True))
        self._naming = [
            at for at, texts in columns if len(set(texts)) == len(texts) and not _are_places(texts)
        ]
        for side in Side:
            for member, label in enumerate(grid.labels[side]):
                # A lone series names the topic, and a plain time is found by what it means.
                is_time = side is Side.POINTS and grid.timed and label.period and period_of(label.name)
                if not (is_time or (side is Side.SERIES and grid.lone)):
                    self._add((side, member))

    def _add(self, member: Member) -> None:
        label = self._grid.labels[member[0]][member[1]]
        for text in dict.fromkeys((label.name, label.text, f"{label.name} ({', '.join(label.details)})")):
            self._quoted[_plain(text)].add(member)
        tokens = _content(label.name)
        for form in (tokens, _content(label.text)) if label.text != label.name else (tokens,):
            if form:
                self._whole.add(_stems(form), set()).add(member)
        self._pairs.update(pairwise(_stems(tokens)))
        self._spellings |= {t.key: t.stem for t in tokens if len(t.key) >= SHORTEST_MISSPELLING}
        bare = _content(_BRACKETS.sub(" ", label.name)) if "(" in label.name else tokens
        asides = [text for text in _BRACKETS.findall(label.name) if text.isupper()]
        for detail in filter(None, map(_content, label.details)):
            self._whole.add(_stems(tokens + detail), set()).add(member)  # "Tokyo, Japan"
        aliases = [label.details[at] for at in self._naming if label.details]
        if member[0] is Side.SERIES and len(tokens) == 1:
            for synonym in synonyms(tokens[0].stem):
                self._short.add([synonym], set()).add(member)
        for form in (*self._shortened(bare), *map(_content, (*asides, *aliases))):
            if any(self._is_distinctive(token) for token in form):
                self._short.add(_stems(form), set()).add(member)
        capitals = [token.text[0] for token in bare if token.text[0].isupper()]
        if len(capitals) > 1:
            self._acronyms["".join(capitals)].add(member)

    def _is_distinctive(self, token: Token) -> bool:
        return (
            token.is_word and len(token.key) > 2 and token not in self._topic and not lexicon.roles(token.key)
        )

    def _shortened(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """The parts of a name that still mean it: "Solar" of "Solar power", "Lukaku" of "Romelu Lukaku"."""
        yield tokens
        if not 1 < len(tokens) <= 6:
            return
        kept = words("style")["never_dropped"]
        proper = all(token.text[0].isupper() or len(token.key) < 4 for token in tokens)
        for start in range(len(tokens)):
            for end in range(start + 1, len(tokens) + 1):
                part, dropped = tokens[start:end], tokens[:start] + tokens[end:]
                if any(token.key in kept or token.is_number for token in dropped):
                    continue
                if lexicon.is_function_word(part[0].key) or lexicon.is_function_word(part[-1].key):
                    continue
                idle = all(token in self._topic or lexicon.is_function_word(token.key) for token in dropped)
                # "Cars" is more than "Electric cars", and "Mexico" is not "Mexico City".
                if idle or ((proper or start == 0) and not all(token.place for token in part)):
                    yield part

    def quoted(self, text: str) -> Member | None:
        return _only(self._quoted.get(_plain(text)))

    def match(self, tokens: Sequence[Token], at: int) -> tuple[int, set[Member]] | None:
        """The longest label that starts at a token: where it ends, and every label that it may be."""
        if not (tokens[at].is_word or tokens[at].is_number or tokens[at].key in "<>$€£"):
            return None
        places = [i for i in range(at, min(at + 60, len(tokens))) if _is_content(tokens, i)]
        if not places or places[0] != at:
            return None
        stems = _stems([tokens[i] for i in places])
        short = self._short.match(stems, 0)
        if short and self._goes_on(tokens, places[short[0] - 1]):
            short = None
        matches = filter(None, (self._whole.match(stems, 0), short))
        if best := max(matches, key=lambda match: match[0], default=None):
            end = places[best[0] - 1] + 1
            opened = sum((token.key == "(") - (token.key == ")") for token in tokens[at:end])
            closes = opened > 0 and end < len(tokens) and tokens[end].key == ")"
            return end + closes, self._as_written(best[1], tokens[at:end])
        acronym = self._acronyms.get(tokens[at].text.replace(".", ""))
        return (at + 1, acronym) if acronym and not tokens[at].place else None

    def _goes_on(self, tokens: Sequence[Token], last: int) -> bool:
        """Beside "Net trading revenue", the "trading" of "trading revenue" is not "Trading income"."""
        after = tokens[last + 1] if last + 1 < len(tokens) else None
        return bool(after and after in self._topic and (tokens[last].stem, after.stem) in self._pairs)

    def _as_written(self, members: set[Member], tokens: Sequence[Token]) -> set[Member]:
        """Labels with one stem, as "Marketing" and "Markets", are told apart by their spelling."""
        if len(members) == 1:
            return members
        text = [token.key for token in tokens]
        exact = {m for m in members if [t.key for t in tokenize(self._grid.labels[m[0]][m[1]].name)] == text}
        return exact or members

    def respelled(self, token: Token) -> Token:
        """A name with one slip of the pen, as its label spells it."""
        key = token.key
        if len(key) < SHORTEST_MISSPELLING or token.place or not token.text[0].isupper():
            return token
        from rapidfuzz.distance import OSA

        near = [
            known
            for known in self._spellings
            if known[0] == key[0] and known[-1] == key[-1] and OSA.distance(known, key, score_cutoff=1) <= 1
        ]
        return token._replace(key=near[0], stem=self._spellings[near[0]]) if len(near) == 1 else token


def _are_places(texts: Sequence[str]) -> bool:
    return any(
        token.place and not token.text.isupper() for text in texts[:SAMPLE] for token in tokenize(text)
    )


def _only(members: set[Member] | None) -> Member | None:
    return next(iter(members)) if members and len(members) == 1 else None


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[\"“”‘’'*]|\(\)", "", text).split()).rstrip(".,")


def _is_content(tokens: Sequence[Token], at: int) -> bool:
    """Punctuation does not tell labels apart, except for signs such as that of "65+"."""
    token = tokens[at]
    if token.key == "to":  # "16 to 24" is "16-24"
        after_number = any(
            before.is_number for before in tokens[max(0, at - 1 - (tokens[at - 1].key == "-")) : at]
        )
        return not (after_number and at < len(tokens) - 1 and tokens[at + 1].is_number)
    return token.key[0].isalnum() or token.key in "+<>%$€£#;|"


def _content(text: str) -> list[Token]:
    tokens = tokenize(text)
    kept = [token for at, token in enumerate(tokens) if _is_content(tokens, at)]
    return kept[1:] if len(kept) > 1 and kept[0].key == "the" else kept


def _stems(tokens: Sequence[Token]) -> list[str]:
    return [token.stem for token in tokens]
