"""Talk about the conversation, which asserts nothing: "Sorry, my mistake", "Let me look up Solar"."""

from functools import cache
from itertools import dropwhile

from chartproof.claims.parse.lexicon import FUNCTION_ROLES
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import Phrases, Token, keys_of, tokenize

_QUIET = FUNCTION_ROLES | {"chart", "show", "topic", "kind", "about"}
_TELLING = ("not", "move", "aggregate", "share")  # "up" and "mean" say something outside their phrases


def is_talk(text: str, terms: list[Term]) -> bool:
    tokens = [token for token in tokenize(text) if token.key[-1].isalnum()]
    has_sign = any(plays(term, "unknown") and not text[term.end - 1].isalnum() for term in terms)  # an arrow
    return not has_sign and (_is_chatter(text, tokens, terms) or _is_plan(text, tokens, terms))


def has_cue(keys: list[str]) -> bool:
    return any(_table("cues").match(keys, at) for at in range(len(keys)))


def is_quiet(term: Term, text: str) -> bool:
    """Whether a term says nothing about the chart's values."""
    if not isinstance(term, Word) or term.role in _TELLING:
        return False
    is_idle = term.role in _QUIET or term.role in words("lexicon")["overtones"]
    return is_idle or _vocabulary().issuperset(keys_of(text[term.start : term.end]))


def _is_chatter(text: str, tokens: list[Token], terms: list[Term]) -> bool:
    """Only the words of small talk, and perhaps its subject: "Ask me for details about Solar"."""
    chat, keys = words("chat"), [token.key for token in tokens]
    end = _past(keys, 0, "cues", "words", "headings")
    if not has_cue(keys[:end]):
        return False
    if end == len(keys):
        return not any(isinstance(term, Names) for term in terms)
    nouns = (*chat["headings"], *chat["introducers"])
    ways = [at for at in range(1, end) if keys[at] in chat["about"] and keys[at - 1] in nouns]
    return bool(ways) and all(_names(term, text) for term in terms if term.start >= tokens[ways[-1]].end)


def _is_plan(text: str, tokens: list[Token], terms: list[Term]) -> bool:
    keys = [token.key for token in tokens]
    intention = _table("intentions").match(keys, _past(keys, 0, "preludes"))
    verb = intention and _table("look_ups").match(keys, _past(keys, intention[0], "preludes"))
    if not verb:
        return False
    sought = [term for term in terms if term.start >= tokens[verb[0] - 1].end]
    if any(isinstance(term, Quantity) or plays(term, "cause") or _breaks(term, text) for term in sought):
        return False
    if any(key in words("chat")["undecided"] for key in keys[verb[0] : verb[0] + 1]):
        return True
    # "The highest value for Solar" is looked for. "Solar the highest" would be a finding.
    named = dropwhile(lambda term: not (isinstance(term, Names) or plays(term, "topic")), sought)
    return not any(plays(term, "filler", "verbs") for term in sought) and all(_names(t, text) for t in named)


def _breaks(term: Term, text: str) -> bool:
    """Whether another clause starts here."""
    return plays(term, "link") and term.sense != "and" and bool(text[term.end :].strip("*_ "))


def _names(term: Term, text: str) -> bool:
    """Whether a term can be part of a phrase that only names something."""
    if not isinstance(term, Word):
        return not isinstance(term, Quantity)
    is_noun = term.role in ("grain", "period", "share")
    return (is_noun or is_quiet(term, text)) and not (plays(term, "filler", "verbs") or _breaks(term, text))


def _past(keys: list[str], at: int, *groups: str) -> int:
    """Where a run of phrases from some lists of chat.toml ends."""
    while found := _table(*groups).match(keys, at):
        at = found[0]
    return at


@cache
def _table(*groups: str) -> Phrases[str]:
    return Phrases((keys_of(phrase), group) for group in groups for phrase in words("chat")[group])


@cache
def _vocabulary() -> frozenset[str]:
    phrases = _table("cues", "words", "headings").entries
    return frozenset(key for phrase in phrases for key in phrase) - {"one", "second", "best"}
