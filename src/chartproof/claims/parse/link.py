"""Link each token of a sentence to the chart, to the lexicon, or to nothing."""

import re
from itertools import islice

from chartproof.claims.grid import Grid
from chartproof.claims.parse import lexicon
from chartproof.claims.parse.labels import Labels, Member
from chartproof.claims.parse.numbers import Numbers
from chartproof.claims.parse.terms import Date, Mention, Names, Term, Word
from chartproof.claims.parse.times import Times
from chartproof.claims.parse.topic import TopicWords
from chartproof.claims.resources import words
from chartproof.claims.tokens import Token, Tokens, stem, tokenize

Match = tuple[int, list[Term]]  # the token after it, and its terms

LONG_ECHO = 4  # so many words of the title in a row are the title, even if one of them is a label
MOST_INNER_QUOTES = 4  # marks, inside a quoted label or title

_NEXT_SENTENCE = re.compile(r"\.\s+“?[A-Z]")
_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'"}
# A label that is also one of these must be written as the chart writes it: "Other", "No", "High".
_YIELDING = lexicon.FUNCTION_ROLES | {"quantifier", "not", "top", "compare", "only", "edge", "degree"}
# A word of these roles that the title has too only names the topic: "average", under "Average price".
_IDLE_ALONE = {"aggregate", "share", "range", "about", "periodic", "axis", "degree", "gap", "edge", "cause"}
_IDLE_ALONE |= {"previous", "local", "trend", "stay", "reach", "steady", "versus", "top", "move", "shape"}
# But these still say something, unless they are nouns: "Germany is the largest", under "Largest exporters".
_VERBAL = {"top", "move", "cross", "shape"}


