"""From verdicts to a text that is true: correct what can be corrected, and drop the rest."""

import re
from collections.abc import Sequence

from chartproof.chart import Chart
from chartproof.claims.check import rule
from chartproof.claims.engine import Engine
from chartproof.claims.nouns import measure_of
from chartproof.claims.parse import Passage
from chartproof.claims.parse.anaphora import connective, points_back, pronoun
from chartproof.claims.sentences import FENCE, marker_of
from chartproof.claims.wording import capitalized
from chartproof.results import Sentence

_EMPHASIS = re.compile(r"(?<!\w)[*_]++(?=\S)|(?<=[^\s\d])[*_]++(?!\w)")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def repair(
    chart: Chart, text: str, sentences: Sequence[Sentence], *, drop_only: bool
) -> tuple[str, list[Sentence]]:
    """The repaired text and its sentences. What needs no repair stays byte for byte."""
    if drop_only:
        kept = [sentence if _stands(sentence) else None for sentence in sentences]
    else:
        kept = _mended(Engine.of(chart), sentences)
    return _splice(text, sentences, kept)


def _stands(sentence: Sentence) -> bool:
    return sentence.verdict == "supported" or sentence.cause == "no_claim"


def _mended(engine: Engine, sentences: Sequence[Sentence]) -> list[Sentence | None]:
    """Each sentence as it can stay. After any change, the rest are read again in their new company."""
    if all(map(_stands, sentences)):
        return list(sentences)
    kept: list[Sentence | None] = []
    passage, orphaned, disturbed = Passage(), False, False
    for sentence, (was, _) in zip(sentences, engine.read([s.text for s in sentences]), strict=True):
        new: Sentence | None = sentence
        if sentence.cause != "no_claim" and (disturbed or not _stands(sentence)):
            new = refit(engine, sentence, was, passage, orphaned=orphaned)
        kept.append(new)
        if new:
            passage = engine.parser.read(new.text, passage)[1]
        if sentence.cause != "no_claim":
            orphaned = new is None or sentence.verdict != "supported"
            disturbed = disturbed or orphaned
    return kept


def refit(
    engine: Engine, sentence: Sentence, was: Passage, now: Passage, *, orphaned: bool
) -> Sentence | None:
    """A sentence that means, where it now stands, what it meant where it stood."""
    text = sentence.text if _stands(sentence) else sentence.correction
    if text is None:
        return None
    meant = engine.parser.read(text, was)[0]
    if orphaned and (tie := connective(text)):
        rest = text[tie[1] :]
        text = text[: tie[0]] + (rest if any(c.isalpha() for c in text[: tie[0]]) else capitalized(rest))
    if rule(meant, engine.grid).verdict != "supported":  # a model passed it, and code cannot read it again
        if orphaned and points_back(meant):
            return None
        reason = sentence.reason if _stands(sentence) else "The critic supports this rewrite."
        passed = {"verdict": "supported", "cause": None, "score": sentence.score if _stands(sentence) else 1}
        return sentence.model_copy(update={**passed, "text": text, "reason": reason, "correction": None})
    for attempt in filter(None, (text, _with_name(engine, text, was))):
        parse = engine.parser.read(attempt, now)[0]
        # With one series, "it" is understood anywhere, but reads badly with nothing before it.
        dangles = orphaned and not now.context.mentioned and pronoun(attempt) and points_back(parse)
        if parse.claims == meant.claims and not parse.doubts and not dangles:
            judgement = rule(parse, engine.grid).judgement(engine.wording)
            return (
                sentence
                if attempt == sentence.text
                else Sentence(**dict(judgement), text=attempt, start=0, end=0)
            )
    return None


def _with_name(engine: Engine, text: str, was: Passage) -> str | None:
    """The sentence with the name that its pronoun stood for."""
    grid, found = engine.grid, pronoun(text)
    side = grid.category_side
    members = was.context.subjects[side]
    if found is None or not (members or (grid.lone and grid.timed)) or len(members) > 3:
        return None
    name = measure_of(grid).subject if grid.lone and grid.timed else engine.wording.names(side, members)
    name += "'s" if found["possessive"] else ""
    return (
        text[: found.start()] + (capitalized(name) if found[0][0].isupper() else name) + text[found.end() :]
    )


def _splice(text: str, old: Sequence[Sentence], new: Sequence[Sentence | None]) -> tuple[str, list[Sentence]]:
    """Put the sentences that stay in their places. A dropped one takes the lesser of its two gaps with it."""
    if not any(new):
        return "", []
    pieces: list[str] = []
    kept: list[Sentence] = []
    length = position = fences = 0
    gap: str | None = None  # what will stand before the next sentence that stays
    marker = ""  # of a list item, a quotation or an emphasis whose first sentence was dropped
    for before, after in zip(old, new, strict=True):
        own, position = text[position : before.start], before.end
        marker = "" if _LINE_BREAK.search(own) else marker
        is_fenced, fences = fences % 2, fences + len(FENCE.findall(own))
        if gap and is_fenced:
            gap, own = _unfenced(gap, own)
        gap = own if gap is None else _merged(gap, own, opening=not kept)
        if after is None:
            dropped = marker_of(before.text)
            marker = marker or dropped
            opened, closed = _loose_emphasis(before.text.removeprefix(dropped))
            if closed and marker.endswith(closed):
                marker = marker.removesuffix(closed)
            elif closed and kept:
                pieces[-1], length = pieces[-1] + closed, length + len(closed)
                kept[-1] = kept[-1].model_copy(update={"text": pieces[-1], "end": length})
            marker += opened
            continue
        start, body = length + len(gap), marker + after.text
        pieces += [gap, body]
        length, gap, marker = start + len(body), None, ""
        kept.append(after.model_copy(update={"text": body, "start": start, "end": length}))
    tail = text[position:]
    if gap and fences % 2:
        gap, tail = _unfenced(gap, tail)
    return "".join(pieces) + (gap.rstrip() if gap else "") + tail, kept


def _unfenced(first: str, second: str) -> tuple[str, str]:
    """The gaps around what was dropped, less the fence that held nothing else."""
    opener, closer = [*FENCE.finditer(first)][-1:], FENCE.search(second)
    return (first[: opener[0].start()], second[closer.end() :]) if opener and closer else (first, second)


def _loose_emphasis(sentence: str) -> tuple[str, str]:
    """The marks that a sentence opens for later ones, and those that it closes for earlier ones."""
    marks = list(_EMPHASIS.finditer(sentence))
    if len(marks) % 2 == 0:
        return "", ""
    return (
        ("", marks[-1][0])
        if marks[-1].end() == len(sentence)
        else (marks[0][0] * (marks[0].start() == 0), "")
    )


def _merged(first: str, second: str, *, opening: bool) -> str:
    """The gaps on both sides of a dropped sentence, as one. Marks in them, as of a rule, are kept."""
    if first.strip() or second.strip():
        return first.rstrip() + second if first.strip() else first + second.lstrip() if opening else second
    if opening or len(_LINE_BREAK.findall(first)) > len(_LINE_BREAK.findall(second)):
        return first
    return second
