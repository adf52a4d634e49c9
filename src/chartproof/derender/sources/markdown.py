"""A table in Markdown, with the heading above it and the notes around it."""

import re
from functools import cache
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from chartproof.chart.cells import visible
from chartproof.chart.grid import check_size, is_note
from chartproof.chart.words import message
from chartproof.derender.sources.files import File
from chartproof.derender.sources.table import Table, listed
from chartproof.errors import InputError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_ALIGNMENTS = re.compile(r"(?=.*\|)[ \t>]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*")
_BAR = re.compile(r"(?<!\\)\|")
_HEADING = re.compile(r"#{1,6} +(.+?)(?: #+)?|(?:Table)?: (.+)|\*\*([^*]+\*?)\*\*|__([^_]+)__")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_POWER = re.compile(r"\b([ck]?m|ft)<sup>([23])</sup>")
_LONGEST_MARKUP = 1000
_NEAR_LINES = 20
_NOTE_WORDS = 12  # a longer line is prose, whose units need not be the table's


def has_table(text: str) -> bool:
    return "|" in text and bool(_headers(visible(text).splitlines()))


def read(text: str, file: File, title: str | None) -> Table:
    lines = visible(text).splitlines()  # or what shows as nothing before a row's first bar would be a cell
    lines = [line.strip().lstrip("> ") if line.startswith(">") else line.strip() for line in lines]
    starts = _headers(lines)
    start = _choose({start: _above(lines, start)[0] for start in starts}, file, title)
    body = _body(lines[start + 2 : next((later for later in starts if later > start), None)])
    check_size(sum(line.count("|") - 1 for line in body))
    heading, notes = _above(lines, start)
    below = takewhile(_is_near, filter(None, islice(lines, start + 2 + len(body), None)))
    notes += [_plain(line) for line in islice(below, _NEAR_LINES)]
    notes = [
        note for note in notes if is_note(note) or (len(note.split()) <= _NOTE_WORDS and note[-1:] != ":")
    ]
    if not heading and notes and not is_note(notes[0]) and notes[0] in _above(lines, start)[1]:
        heading = notes[0]
    return Table(map(_cells, [lines[start], *body]), heading, notes=notes, headed=True)


def _headers(lines: list[str]) -> list[int]:
    """Where each table starts. A rule above a header or further down a table is only a drawn line."""
    starts, in_table = [], False
    for index, line in enumerate(lines[1:]):
        in_table = in_table and "|" in line
        if not in_table and "|" in lines[index] and _ALIGNMENTS.fullmatch(line):
            starts.append(index)
            in_table = True
    return starts


def _body(lines: list[str]) -> list[str]:
    """The rows at the start of the lines. A blank line does not end them if a row follows it."""
    end = 0
    for index, line in enumerate(lines):
        if _BAR.match(line) or (index == end and _BAR.search(line)):
            end = index + 1
        elif line:
            break
    return lines[:end]


def _choose(headings: dict[int, str], file: File, title: str | None) -> int:
    wanted = (file.part or title or "").casefold()
    named = [start for start, heading in headings.items() if wanted and heading.casefold() == wanted]
    names = listed(heading or f"line {start + 1}" for start, heading in headings.items())
    if file.part and not named:
        raise InputError(message("no_such_table", name=file.part, names=names))
    first, *others = named or headings
    if others:
        example = f"{file.name or 'report.md'}#{headings[first] or 'Sales'}"
        raise InputError(message("several_tables", names=names, example=example))
    return first


def _above(lines: list[str], start: int) -> tuple[str, list[str]]:
    """The nearest heading, and the lines from there to the table."""
    between: list[str] = []
    for index in range(start - 1, max(start - 1 - _NEAR_LINES, -1), -1):
        line = lines[index]
        if _BAR.match(line):
            break
        if heading := _HEADING.fullmatch(line[:_LONGEST_MARKUP]):
            return _plain(next(filter(None, heading.groups()))), between
        if _UNDERLINE.fullmatch(line) and index and lines[index - 1]:
            return _plain(lines[index - 1]), between
        if _is_near(line) and line:
            between.insert(0, _plain(line))
    return "", between


def _is_near(line: str) -> bool:
    return not (line.startswith(("#", "```", "|")) or _UNDERLINE.fullmatch(line))


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.removeprefix("|"))
    return [_plain(cell.strip().replace("\\|", "|")) for cell in (cells if cells[-1] else cells[:-1])]


def _plain(text: str) -> str:
    """The text as it shows: without emphasis, links' addresses, tags or what is struck out."""
    if len(text) > _LONGEST_MARKUP or not _MARKUP.search(text):
        return text
    shown, hidden = [], 0
    text = _POWER.sub(lambda power: power[1] + "²³"[power[2] == "3"], text)
    for token in _parser().parseInline(text)[0].children or []:
        hidden += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if token.type in ("text", "code_inline") and not hidden:
            shown.append(token.content)
        elif token.type == "html_inline":  # a raised "1" after "25" is a footnote's mark, not a digit
            tag = token.content.strip("<>/ ").lower()
            shown.append(" " if tag == "br" else "[]"[token.content[1] == "/"] if tag == "sup" else "")
    return re.sub(r"\[\^(\w{1,2})\]", r"[\1]", "".join(shown)).strip()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")
