"""Verbs and adjectives, given in the masculine singular, made to agree with a name."""

import re

from chartproof.grammar.entities import Features, Form
from chartproof.grammar.languages.slavic.endings import by_ending, ends, joined, stem_of
from chartproof.grammar.languages.slavic.readings import GENDERS, Agreement, Want, spelled_like
from chartproof.grammar.languages.slavic.words import Words


def agreeing(words: Words, text: str, features: Features, case: str) -> Form:
    """Each word that can agree does: "не изменился", "самый высокий"."""
    gender = features.gender if features.gender in GENDERS else "masculine"
    plural, animate = features.number == "plural", features.animacy == "animate"
    pieces, changed = re.split(r"(\w+)", text), []
    for at in range(1, len(pieces), 2):
        if form := _word(words, pieces[at], (gender, plural), animate, case):
            pieces[at] = form.text
            changed.append(form)
    is_known = bool(changed) and all(form.source == "dictionary" for form in changed)
    lacks_gender = features.gender is None and not plural
    return Form(
        text="".join(pieces),
        source="dictionary" if is_known else "rules",
        guess=lacks_gender or not changed or any(form.guess for form in changed),
    )


def _word(words: Words, word: str, agreement: Agreement, animate: bool, case: str) -> Form | None:
    """None for a word that does not agree, such as an adverb."""
    if words.is_listed(word, "invariant"):
        return None
    if known := words.agreeing(word, agreement, animate, case):
        return Form(text=known, source="dictionary")
    entry = words.entry(word)
    if (entry.nouns or entry.other) and not entry.adjective:
        return None
    gender, plural = agreement
    declines = case not in ("nominative", "vocative") and words.looks(word, "long")
    is_for_men = agreement == ("masculine", True) and animate and not declines
    column = -1 if is_for_men else GENDERS.index(gender) + len(GENDERS) * plural
    for source, endings in words.tables["agreement"]:
        if match := ends(words.language, source, word):
            ending = endings.split()[column]
            text = spelled_like(word, joined(words.language, stem_of(match), ending))
            if declines:
                readings = by_ending(words.language, "adjectives", text)
                wanted = filter(Want(frozenset({agreement}), animate).allows, readings)
                text = next((reading.form(case) for reading in wanted), text)
            return Form(text=text, source="dictionary" if entry.adjective else "rules", guess="?" in ending)
    return None
