"""Tell small talk, questions, headings and other languages from claims."""

from chartproof.claims.grid import Side
from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.terms import Date, Names, Quantity, Stretch, Term, Word, plays
from chartproof.claims.parse.tokens import tokenize
from chartproof.claims.resources import words

LONGEST_BARE_HEADING = 4  # words, where some are unknown
_QUIET = (
    "filler",
    "determiner",
    "possessive",
    "pronoun",
    "preposition",
    "link",
    "chart",
    "show",
    "topic",
    "kind",
    "about",
)


def asserts_nothing(text: str, terms: list[Term], *, is_heading: bool, leads_in: bool) -> bool:
    chat = words("chat")
    keys = [token.key for token in tokenize(text) if token.key[-1].isalnum()]
    if not keys:
        return True
    sized = [
        after
        for before, after in zip(terms, terms[1:], strict=False)
        if plays(before, "top") or plays(before, "versus")
    ]
    sized += [before for before, after in zip(terms, terms[1:], strict=False) if plays(after, "top")]
    if any(isinstance(term, Quantity) and term not in sized for term in terms):
        return False
    if text.rstrip("*_ ").endswith("?"):
        spaced = f" {' '.join(keys)} "
        return keys[0] in chat["question_openers"] and not any(f" {cue} " in spaced for cue in chat["loaded"])
    content = [term for term in terms if not _is_quiet(term, text)]
    if not (is_heading or leads_in):
        return not content and any(key in chat["cues"] for key in keys) or is_announcement(text)
    if any(plays(term, "cause") for term in content):
        return False
    heads = [
        term
        for term in content
        if isinstance(term, Word) and term.role in (*HEADS, "steady") and not term.echo
    ]
    unknown = [term for term in content if plays(term, "unknown")]
    if not any(isinstance(term, Names) for term in content):
        # "The top three are:" and "Biggest drops" wait for their labels. "Sales rose:" does not.
        verbs = [
            w
            for w in heads
            if w.role in ("move", "shape", "cross", "steady") and not text[w.start : w.end].endswith("s")
        ]
        return not verbs and (
            not unknown
            or len(keys) <= LONGEST_BARE_HEADING
            or (leads_in and any(key in chat["cues"] for key in keys))
        )
    return not heads and not unknown or (not heads and len(keys) <= 2)


def _is_quiet(term: Term, text: str) -> bool:
    if not isinstance(term, Word):
        return False
    chat, written = words("chat"), text[term.start : term.end].lower().replace("’", "'")
    return term.role in _QUIET or any(written in chat[group] for group in ("cues", "words", "headings"))


def is_announcement(text: str) -> bool:
    """ "Summary", "Key takeaways"."""
    keys = [token.key for token in tokenize(text) if token.key[-1].isalnum()]
    return bool(keys) and all(key in words("chat")["headings"] for key in keys)


def carried(
    text: str, terms: list[Term], named: set[Side], *, has_head: bool, has_subject: bool, is_heading: bool
) -> list[Term]:
    """The terms of a heading or lead-in that hold for a sentence under it."""
    kept: list[Term] = []
    for term in terms:
        if isinstance(term, Names | Stretch):
            side = term.side if isinstance(term, Names) else Side.POINTS
            several = sum(isinstance(other, Names) and other.side is side for other in terms) > 1
            keeps = side not in named and not several
        elif isinstance(term, Date) or plays(term, "unknown", "place"):
            keeps = True  # a place or a year that the chart lacks limits all that follows
        elif plays(term, "unknown"):
            keeps = not has_subject and not _is_quiet(term, text)
        elif plays(term, "preposition") or plays(term, "determiner", "the"):
            keeps = True
        elif isinstance(term, Word) and _is_quiet(term, text):
            keeps = False
        else:
            keeps = not has_head and not (
                is_heading and not plays(term, "top") and not isinstance(term, Quantity)
            )
        if keeps:
            kept.append(term)
    return (
        kept if any(not plays(term, "preposition") and not plays(term, "determiner") for term in kept) else []
    )


def is_foreign(text: str, terms: list[Term]) -> bool:
    unknown = [text[term.start : term.end].lower() for term in terms if plays(term, "unknown", "")]
    english = sum(
        isinstance(term, Word) and term.role in ("filler", "determiner") and text[term.start].isalpha()
        for term in terms
    )
    other_script = sum(word[:1].isalpha() and word[0] > "ɏ" for word in unknown)
    return other_script + sum(word in words("chat")["foreign"] for word in unknown) > english