class Linker:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.topic = TopicWords(grid)
        self.times = Times(grid)
        self._labels = Labels(grid, self.topic)
        self._numbers = Numbers(grid)

    def link(self, text: str) -> list[Term]:
        tokens = Tokens(text, [self._respelled(token) for token in tokenize(text)])
        terms: list[Term] = []
        at = 0
        while at < len(tokens):
            at, found = self._quotation(tokens, at) or self._note(tokens, at) or self._longest(tokens, at)
            terms += found
        return terms

    def _respelled(self, token: Token) -> Token:
        known = not token.is_word or token in self.topic or lexicon.roles(token.key)
        return token if known else self._labels.respelled(token)

    def _longest(self, tokens: Tokens, at: int) -> Match:
        """The longest reading wins, and of two as long the earlier here."""
        readers = (
            self._label,
            self._elided,
            self.times.match,
            _ordinal,
            self._amount,
            self._word,
            self._echo,
        )
        return max(filter(None, (read(tokens, at) for read in readers)), key=lambda match: match[0])

    def _quotation(self, tokens: Tokens, at: int) -> Match | None:
        """A label or the title in quotation marks, whatever words it is made of."""
        closer = _QUOTES.get(tokens.key(at))
        ends = (end for end in range(at + 2, len(tokens)) if tokens.keys[end] == closer)
        for end in islice(ends, MOST_INNER_QUOTES + 1) if closer else ():
            span = tokens.span(at, end + 1)
            if member := self._labels.quoted(tokens.text[span[0] + 1 : span[1] - 1]):
                return end + 1, [_names(member, span)]
            if self.topic.is_whole(tokens[at + 1 : end]):
                return end + 1, [Word(*span, "topic", "title")]
        return None

    def _note(self, tokens: Tokens, at: int) -> Match | None:
        """The title's own note on its numbers is no value: "in 1,000s", "(2015=100)"."""
        if tokens.key(at) not in ("in", "(") or not tokens.key(at + 1)[:1].isdecimal():
            return None
        keys = tokens.keys[at : self.topic.run(tokens, at)]
        if keys[:1] == ["("] and ")" in keys and "=" in keys:
            return at + keys.index(")") + 1, []
        is_scale = len(keys) > 1 and re.fullmatch("10{2,}", keys[1]) and keys[0] == "in"
        return (at + 2, []) if is_scale else None

    def _label(self, tokens: Tokens, at: int) -> Match | None:
        found = self._labels.match(tokens, at)
        if not found:
            return None
        end, members = found
        side, member = min(members)
        label, written = self.grid.labels[side][member], tokens.written(at, end)
        if tokens[at].place and tokens.key(end).removesuffix("s") in words("numbers")["currencies"]:
            return None  # "U.S. dollars"
        introduced = at > 0 and tokens[at - 1].stem in self.topic.kinds  # "district 9"
        if end == at + 1 and tokens[at].is_number and not (introduced or label.period):
            return None
        rival = lexicon.lookup(tokens.keys, at)
        if rival and rival[0] == end and written != label.name:
            yields = any(role in _YIELDING for role, _ in rival[1])
            if yields or written.casefold() != label.name.casefold():
                return None
        if len(members) == 1:
            return end, [_names((side, member), tokens.span(at, end))]
        ambiguous = Word(*tokens.span(at, end), "unknown", "ambiguous")
        return None if tokens[at] in self.topic else (end, [ambiguous])

    def _elided(self, tokens: Tokens, at: int) -> Match | None:
        """A label that leaves its end to the next: "very or somewhat satisfied"."""
        if tokens.key(at + 1) not in ("and", "or") or at + 3 >= len(tokens):
            return None
        second = self._labels.match(tokens, at + 2)
        if not second or second[0] == at + 3:
            return None
        whole = f"{tokens[at].text} {tokens.written(at + 3, second[0])}"
        parts = tokenize(whole)
        first = self._labels.match(Tokens(whole, parts), 0)
        if not first or first[0] < len(parts) or len(first[1]) > 1:
            return None
        return at + 1, [_names(min(first[1]), tokens.span(at, at + 1))]

    def _is_pronoun(self, tokens: Tokens, end: int) -> bool:
        """Whether an amount ends in the "one" of "costs more than one in Leeds"."""
        is_placed = tokens.key(end - 1) == "one" and tokens.key(end) in ("in", "from") and tokens.key(end + 1)
        return bool(is_placed and self._label(tokens, end + 1) and not self.times.match(tokens, end + 1))

    def _amount(self, tokens: Tokens, at: int) -> Match | None:
        found = self._numbers.match(tokens, at)
        if not found:
            return None
        end = found[0]
        is_pronoun = at > 0 and lexicon.roles(tokens.key(at - 1)) & {"determiner", "top"}
        if (tokens.key(at) == "one" and end == at + 1 and is_pronoun) or self._is_pronoun(tokens, end):
            return None
        # "Over 2015-2019" and "more than 16-24" have no hedge, but "above 2015 in 2019" has.
        for digits in [i for i in range(at + 1, end) if tokens[i].is_number][:1]:
            for stop, terms in filter(None, (self._label(tokens, digits), self.times.match(tokens, digits))):
                is_dated = stop == digits + 1 and tokens.key(stop) in words("numbers")["before_years"]
                if stop >= end and not isinstance(terms[0], Date) and not is_dated:
                    return None
        return found

    def _word(self, tokens: Tokens, at: int) -> Match:
        token, found = tokens[at], lexicon.lookup(tokens.keys, at)
        if found and found[0] > at + 1 and tokens.key(found[0] - 1) == "about":
            hedged = self._amount(tokens, found[0] - 1)  # "is about 40" gives no topic
            found = lexicon.lookup(tokens.keys[: found[0] - 1], at) if hedged else found
        if not found and self._names_series(tokens, at):
            return at + 1, [Word(token.start, token.end, "kind", "any")]
        if not found:
            return at + 1, [self._topic_word(token) if token in self.topic else _unknown(token)]
        end, senses = found
        if _NEXT_SENTENCE.match(tokens.text, token.start):  # the splitter took "29 Mar." for an abbreviation
            return end, [Word(token.start, token.end, "link", "but")]
        roles = {role for role, _ in senses}.difference(words("lexicon")["overtones"])
        is_part = roles == {"among"} and end < len(tokens) and self._numbers.match(tokens, end)
        if is_part and "top" not in lexicon.roles(tokens.key(end + 1)):
            return at + 1, [_unknown(token)]  # "one of the two countries" opens with a number
        if roles == {"unread"} and token in self.topic:
            return at + 1, [self._topic_word(token)]
        if self.topic.is_pace and (tempo := next((s for role, s in senses if role == "tempo"), "")):
            return end, [Word(*tokens.span(at, end), "move", tempo)]
        echo = token.key in self.topic.keys and self.topic.run(tokens, at) >= end
        is_noun = len(token.key) > 3 and roles <= {"filler", "show", "chart"}
        is_idle = echo and roles <= _IDLE_ALONE and _may_idle(token)
        if "periodic" in roles and "move" in lexicon.roles(
            tokens.key(end)
        ):  # "annual growth" of annual sales
            is_idle = is_idle and self.topic.run(tokens, at) > end
        found_words = [Word(*tokens.span(at, end), role, sense, echo) for role, sense in senses]
        if end == at + 1 and (is_idle or (is_noun and token.stem in self.topic.kinds)):
            return end, [self._topic_word(token), *(word for word in found_words if word.role not in roles)]
        return end, [*found_words]

    def _names_series(self, tokens: Tokens, at: int) -> bool:
        """In "both cities" the noun only stands for the series, if the chart has no noun for them."""
        is_kind = tokens.key(at) in words("nouns")["plurals"].values() and tokens[at] not in self.topic
        is_unnamed = self.grid.timed and not self.grid.lone and self.topic.kinds <= self.topic.rows
        is_counted = at > 0 and (
            "quantifier" in lexicon.roles(tokens.key(at - 1)) or self._amount(tokens, at - 1)
        )
        return is_kind and is_unnamed and bool(is_counted) and stem("country") not in self.topic.kinds

    def _topic_word(self, token: Token) -> Word:
        is_kind = token.stem in self.topic.kinds and token.is_word and not token.place
        return Word(token.start, token.end, "kind" if is_kind else "topic", token.stem)

    def _echo(self, tokens: Tokens, at: int) -> Match | None:
        """A phrase that repeats the title names the topic, even with "below", "not" or "20%" in it."""
        if lexicon.is_function_word(tokens.key(at)):
            return None
        end = self._echo_end(tokens, at)
        if len(run := tokens[at:end]) < 2:
            return None
        if len(run) >= LONG_ECHO and not any(map(_is_content, run)) and all(map(_may_idle, run)):
            return end, []  # "compared to the previous year"
        while run and not (_is_content(run[-1]) or run[-1].is_number or run[-1].key == "%"):
            run = run[:-1]
        amount = self._amount(tokens, at)
        numbers = sum(token.is_number for token in run)
        # "The ten largest cities" and "25-34 years" repeat the title. "1,000 people" may be a value.
        is_compound = len(run) > 2 and tokens.text[run[0].end] == "-"  # "four-day week"
        counts = (
            amount and len(run) > 1 and ("top" in lexicon.roles(run[1].key) or numbers > 1 or is_compound)
        )
        if len(run) < 2 or not (any(map(_is_content, run)) or numbers > 1) or (amount and not counts):
            return None
        terms: list[Term] = []
        for i, token in enumerate(run):
            # Only a word that opens the phrase can still say something: "is the largest exporter".
            is_inside = i > 0 and (not self.grid.timed or any(map(_is_content, run[:i])))
            if not (counts or _may_idle(token) or (is_inside and len(run) >= LONG_ECHO)):
                terms += [Word(token.start, token.end, *s, echo=True) for s in lexicon.senses(token.key)]
            elif not lexicon.is_function_word(token.key):
                terms.append(self._topic_word(token))
        return at + len(run), terms

    def _echo_end(self, tokens: Tokens, at: int) -> int:
        """An echo stops at a time or a label, which are to be checked."""
        end = self.topic.run(tokens, at)
        is_long = sum(map(_is_content, tokens[at:end])) >= LONG_ECHO
        for i in range(at, end) if end > at + 1 else ():
            inside = at < i < end - 1 and _is_content(tokens[i - 1]) and _is_content(tokens[i + 1])
            label = self._label(tokens, i)
            if (self.times.match(tokens, i) and not inside) or (label and (label[0] > end or not is_long)):
                return i
        return end


