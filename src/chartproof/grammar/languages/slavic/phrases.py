"""Which words of a name decline: its head, and what agrees with the head. The rest is a fixed tail."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from chartproof.grammar.languages.slavic.people import is_personal, person
from chartproof.grammar.languages.slavic.readings import (
    AGREEMENTS,
    GENDER,
    OBLIQUE,
    PERSONAL,
    Phrase,
    Reading,
    Want,
)
from chartproof.grammar.languages.slavic.words import Words

LONGEST_NAME = 300  # characters; anything longer is left as it is
_WORD = r"\w[\w\u0300-\u036f'’.&+-]*(?<!['’-])"
_RUN = re.compile(rf"(\W*)({_WORD}(?:\s+{_WORD})*)(.*)", re.DOTALL)
_EVERYTHING = frozenset((*OBLIQUE, GENDER))


@lru_cache(maxsize=4096)
def phrase(words: Words, text: str, want: Want) -> Phrase:
    run = _RUN.fullmatch(text) if len(text) <= LONGEST_NAME else None
    if not run:
        doubts = _EVERYTHING if len(text) > LONGEST_NAME else frozenset({GENDER})
        return Phrase([text], Reading(text, gender="neuter"), doubts)
    lead, body, rest = run.groups()
    tokens = re.split(r"(\s+)", body)
    names = tokens[::2]
    if _is_person(words, names, want):
        return _around(lead, _people(words, body, want), rest)
    first, hyphen, second = names[0].partition("-")
    if len(names) > 1 and _is_place(words, first) and words.adjectives(second):  # "Papua-Nowa Gwinea"
        one, other = phrase(words, first, want), phrase(words, (body + rest).partition("-")[2], want)
        return replace(other, parts=[lead, *one.parts, hyphen, *other.parts])
    found, used = _noun_phrase(words, names, want)
    parts = [
        part for word, gap in zip(found.parts, [*tokens[1::2], ""], strict=False) for part in (word, gap)
    ]
    tail = "".join(tokens[2 * used - 1 :]) + rest
    return _with_tail(words, replace(found, parts=[lead, *parts[:-1]]), tail, want)


def _around(lead: str, inner: Phrase, tail: str) -> Phrase:
    return replace(inner, parts=[lead, *inner.parts, tail])


def _is_person(words: Words, names: list[str], want: Want) -> bool:
    if want.kind in PERSONAL:
        return True
    if want.animate:
        return names[0][0].isupper() and not any(words.is_common(name) for name in names if name.islower())
    return want.animate is None and is_personal(words, names)


def _is_place(words: Words, word: str) -> bool:
    return any(noun.kind == "place" for noun in words.known_nouns(word))


def _people(words: Words, text: str, want: Want) -> Phrase:
    first, *others = re.split(rf"(\s+{words.tables['and']}\s+)", text, maxsplit=1)
    if not others:
        return person(words, text, want)
    one, more = person(words, first, Want()), _people(words, others[1], Want())
    head = replace(min(one.head, more.head, key=lambda head: head.gender != "masculine"), plural=True)
    return Phrase([*one.parts, others[0], *more.parts], head, one.doubts | more.doubts)


def _with_tail(words: Words, found: Phrase, tail: str, want: Want) -> Phrase:
    """The tail stays as it is, unless it is a second name: "Босния и Герцеговина"."""
    joined = re.fullmatch(rf"(\s+{words.tables['and']}\s+|,\s+|\s+[-–—&]\s+)(\w.*)", tail, re.DOTALL)
    if not joined:
        return _around("", found, tail)
    second = phrase(words, joined[2], Want(animate=want.animate, kind=want.kind))
    is_pair = joined[1].strip() == words.tables["and"]
    doubts = found.doubts | (second.doubts - {GENDER}) | (set() if is_pair else set(OBLIQUE))
    is_two_things = is_pair and want.kind not in ("place", "organization")
    head = replace(found.head, plural=True) if is_two_things else found.head
    return Phrase([*found.parts, joined[1], *second.parts], head, doubts)


def _noun_phrase(words: Words, names: list[str], want: Want) -> tuple[Phrase, int]:
    """One part for each word up to the last that declines, and how many words that is."""
    if len(names) > 1 and (names[0].lower() in words.tables["prepositions"] or names[0][0].isdigit()):
        # "U Zlatého tygra" cannot decline, and "3 мушкетёра" or "2-я улица" would need the numeral read out.
        return Phrase(names, Reading(names[0], gender="neuter"), _EVERYTHING), len(names)
    at, head = _head(words, names, want)
    parts = [*(_agreeing(words, name, head) or name for name in names[:at]), head]
    parts += _after(words, head, names[at + 1 :])
    return Phrase(parts, head), len(parts)


def _head(words: Words, names: list[str], want: Want) -> tuple[int, Reading]:
    """The first noun that is not an adjective of a later one."""
    agreements = [want.agreements]
    for name, after in pairwise(names):
        if name == words.tables["and"] and len(agreements) > 1 and words.adjectives(after):
            agreements.append(agreements[-1])
        elif shared := agreements[-1] & {adjective.agreement for adjective in words.adjectives(name)}:
            agreements.append(shared)
        else:
            break
    for at in reversed(range(len(agreements))):
        name = names[at]
        is_noun = any(noun.kind in ("common", "place") for noun in words.known_nouns(name))
        if name.lower() in (*words.tables["prepositions"], words.tables["and"]):
            continue
        if at and words.adjectives(name) and not is_noun:
            continue
        if at and words.entry(name).other and not words.known_nouns(name) and words.known_nouns(names[0]):
            continue
        last = _end_of_foreign(words, names, at)
        head = _word(words, names[last], replace(want, agreements=agreements[at]))
        if head and (at == 0 or head.agreement in agreements[at]):
            if last > at and head.declines and not (head.known or words.looks(head.word, "declining_last")):
                head = replace(head, forms={}).doubting(OBLIQUE)
            is_foreign = (
                last > at and words.looks(head.word, "native") and not words.is_listed(name, "prefixes")
            )
            lacks_its_noun = at == 0 and len(agreements) > 1 and not is_noun
            return last, head.doubting(OBLIQUE if is_foreign or lacks_its_noun else ())
    return 0, words.noun(names[0], want)


def _end_of_foreign(words: Words, names: list[str], at: int) -> int:
    """Of a foreign name such as "Buenos Aires", only the last word declines."""
    name = names[at]
    is_head = words.is_common(name) or _is_place(words, name)
    if not words.is_listed(name, "prefixes") and (is_head or not name[0].isupper() or name.isupper()):
        return at
    last = at
    for after, later in enumerate(names[at + 1 :], at + 1):
        is_adjective = words.entry(later).adjective or words.looks(later, "adjectival")
        if is_adjective or later in words.tables["prepositions"]:
            break
        if later[0].isupper():
            last = after
        elif not words.is_listed(later, "particles"):
            break
    return last


def _agreeing(words: Words, word: str, head: Reading) -> Reading | None:
    return next(filter(Want(frozenset({head.agreement}), head.animate).allows, words.adjectives(word)), None)


def _after(words: Words, head: Reading, names: list[str]) -> list[str | Reading]:
    """The words after the head that decline with it: adjectives, or the name that it introduces."""
    parts: list[str | Reading] = []
    for name, after in zip(names, [*names[1:], ""], strict=False):
        if name == words.tables["and"] and parts and _agreeing(words, after, head):
            parts.append(name)
            continue
        adjective = _agreeing(words, name, head)
        if not adjective or (after not in ("", words.tables["and"]) and words.looks(name, "genitive")):
            break
        parts.append(adjective)
    if parts or not names or not all(name[0].isupper() for name in names):
        return parts
    want = Want(frozenset({head.agreement}), head.animate)
    if words.is_listed(head.word, "titles") and all(
        words.known_nouns(name) or not words.entry(name).other for name in names
    ):
        return [_joined(person(words, name, want), name) for name in names]
    if words.is_listed(head.word, "apposed") and len(names) == 1:
        named = _word(words, names[0], Want(animate=False, kind="place"))
        return [named] if named and named.known and not named.plural else []
    return []


def _word(words: Words, word: str, want: Want) -> Reading | None:
    """A noun, which may have hyphens."""
    pieces = word.split("-")
    if len(pieces) == 1 or any(map(want.allows, words.known_nouns(word))) or not all(pieces):
        return words.fitting(word, want)
    first, last = pieces[0], pieces[-1]
    is_native = not words.is_listed(first, "prefixes")
    if last.isdigit() or (len(pieces) > 2 and pieces[1] in words.tables["prepositions"] and is_native):
        head = words.noun(first, want)
        return _joined(Phrase([head, word.removeprefix(first)], head), word)
    kinds = words.tables["declining_first_parts"]
    may_be_pair = len(pieces) == 2 and is_native and not words.looks(first, "combining")
    if may_be_pair:
        head = words.noun(first, want)
        if words.looks(last, "adjectival") and (adjective := _agreeing(words, last, head)):
            return _joined(Phrase([head, "-", adjective], head), word)
        second = words.noun(last, replace(want, agreements=AGREEMENTS))
        is_noun = any(noun.kind in kinds and noun.declines for noun in words.known_nouns(first))
        if is_noun and (second.known or not second.declines):
            return _joined(Phrase([head, "-", second], head, frozenset(OBLIQUE)), word)
    head = words.noun(last, want)
    doubts = frozenset(OBLIQUE if may_be_pair and "place" in kinds else ())
    return _joined(Phrase([word.removesuffix(last), head], head, doubts), word)


def _joined(found: Phrase, word: str) -> Reading:
    return replace(
        found.head,
        word=word,
        forms={case: found.form(case) for case in OBLIQUE},
        known=all(part.known for part in found.words),
        doubts=frozenset(filter(found.is_doubtful, _EVERYTHING)),
    )
