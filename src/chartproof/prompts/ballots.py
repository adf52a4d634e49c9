"""Reading a vote out of a model's reply. A reply that leaves any doubt is no vote."""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

Option = Literal["supported", "refuted", "not_stated", "no_claim"]

_WORDING = tomllib.loads(files(__package__).joinpath("verdicts.toml").read_text(encoding="utf-8"))
_OPTIONS: dict[str, Option] = {
    word: option for option, words in _WORDING["verdicts"].items() for word in words
}
_WORD = rf"(?P<word>{'|'.join(sorted(_OPTIONS, key=len, reverse=True))})\b"
_LABEL = rf"(?:{'|'.join(_WORDING['labels'])})(?: is:?| ?[:=–—-]) ?"
_PROSE = r"(?:(?:therefore|thus|so),? )?the (?:claim|sentence|statement) is "
_LABELLED = re.compile(rf"{_LABEL}[\"'\[]?{_WORD}")
_LAST_LINE = re.compile(rf"(?:^|(?:^|[.!] )(?:{_LABEL}[\"'\[]?|{_PROSE})){_WORD}[\"'\].! ]*$")
_REASON = re.compile(r"^[\W_]*reason[*_ ]*:[*_ ]*(.+)", re.IGNORECASE | re.MULTILINE)
_LONGEST_REASON = 240


@dataclass(frozen=True)
class Vote:
    option: Option
    reason: str


def read_vote(reply: str, sentence: str) -> Vote | None:
    """The vote that the reply ends on, unless it contradicts itself or only repeats the sentence."""
    lines = _plain_lines(reply)
    if not lines or " ".join(lines).rstrip("\"'.! ").endswith(
        " ".join(_plain_lines(sentence)).rstrip("\"'.! ") or "\n"
    ):
        return None
    last = _LAST_LINE.search(lines[-1])
    if not last:
        # A remark after a yes may take it back ("supported, but only in part"). After a no, it is harmless.
        last = _LABELLED.match(lines[-1])
        if not last or _OPTIONS[last["word"]] in ("supported", "no_claim") or "|" in lines[-1]:
            return None
    stated = {_OPTIONS[match["word"]] for match in (last, *map(_LABELLED.match, lines)) if match}
    return Vote(stated.pop(), _reason(reply)) if len(stated) == 1 else None


def _plain_lines(text: str) -> list[str]:
    """Lines in lower case, without Markdown. Quotation marks stay: what is quoted is not the model's own."""
    text = re.sub(r"[*`#✅❌]", "", text.casefold()).replace("_", " ")
    lines = (" ".join(line.split()).lstrip("-• ") for line in text.splitlines())
    return [line for line in lines if line]


def _reason(reply: str) -> str:
    """The line given as the reason, or else the last sentence of the reasoning."""
    if not (given := _REASON.findall(reply)):
        sentences = re.split(r"(?<=[.!?])\s+|\n", reply)
        given = [s for s in sentences if not all(_is_verdict(line) for line in _plain_lines(s))]
    text = re.sub(r"[*`]", "", given[-1]) if given else ""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return textwrap.shorten(text, _LONGEST_REASON, placeholder="…") if " " in text else text[:_LONGEST_REASON]


def _is_verdict(line: str) -> bool:
    return bool(_LAST_LINE.match(line) or re.match(_LABEL, line))
