"""Read a text: sentences in order, under their headings and lead-ins, with small talk set aside."""

import re
from copy import deepcopy
from dataclasses import dataclass, replace

from chartproof.claims.grid import Grid, Side
from chartproof.claims.parse import chat
from chartproof.claims.parse.clauses import HEADS
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.sentence import Doubt, Parse, read_sentence
from chartproof.claims.parse.terms import Names, Quantity, Stretch, Term, Word, plays
from chartproof.claims.parse.tokens import tokenize
from chartproof.claims.sentences import MARKER

LONGEST_SENTENCE = 2_000  # characters
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+\1:?")
_LABELLED = re.compile(r"[*_]*([^\W\d][\w ;]{1,30}?)[*_]*:[*_]*\s+(?=\S)")


@dataclass(frozen=True, slots=True)
class Frame:
    """A heading, a line that ends in a colon, or a table's header: what follows is read under it."""

    text: str
    is_heading: bool = False
    items: int = 0  # read under it so far


@dataclass(frozen=True, slots=True)
class Passage:
    """Where a reader stands between two sentences."""

    context: Context = Context()
    frames: tuple[Frame, ...] = ()


class Parser:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._linker = Linker(grid)

    def read(self, sentence: str, passage: Passage = Passage()) -> tuple[Parse, Passage]:  # noqa: B008
        """What a sentence claims, and where that leaves the reader. Terms' places are those in `sentence`."""
        if len(sentence) > LONGEST_SENTENCE:
            return Parse(doubts=[Doubt("too_long")]), replace(passage, context=Context(lost=True))
        marker = MARKER.match(sentence)
        body = sentence[marker.end() if marker else 0 :]
        is_item = bool(marker and not marker["heading"]) or "|" in body
        is_heading = bool(marker and marker["heading"]) or bool(
            _BOLD_LINE.fullmatch(body) and "." not in body[-3:]
        )
        leads_in = body.rstrip("*_ ").endswith(":")
        frames = () if is_heading else passage.frames
        if frames and not frames[-1].is_heading and frames[-1].items and not is_item and not _is_entry(body):
            frames = frames[:-1]
        context = replace(passage.context, fresh=frozenset(), forecasting=False)
        text = _blanked(sentence, marker.end() if marker else 0)

        if "|" in body:
            return self._row(text, replace(passage, context=context, frames=frames))
        number = int(marker["number"]) if marker and marker["number"] else 0
        parse = self._under(text, context, frames, number, caption=leads_in or is_heading)
        if not parse.claims or is_heading or leads_in:
            linked = self._link(text)
            opens = is_heading or leads_in
            if chat.asserts_nothing(text, linked, is_heading=is_heading, leads_in=leads_in) and (
                opens or not parse.claims
            ):
                if (
                    leads_in
                    and is_item
                    and frames
                    and not frames[-1].is_heading
                    and MARKER.match(frames[-1].text)
                ):
                    frames = frames[:-1]
                frames = (*frames[-3:], Frame(sentence, is_heading)) if opens else frames
                return Parse(context=context), Passage(context, frames)
            if parse.doubts and chat.is_foreign(text, linked):
                parse.claims, parse.doubts = [], [Doubt("foreign")]
        if frames:
            frames = (*frames[:-1], replace(frames[-1], items=frames[-1].items + 1))
        if leads_in or is_heading:
            frames = (*frames[-3:], Frame(sentence if parse.doubts else "", is_heading))
        return parse, Passage(parse.context, frames)

    def _link(self, text: str) -> list[Term]:
        return self._linker.link(text, tokenize(text))

    def _under(
        self, text: str, context: Context, frames: tuple[Frame, ...], number: int, *, caption: bool
    ) -> Parse:
        """Read a sentence with what its frames add: a subject, a time, a ranking, or a doubt."""
        own = self._link(_without_label(text))
        has_head = any(isinstance(term, Word) and term.role in HEADS for term in own)
        named = {term.side for term in own if isinstance(term, Names)}
        named |= {Side.POINTS for term in own if isinstance(term, Stretch)}
        carried: list[Term] = []
        for frame in frames:
            marker = MARKER.match(frame.text)
            offset = len(text) + 1
            text = f"{text} {_blanked(frame.text, marker.end() if marker else 0)}"
            terms = self._link(" " * offset + text[offset:])
            carried += chat.carried(
                text,
                terms,
                named,
                has_head=has_head,
                has_subject=self.grid.category_side in named,
                is_heading=frame.is_heading,
            )
        tops = [term for term in carried if plays(term, "top")]
        sized = any(isinstance(term, Quantity) for term in carried)
        if tops and frames and (number or not sized):
            carried.append(Word(len(text), len(text), "ordinal", size=number or frames[-1].items + 1))
        if carried:
            carried.append(Word(len(text), len(text), "link", "colon"))
        is_caption = not has_head and not caption and _is_caption(own)
        return read_sentence(text, carried + own, self._linker, context, caption=is_caption)

    def _row(self, text: str, passage: Passage) -> tuple[Parse, Passage]:
        """A row of a Markdown table: each cell is read with its header, and with the row's label."""
        frames = passage.frames
        header = frames[-1].text if frames and "|" in frames[-1].text else None
        linked = self._link(text)
        if header is None:
            if not any(isinstance(term, Quantity) for term in linked):
                return Parse(context=passage.context), replace(passage, frames=(*frames[-3:], Frame(text)))
            parse = read_sentence(text, linked, self._linker, passage.context)
            return parse, replace(passage, context=parse.context)
        both = f"{text} {header}"
        heads = _cells(self._link(" " * (len(text) + 1) + header), both)
        cells = _cells(linked, both)
        label = [term for cell in cells if not any(isinstance(t, Quantity) for t in cell) for term in cell]
        result = Parse(context=passage.context)
        for head, cell in zip(heads, cells, strict=False):
            if any(isinstance(term, Quantity) for term in cell):
                parse = read_sentence(both, deepcopy([*label, *head, *cell]), self._linker, passage.context)
                result.claims += parse.claims
                result.doubts += parse.doubts
                result.terms += parse.terms
        if len(heads) != len(cells) or result.asserts_nothing:
            result.doubts.append(Doubt("unclear"))
        return result, replace(
            passage, frames=(*frames[:-1], replace(frames[-1], items=frames[-1].items + 1))
        )


def _blanked(text: str, length: int) -> str:
    return " " * length + text[length:]


def _without_label(text: str) -> str:
    """ "Summary: sales rose" without its label, which announces and asserts nothing."""
    start = len(text) - len(text.lstrip())
    label = _LABELLED.match(text, start)
    return _blanked(text, label.end()) if label and chat.is_announcement(label[1]) else text


def _is_entry(body: str) -> bool:
    """A list item that has no bullet: "2019: 26%"."""
    return len(body.split()) < 10 and not body.endswith(".")


def _is_caption(terms: list[Term]) -> bool:
    """The title alone, as alt text gives it: no verb, and nothing but words of the topic."""
    has_verb = any(plays(term, "filler", "verbs") for term in terms)
    return (
        not has_verb
        and sum(plays(term, "topic") for term in terms) > 1
        and not any(isinstance(term, Quantity) for term in terms)
    )


def _cells(terms: list[Term], text: str) -> list[list[Term]]:
    cells: list[list[Term]] = [[]]
    for term in terms:
        if text[term.start : term.end] == "|":
            cells.append([])
        elif not plays(term, "link", "open", "close"):
            cells[-1].append(term)
    return cells[not cells[0] : len(cells) - (not cells[-1])]
