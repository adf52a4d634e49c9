"""A reply's English sentences in the reader's language: said from their claims, or else translated."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from chartproof import ledger
from chartproof.claims.grid import Side
from chartproof.claims.parse import Parse
from chartproof.claims.parse.frames import Layout, in_force
from chartproof.claims.parse.terms import Names, Quantity
from chartproof.claims.sentences import marker_of
from chartproof.errors import ChartproofError
from chartproof.grammar.lexicon import open_lexicon
from chartproof.graphs.guard import unstreamed
from chartproof.graphs.stages import Stages
from chartproof.guard.editing import Edited
from chartproof.guard.judging import Judge
from chartproof.guard.words import WORDS
from chartproof.localize.languages import is_spoken
from chartproof.localize.mentions import mentions
from chartproof.localize.placeholders import protect
from chartproof.localize.restating import Restater
from chartproof.localize.translation import Translator, any_tag

_MARKED_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")


class Localizer:
    def __init__(self, stages: Stages, judge: Judge, language: str) -> None:
        self._judge, self._language = judge, language
        lexicon = open_lexicon(stages.settings.lexicon)
        self._restater = Restater(judge.engine, language, lexicon) if is_spoken(language) else None
        # A translation is a model's text, so it is of use only where votes can judge it.
        self._translator = Translator(stages.client, lexicon) if stages.client and stages.critic else None
        self._said: set[str] = set()
        self._unsaid: set[str] = set()  # the talk and the headings that were left out

    async def localize(self, sentences: Sequence[Edited]) -> list[Edited]:
        texts = await asyncio.to_thread(lambda: [self._by_code(sentence) for sentence in sentences])
        waiting = [at for at, text in enumerate(texts) if text is None]
        translations = await asyncio.gather(*(self._translated(sentences[at]) for at in waiting))
        for at, translation in zip(waiting, translations, strict=True):
            texts[at] = translation
        return await asyncio.to_thread(lambda: list(map(self._settled, sentences, texts)))

    def _by_code(self, sentence: Edited) -> str | None:
        """None if it takes a translator, and "" if it is not to be shown."""
        text, parse = sentence.text, sentence.parse
        if not text or sentence.judged.piece.is_code:
            return text
        if Layout.of(text).is_row:
            return self._row(text) if parse and not parse.doubts else text
        if parse and not sentence.mark and (said := self._restated(_body(text), parse)):
            news = [part for part in dict.fromkeys(said) if part not in self._said]
            self._said.update(news)  # "It rose" and "It grew from 8% to 31%" are said alike
            return _in_place_of(text, " ".join(news)) if news else ""
        return None if self._judge.is_english(text) else text

    def _restated(self, text: str, parse: Parse) -> list[str]:
        """As one sentence or, if the templates have no such sentence, as one for each claim."""
        for parts in ([parse], [replace(parse, claims=[claim]) for claim in parse.claims]):
            said = [self._restater and self._restater.restate(text, part) for part in parts]
            if self._restater and all(said):
                ledger.current().warnings += self._restater.voice.warnings
                self._restater.voice.warnings.clear()
                return [part for part in said if part]
        return []

    def _row(self, row: str) -> str:
        """With the language's marks in its numbers, since "1,200" is 1.2 in many."""
        amounts = [
            range(term.start, term.end) for term in self._judge.link(row) if isinstance(term, Quantity)
        ]

        def local(number: re.Match[str]) -> str:
            if not any(number.start() in amount for amount in amounts):  # part of a label
                return number[0]
            return protect(number[0], [], any_tag(self._language))[1]["A"].text

        return _MARKED_NUMBER.sub(local, row)

    async def _translated(self, sentence: Edited) -> str | None:
        if (translator := self._translator) is None:
            return None
        body = _body(sentence.text).replace("**", "")
        names = await asyncio.to_thread(mentions, self._judge.engine, body, self._language)
        try:
            text = await unstreamed(lambda: translator.translate(body, names, self._language))
        except ChartproofError as failure:
            ledger.current().count_failure("translation", str(failure))
            return None
        if text and not sentence.mark:  # it will pass for checked, so it is checked
            again = await self._judge.ask(text, sentence.judged.earlier)
            is_idle = again.cause == "no_claim" and not sentence.is_claim
            text = text if again.verdict == "supported" or is_idle else None
        return text and _in_place_of(sentence.text, text)

    def _settled(self, sentence: Edited, text: str | None) -> Edited:
        """Talk with no translation goes. A claim stays in English, unless it needs a heading that went."""
        if text is None and not sentence.is_claim:
            self._unsaid.add(sentence.text)
        elif text is None:
            text = sentence.text if sentence.mark or not self._lost_headings(sentence) else ""
            key = "in_english" if text else "left_out"
            ledger.current().warn(WORDS["reasons"][key].format(sentence=sentence.text))
        elif text and not sentence.is_claim and Layout.of(text).is_row:
            text = self._caption(self._lost_headings(sentence)) + text
        return sentence._replace(text=text) if text else Edited(sentence.judged, "removed")

    def _lost_headings(self, sentence: Edited) -> list[str]:
        passage = sentence.judged.passage
        above = in_force(passage.frames, Layout.of(sentence.text)) if passage else ()
        return [frame.text for frame in above if frame.text in self._unsaid]

    def _caption(self, headings: Sequence[str]) -> str:
        """What a table's rows take from its headings: "2023:" for "Here are the figures for 2023:"."""
        named: dict[Side, list[str]] = {}
        for heading in headings:
            for term in self._judge.link(heading):
                if isinstance(term, Names):
                    labels = self._judge.engine.grid.labels[term.side]
                    named.setdefault(term.side, []).extend(labels[member].text for member in term.members)
        caption = ", ".join(labels[0] for labels in named.values() if len(set(labels)) == 1)
        return caption and f"{caption}:\n\n"


def _body(sentence: str) -> str:
    return sentence.removeprefix(marker_of(sentence))


def _in_place_of(sentence: str, text: str) -> str:
    """With the sentence's bullet, and its end of any bold that runs over several."""
    body = _body(sentence)
    if body.count("**") % 2:
        text = f"{text}**" if body.endswith("**") else f"**{text}"
    return marker_of(sentence) + text
