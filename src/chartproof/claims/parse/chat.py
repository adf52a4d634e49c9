"""Tell talk, questions, bare headings and other languages from claims."""

from itertools import pairwise

from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.talk import has_cue, is_quiet, is_talk
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import tokenize

LONGEST_BARE_HEADING = 4  # words, where some are unknown
LAST_LATIN_LETTER = "ɏ"
_VERBS = ("move", "shape", "cross", "steady")


def asserts_nothing(text: str, terms: list[Term], *, opens: bool, lone: bool) -> bool:
    """With `opens`, the text is a heading, a lead-in or a table's header. `lone` is as in Grid."""
    chat, keys = words("chat"), _keys(text)
    if not keys or is_announcement(text) or is_talk(text, terms):
        return True
    sizes = [b if plays(a, "top") or plays(a, "versus") else a for a, b in pairwise(terms) if _ranks(a, b)]
    if any(isinstance(term, Quantity) and term not in sizes for term in terms):
        return False
    if text.rstrip("*_ ").endswith("?"):
        spaced = f" {' '.join(keys)} "
        return keys[0] in chat["question_openers"] and not any(f" {cue} " in spaced for cue in chat["loaded"])
    return opens and _is_bare(text, terms, keys, lone=lone)


def may_limit(text: str, terms: list[Term]) -> bool:
    """Whether a bare heading or lead-in says anything of what stands under it."""
    has_label = any(not isinstance(term, Word | Quantity) for term in terms)
    has_label = has_label or any(plays(term, "leaning", "rank") for term in terms)
    return has_label or not (is_announcement(text) or is_talk(text, terms))


def points_ahead(text: str) -> bool:
    """Whether a lead-in ends by pointing at its list: "Sales fell in these years:"."""
    return not set(_keys(text)[-3:]).isdisjoint(words("style")["pointing"])


def _ranks(*terms: Term) -> bool:
    return any(plays(term, "top") or plays(term, "versus") for term in terms)


def _is_bare(text: str, terms: list[Term], keys: list[str], *, lone: bool) -> bool:
    """ "The top three are:" and "Biggest drops" wait for their labels. "Sales rose:" does not."""
    said = [term for term in terms if isinstance(term, Word) and not (term.echo or is_quiet(term, text))]
    heads = [word for word in said if word.role in (*HEADS, *_VERBS)]
    unknown = [word for word in said if word.role == "unknown"]
    names = [term for term in terms if isinstance(term, Names)]
    subject = next((term for term in terms if term in names or plays(term, "topic")), None)

    def is_verb(word: Word) -> bool:
        written, has_subject = text[word.start : word.end], bool(subject and subject.start < word.start)
        if word.role == "unknown":
            return has_subject and written.endswith("ed")
        return word.role in _VERBS and (has_subject or not written.endswith("s"))

    if any(word.role == "cause" or is_verb(word) for word in said):
        return False
    if names and (heads or unknown) and not all(text[term.start].isdecimal() for term in names):
        return not heads and len(keys) <= 2
    if lone and names and heads:
        return False  # with one series, "Highest in 2019" lacks nothing
    return not unknown or len(keys) <= LONGEST_BARE_HEADING or has_cue(keys)


def is_announcement(text: str) -> bool:
    """Whether it only names a part of an answer: "Summary", "Key takeaways"."""
    keys = _keys(text)
    return bool(keys) and all(key in words("chat")["headings"] for key in keys)


def as_rank(text: str, head: list[Term], cell: list[Term]) -> list[Term]:
    """In a table, a number under "Rank" is a place."""
    is_rank = any(text[term.start : term.end].lower() in words("chat")["rank_headers"] for term in head)
    return [
        Word(term.start, term.end, "ordinal", size=int(term.amount.value))
        if is_rank and isinstance(term, Quantity) and term.amount.value in range(1, 10_000)
        else term
        for term in cell
    ]


def is_foreign(text: str, terms: list[Term]) -> bool:
    """Whether it has more words of another script or language than small English ones."""
    unknown = [text[term.start : term.end].lower() for term in terms if plays(term, "unknown", "")]
    foreign = [
        w for w in unknown if w in words("chat")["foreign"] or (w.isalpha() and w[0] > LAST_LATIN_LETTER)
    ]
    english = [
        t for t in terms if (plays(t, "filler") or plays(t, "determiner", "the")) and text[t.start].isalpha()
    ]
    return len(foreign) > len(english)


def _keys(text: str) -> list[str]:
    return [token.key for token in tokenize(text) if token.key[-1].isalnum()]
