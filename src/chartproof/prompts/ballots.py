"""Reading a vote out of a model's reply. A reply that leaves any doubt is no vote."""

import re
import textwrap
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

Option = Literal["supported", "refuted", "not_stated", "no_claim"]

_WORDING = tomllib.loads(files(__package__).joinpath("verdicts.toml").read_text(encoding="utf-8"))
_OPTIONS: dict[str, Option] = {
    word: option for option, words in _WORDING["verdicts"].items() for word in words
}
_WORD = rf"(?P<quote>[\"'])?\[?(?P<word>{'|'.join(sorted(_OPTIONS, key=len, reverse=True))})\b\]?"
_END = r"(?(quote)\.?[\"'])[.! ]*$"  # a quotation mark that the word did not open closes someone else's words
_NAME = rf"(?:{'|'.join(_WORDING['labels'])})"
_LABEL = rf"{_NAME}(?: is:?| ?[:=–—-]) ?"
_PROSE = r"(?:(?:therefore|thus|so),? )?the (?:claim|sentence|statement) is "

_HEADING = re.compile(rf"{_LABEL}|{_NAME}")
_BARE = re.compile(rf"{_WORD}{_END}")
_LABELLED = re.compile(rf"{_LABEL}{_WORD}")
_CLOSING = re.compile(rf"(?:^|[.!] )(?:{_LABEL}|{_PROSE}){_WORD}{_END}")
_WITH_REMARK = re.compile(rf"{_LABEL}{_WORD}[\"']? ?(?:[(,.;:–—-]|because|since)[^|]*$")
_REASON = re.compile(r"^[^\w\n]*_*reason[*_ ]*:[*_ ]*(.+)", re.IGNORECASE | re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:[nrt]|u[0-9a-f]{4})")
_LONGEST_REASON = 240


@dataclass(frozen=True)
class Vote:
    option: Option
    reason: str
    words: str = ""  # those that gave the verdict

    def may_be_copied(self, data: Iterable[str]) -> bool:
        """Whether it would keep a sentence, in words that the model could have taken from its data."""
        if self.option not in ("supported", "no_claim"):
            return False
        text = " ".join(_plain_lines(_ESCAPE.sub("\n", "\n".join(data))))
        return bool(re.search(rf"{re.escape(self.words)}\b", text))


def read_vote(reply: str, sentence: str) -> Vote | None:
    """The vote that the reply ends on, unless it contradicts itself or only repeats the sentence."""
    lines = _plain_lines(reply)
    if not lines or _ends_with(lines, _plain_lines(sentence)) or not (last := _closing_verdict(lines)):
        return None
    stated = {_OPTIONS[match["word"]] for match in (last, *map(_LABELLED.match, lines)) if match}
    words = last.string[last.start() : last.end("word")].lstrip(".! \"'[")
    return Vote(stated.pop(), _reason(reply), words) if len(stated) == 1 else None


def _plain_lines(text: str) -> list[str]:
    """Lines in lower case, without Markdown. Quotation marks stay: what is quoted is not the model's own."""
    text = re.sub(r"[*`#✅❌]", "", text.casefold()).replace("_", " ")
    lines = (" ".join(line.split()).lstrip("-• ") for line in text.splitlines())
    return [line for line in lines if line]


def _ends_with(lines: list[str], ending: list[str]) -> bool:
    whole, end = (" ".join(text).rstrip("\"'.! ") for text in (lines, ending))
    return bool(end) and whole.endswith(end)


def _closing_verdict(lines: list[str]) -> re.Match[str] | None:
    *earlier, last = lines
    # A word alone may finish the line before it, or answer a question that the model put to itself.
    stands_alone = not earlier or earlier[-1].endswith(".") or _HEADING.fullmatch(earlier[-1])
    if stands_alone and (bare := _BARE.match(last)):
        return bare
    # A remark after a yes may take it back ("supported, but only in part"). After a no, it is harmless.
    remarked = _WITH_REMARK.match(last)
    harmless = remarked and _OPTIONS[remarked["word"]] in ("refuted", "not_stated")
    return _CLOSING.search(last) or (remarked if harmless else None)


def _reason(reply: str) -> str:
    """The line given as the reason, or else the last sentence of the reasoning."""
    given = _REASON.findall(reply)
    sentences = re.split(r"(?<=[.!?])\s+|\n", given[-1] if given else reply)
    reasoning = [sentence for sentence in sentences if not all(map(_is_verdict, _plain_lines(sentence)))]
    text = re.sub(r"[*`]", "", " ".join(reasoning if given else reasoning[-1:]))
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return textwrap.shorten(text, _LONGEST_REASON, placeholder="…") if " " in text else text[:_LONGEST_REASON]


def _is_verdict(line: str) -> bool:
    return bool(
        _BARE.match(line) or _CLOSING.match(line) or _LABELLED.match(line) or _HEADING.fullmatch(line)
    )
