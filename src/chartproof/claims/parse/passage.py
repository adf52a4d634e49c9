"""Read a text: sentences in order, under their headings and lead-ins, with small talk set aside."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

from chartproof.claims.grid import Grid
from chartproof.claims.kinds import only_topic
from chartproof.claims.parse import chat, frames
from chartproof.claims.parse.context import Context
from chartproof.claims.parse.frames import Frame, Frames, Layout
from chartproof.claims.parse.link import Linker
from chartproof.claims.parse.sentence import Doubt, Parse, read_sentence
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays

LONGEST_SENTENCE = 2_000  # characters


@dataclass(frozen=True, slots=True)
class Passage:
    """Where a reader stands between two sentences."""

    context: Context = field(default_factory=Context)
    frames: Frames = ()


class Parser:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._linker = Linker(grid)

    def read(self, sentence: str, passage: Passage) -> tuple[Parse, Passage]:
        """What a sentence claims, and where that leaves the reader."""
        if len(sentence) > LONGEST_SENTENCE:
            return Parse(doubts=[Doubt("too_long")]), replace(passage, context=Context(lost=True))
        layout = Layout.of(sentence)
        above = frames.in_force(passage.frames, layout)
        context = replace(passage.context, fresh=frozenset(), forecasting=False, closing=None)
        in_table = layout.is_row and bool(above) and above[-1].layout.is_row
        parse = self._row(layout, above, context) if in_table else self._under(layout, above, context)
        opens = layout.opens or layout.is_row
        if not in_table and (opens or not parse.claims):
            terms = self._linker.link(layout.body)
            if chat.asserts_nothing(layout.body, terms, opens=opens, lone=self._grid.lone):
                if opens and (layout.is_row or chat.may_limit(layout.body, terms)):
                    above = frames.opened(above, Frame(sentence, layout))
                return Parse(), Passage(self._opened(context, terms) if opens else context, above)
            if parse.doubts and chat.is_foreign(layout.body, terms):
                parse.claims, parse.doubts = [], [Doubt("foreign")]
        if layout.leads_in and chat.points_ahead(layout.body) and not only_topic(parse.claims):
            parse.claims, parse.doubts = [], [Doubt("unclear")]  # its list says of what it holds
        above = frames.counted(above)
        is_header = layout.is_row and not in_table and not any(isinstance(t, Quantity) for t in parse.terms)
        if is_header or (layout.opens and parse.doubts):  # what was not understood may limit all that follows
            above = frames.opened(above, Frame(sentence, layout))
        return parse, Passage(parse.context, above)

    def _opened(self, context: Context, terms: list[Term]) -> Context:
        """Under a heading, "it" is what the heading names, and nothing from before it."""
        context = Context(mentioned=context.mentioned)
        for names in (term for term in terms if isinstance(term, Names)):
            context = context.focused(names.side, names.members)
        return context

    def _linked(self, before: str, body: str) -> list[Term]:
        """The terms of a text, with the places that they have after another."""
        return self._linker.link(" " * len(before) + body)

    def _carried(self, text: str, above: Frames, own: list[Term]) -> list[Term]:
        carried: list[Term] = []
        for at, frame in enumerate(above):
            terms = self._linked(_text_of(above[:at]), frame.layout.body)
            side, is_heading = self._grid.item_side, frame.layout.is_heading
            carried += frames.carried(text, terms, own, side, is_heading=is_heading)
        return carried

    def _under(self, layout: Layout, above: Frames, context: Context) -> Parse:
        """Read a sentence with what its frames add: a subject, a time, a ranking or a doubt."""
        before = _text_of(above)
        text, own = before + layout.body, self._linked(before, layout.body)
        carried = self._carried(text, above, own)
        edge = len(before) - 1, len(before) - 1
        is_sized = any(isinstance(term, Quantity) for term in carried)
        if any(plays(term, "top") for term in carried) and (layout.number or not is_sized):
            carried.append(Word(*edge, "ordinal", size=layout.number or above[-1].items + 1))
        elif layout.number and above and self._is_ranking(above[-1]):  # which end comes first is a guess
            carried += [Word(*edge, "ordinal", size=layout.number), Word(*edge, "vague", "order")]
        if carried:
            carried += [Word(*edge, "entry"), Word(*edge, "link", "colon")]
        return replace(read_sentence(text, carried + own, self._linker, context), offset=len(before))

    def _is_ranking(self, frame: Frame) -> bool:
        return any(plays(term, "leaning", "rank") for term in self._linker.link(frame.layout.body))

    def _row(self, layout: Layout, above: Frames, context: Context) -> Parse:
        """A row of a Markdown table: each number is read with its header, its label and the frames above."""
        before, outer, header = _text_of(above), above[:-1], above[-1]
        text = before + layout.body
        heads = frames.cells(self._linked(_text_of(outer), header.layout.body), text)
        cells = frames.cells(self._linked(before, layout.body), text)
        numbers = [any(isinstance(term, Quantity) for term in cell) for cell in cells]
        label = [
            term for cell, is_number in zip(cells, numbers, strict=True) if not is_number for term in cell
        ]
        row = Parse(context=context, offset=len(before))
        for head, cell, is_number in zip(heads, cells, numbers, strict=False):
            if is_number:
                terms = [*label, *head, *chat.as_rank(text, head, cell)]
                limits = [term for term in self._carried(text, outer, terms) if frames.is_limit(term)]
                parse = read_sentence(text, deepcopy([*limits, *terms]), self._linker, context)
                row.claims += parse.claims
                row.doubts += parse.doubts
                row.terms += parse.terms
        if len(heads) != len(cells) or row.asserts_nothing:
            row.doubts.append(Doubt("unclear"))
        return row


def _text_of(above: Frames) -> str:
    return "".join(f"{frame.layout.body} " for frame in above)
