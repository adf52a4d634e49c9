"""Link each token of a sentence to the chart, to the lexicon, or to nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from chartproof.claims.grid import Grid
from chartproof.claims.parse import lexicon
from chartproof.claims.parse.labels import Labels, Member
from chartproof.claims.parse.numbers import Numbers
from chartproof.claims.parse.terms import Date, Mention, Names, Quantity, Term, Word
from chartproof.claims.parse.times import Times
from chartproof.claims.parse.tokens import Token
from chartproof.claims.parse.topic import TopicWords
from chartproof.claims.resources import words

Match = tuple[int, list[Term]]  # the token after it, and its terms

_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'"}
# A label that is also one of these must be written as the chart writes it: "Other", "No", "High".
_YIELDING = lexicon.FUNCTION_ROLES | {"quantifier", "not", "top", "compare", "only", "edge", "degree"}
# In the title too, these still say something: "Germany is the largest" under "Largest exporters".
_NEVER_IDLE = {"top", "move", "cross", "shape"}
_IDLE_IN_A_PHRASE = {
    "compare",
    "not",
    "quantifier",
    "than",
    "only",
    "except",
    "then",
    "follow",
    "future",
    "grain",
    "period",
    "chart",
    "show",
    "kind",
}
LONG_ECHO = 4  # so many words of the title in a row are the title, even if one of them is a label


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    tokens: Sequence[Token]
    keys: Sequence[str]
    stems: Sequence[str]

    def span(self, at: int, end: int) -> tuple[int, int]:
        return self.tokens[at].start, self.tokens[end - 1].end


class Linker:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.topic = TopicWords(grid)
        self.times = Times(grid)
        self._labels = Labels(grid, self.topic)
        self._numbers = Numbers(grid)

    def link(self, text: str, tokens: Sequence[Token]) -> list[Term]:
        tokens = [self._respelled(token) for token in tokens]
        sentence = _Sentence(text, tokens, [t.key for t in tokens], [t.stem for t in tokens])
        terms, at = [], 0
        while at < len(tokens):
            at, found = self._quotation(sentence, at) or self._longest(sentence, at)
            terms += found
        return terms

    def _respelled(self, token: Token) -> Token:
        known = not token.is_word or token in self.topic or lexicon.roles(token.key)
        return token if known else self._labels.respelled(token)

    def _longest(self, sentence: _Sentence, at: int) -> Match:
        """The longest reading wins, and of two as long the earlier here."""
        label, time = self._label(sentence, at), self._time(sentence, at)
        readings = (label, time, self._ordinal(sentence, at), self._amount(sentence, at))
        found = filter(None, (*readings, self._word(sentence, at), self._echo(sentence, at)))
        return max(found, key=lambda match: match[0])

    def _quotation(self, sentence: _Sentence, at: int) -> Match | None:
        """A label or the title in quotation marks, whatever words it is made of."""
        closer = _QUOTES.get(sentence.keys[at])
        for end in range(at + 2, len(sentence.keys)) if closer else ():
            if sentence.keys[end] == closer:
                span = sentence.span(at, end + 1)
                inner = sentence.text[span[0] + 1 : span[1] - 1]
                if member := self._labels.quoted(inner):
                    return end + 1, [_names(member, span)]
                if self.topic.is_whole(sentence.tokens[at + 1 : end]):
                    return end + 1, [Word(*span, "topic", "title")]
        return None

    def _label(self, sentence: _Sentence, at: int) -> Match | None:
        found = self._labels.match(sentence.tokens, at)
        if not found:
            return None
        end, members = found
        span, (side, member) = sentence.span(at, end), min(members)
        label = self.grid.labels[side][member]
        written = sentence.text[span[0] : span[1]]
        if end == at + 1 and sentence.tokens[at].is_number:
            introduced = at > 0 and sentence.stems[at - 1] in self.topic.kinds
            if not introduced and not label.period:
                return None
        rival = lexicon.lookup(sentence.keys, at)
        if rival and rival[0] == end and written != label.name:
            if written.casefold() != label.name.casefold() or any(role in _YIELDING for role, _ in rival[1]):
                return None
        if len(members) > 1:
            return None if sentence.tokens[at] in self.topic else (end, [Word(*span, "unknown", "ambiguous")])
        return end, [_names((side, member), span)]

    def _time(self, sentence: _Sentence, at: int) -> Match | None:
        found = self.times.match(sentence.text, sentence.tokens, at)
        return found and (found[0], [found[1]])

    def _ordinal(self, sentence: _Sentence, at: int) -> Match | None:
        keys, numbers = sentence.keys, words("numbers")
        if place := numbers["ordinals"].get(keys[at]):
            return at + 1, [Word(*sentence.span(at, at + 1), "ordinal", size=place)]
        is_count = keys[at].isdecimal() and len(keys[at]) < 6 and int(keys[at]) > 0
        if is_count and at + 1 < len(keys) and keys[at + 1] in numbers["ordinal_suffixes"]:
            return at + 2, [Word(*sentence.span(at, at + 2), "ordinal", size=int(keys[at]))]
        return None

    def _amount(self, sentence: _Sentence, at: int) -> Match | None:
        keys = sentence.keys
        found = self._numbers.match(sentence.text, sentence.tokens, keys, at)
        if not found:
            return None
        end, terms = found
        if keys[at] == "one" and end == at + 1 and at and lexicon.roles(keys[at - 1]) & {"determiner", "top"}:
            return None
        digits = next((i for i in range(at + 1, end) if sentence.tokens[i].is_number), None)
        if digits is not None:  # "over 2015-2019" and "more than 16-24" have no hedge
            for rival in filter(None, (self._label(sentence, digits), self._time(sentence, digits))):
                dated = rival[0] < len(keys) and keys[rival[0]] in words("numbers")["before_years"]
                if (
                    rival[0] >= end
                    and not isinstance(rival[1][0], Date)
                    and not (dated and rival[0] == digits + 1)
                ):
                    return None
        return end, terms

    def _word(self, sentence: _Sentence, at: int) -> Match:
        token = sentence.tokens[at]
        found = lexicon.lookup(sentence.keys, at)
        if not found:
            return at + 1, [self._topic_word(token) if token in self.topic else _unknown(token)]
        end, senses = found
        roles = {role for role, _ in senses}
        echo = self.topic.run(sentence.tokens, at) >= end and token.key in self.topic.keys
        if (
            token.stem in self.topic.kinds
            and end == at + 1
            and roles <= {"filler", "show", "chart"}
            and len(token.key) > 3
        ):
            return end, [self._topic_word(token)]
        if (
            echo
            and end == at + 1
            and not roles & (lexicon.FUNCTION_ROLES | _IDLE_IN_A_PHRASE)
            and _may_idle(token, roles)
        ):
            return end, [self._topic_word(token)]
        return end, [Word(*sentence.span(at, end), role, sense, echo) for role, sense in senses]

    def _topic_word(self, token: Token) -> Word:
        if token.stem in self.topic.kinds and token.is_word and not token.place:
            return Word(token.start, token.end, "kind", token.stem)
        return Word(token.start, token.end, "topic", token.stem)

    def _echo(self, sentence: _Sentence, at: int) -> Match | None:
        """Words that repeat the title name the topic, even "below", "not" or "20%"."""
        tokens = sentence.tokens
        if lexicon.is_function_word(tokens[at].key):
            return None
        end = self.topic.run(tokens, at)
        content = [i for i in range(at, end) if tokens[i].is_word and not lexicon.roles(tokens[i].key)]
        for i in range(at, end):
            inside = i - 1 in content and i + 1 in content  # "chained 2012 dollars"
            label = self._label(sentence, i)
            if (self._time(sentence, i) and not inside) or (
                label and (len(content) < LONG_ECHO or label[0] > end)
            ):
                end = i
                break
        if (
            end - at >= LONG_ECHO
            and not content
            and lexicon.lookup(sentence.keys, at)
            and all(_may_idle(t, lexicon.roles(t.key)) for t in tokens[at:end])
        ):
            return end, []  # "compared to the previous year"
        while (
            end > at
            and end - 1 not in content
            and not tokens[end - 1].is_number
            and tokens[end - 1].key != "%"
        ):
            end -= 1
        counts = isinstance((self._amount(sentence, at) or (0, [None]))[1][-1], Quantity)
        if end < at + 2 or not content or content[0] >= end or (counts and not _ranks(tokens[at + 1])):
            return None
        terms: list[Term] = []
        for token in tokens[at:end]:
            roles = lexicon.roles(token.key)
            if counts or _may_idle(token, roles):
                terms += [] if lexicon.is_function_word(token.key) else [self._topic_word(token)]
            else:
                terms += [
                    Word(token.start, token.end, *sense, echo=True) for sense in lexicon.senses(token.key)
                ]
        return end, terms


def _may_idle(token: Token, roles: set[str]) -> bool:
    return not roles & _NEVER_IDLE or token.key in words("style")["nouns_in_titles"]


def _ranks(token: Token) -> bool:
    return "top" in lexicon.roles(token.key)


def _names(member: Member, span: tuple[int, int]) -> Names:
    return Names(*span, member[0], [Mention(member[1], *span)])


def _unknown(token: Token) -> Word:
    """Emoji and stray marks say nothing. Other signs may: "±", "≠", an arrow up."""
    idle = not token.key[0].isalnum() and token.key in words("style")["idle_marks"]
    return Word(token.start, token.end, "filler" if idle else "unknown", "place" if token.place else "")