def _ordinal(tokens: Tokens, at: int) -> Match | None:
    key, numbers = tokens.key(at), words("numbers")
    if place := numbers["ordinals"].get(key):
        return at + 1, [Word(*tokens.span(at, at + 1), "ordinal", size=place)]
    if key.isdecimal() and len(key) < 6 and int(key) and tokens.key(at + 1) in numbers["ordinal_suffixes"]:
        return at + 2, [Word(*tokens.span(at, at + 2), "ordinal", size=int(key))]
    if key == "#" and re.fullmatch("[1-9][0-9]{0,2}", place := tokens.key(at + 1)):
        return at + 2, [Word(*tokens.span(at, at + 2), "ordinal", size=int(place))]
    return None


def _is_content(token: Token) -> bool:
    return token.is_word and not lexicon.roles(token.key)


def _may_idle(token: Token) -> bool:
    return not lexicon.roles(token.key) & _VERBAL or token.key in words("style")["nouns_in_titles"]


def _names(member: Member, span: tuple[int, int]) -> Names:
    return Names(*span, member[0], [Mention(member[1], *span)])


def _unknown(token: Token) -> Word:
    """Some marks are only ornament. Others may say something: "±", "≠", an arrow."""
    if token.key in words("style")["idle_marks"]:
        return Word(token.start, token.end, "filler")
    return Word(token.start, token.end, "unknown", "place" if token.place else "")
