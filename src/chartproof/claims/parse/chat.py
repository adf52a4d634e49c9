"""Tell small talk, questions, bare headings and other languages from claims."""

from itertools import pairwise

from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.lexicon import FUNCTION_ROLES
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays
from chartproof.claims.resources import words
from chartproof.claims.tokens import tokenize

LONGEST_BARE_HEADING = 4  # words, where some are unknown
LAST_LATIN_LETTER = "ɏ"
_QUIET = FUNCTION_ROLES | {"chart", "show", "topic", "kind", "about", "leaning", "history", "pace", "aside"}
_VERBS = ("move", "shape", "cross", "steady")


def asserts_nothing(text: str, terms: list[Term], *, opens: bool) -> bool:
    """With `opens`, the text is a heading, a lead-in or a table's header."""
    chat, keys = words("chat"), _keys(text)
    if not keys or is_announcement(text):
        return True
    sizes = [b if plays(a, "top") or plays(a, "versus") else a for a, b in pairwise(terms) if _ranks(a, b)]
    if any(isinstance(term, Quantity) and term not in sizes for term in terms):
        return False
    if text.rstrip("*_ ").endswith("?"):
        spaced = f" {' '.join(keys)} "
        return keys[0] in chat["question_openers"] and not any(f" {cue} " in spaced for cue in chat["loaded"])
    content = [term for term in terms if not is_quiet(term, text)]
    is_friendly = any(key in chat["cues"] for key in keys)
    return _is_bare(text, content, len(keys), friendly=is_friendly) if opens else is_friendly and not content


def _ranks(*terms: Term) -> bool:
    return any(plays(term, "top") or plays(term, "versus") for term in terms)


def _is_bare(text: str, content: list[Term], length: int, *, friendly: bool) -> bool:
    """ "The top three are:" and "Biggest drops" wait for their labels. "Sales rose:" does not."""
    said = [term for term in content if isinstance(term, Word) and not term.echo]
    heads = [word for word in said if word.role in (*HEADS, *_VERBS)]
    unknown = [word for word in said if word.role == "unknown"]
    if any(word.role == "cause" for word in said):
        return False
    if any(isinstance(term, Names) for term in content) and (heads or unknown):
        dated = all(text[term.start].isdecimal() for term in content if isinstance(term, Names))
        if not dated:
            return not heads and length <= 2
    if any(word.role in _VERBS and not text[word.start : word.end].endswith("s") for word in heads):
        return False
    return not unknown or length <= LONGEST_BARE_HEADING or friendly


def is_quiet(term: Term, text: str) -> bool:
    """Whether a term says nothing about the chart's values."""
    if not isinstance(term, Word):
        return False
    chat, written = words("chat"), text[term.start : term.end].lower().replace("’", "'")
    return term.role in _QUIET or any(written in chat[group] for group in ("cues", "words", "headings"))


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
