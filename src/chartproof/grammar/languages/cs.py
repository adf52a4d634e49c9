"""Czech, from tables alone: its large morphological dictionary, MorfFlex, forbids commercial use."""

from dataclasses import replace

from chartproof.grammar.languages.slavic.grammar import SlavicGrammar
from chartproof.grammar.languages.slavic.readings import Reading, spelled_like
from chartproof.grammar.languages.slavic.words import Words

_SHORT_DATIVE = {"a": "u", "e": "i"}  # by the ending of the genitive


class CzechWords(Words):
    def leading(self, name: Reading) -> Reading:
        """Only the last part of a man's name takes -ovi: "Václavu Havlovi"."""
        dative, genitive = name.form("dative").lower(), name.form("genitive").lower()
        if dative != genitive[:-1] + "ovi" or genitive[-1] not in _SHORT_DATIVE:
            return name
        short = spelled_like(name.word, genitive[:-1] + _SHORT_DATIVE[genitive[-1]])
        return replace(name, forms={**name.forms, "dative": short, "locative": short})


grammar = SlavicGrammar(CzechWords("cs"))
