"""Adjectives, participles and verbs made to agree, by `data/<language>/agreement.toml`."""

from chartproof.grammar.language import table
from chartproof.grammar.languages.romance.clues import Agreement, longest_ending


def agreeing(phrase: str, agreement: Agreement, language: str) -> tuple[str, bool]:
    """A word, or a short predicate such as "est passé en tête", and whether it is a guess."""
    rules = table(language, "agreement")
    words = phrase.replace("’", "'").split(" ")
    guess = after_have = False
    for index, word in enumerate(words):
        lower = word.lower()
        if lower in rules["complements"] and (index or len(words) > 1):
            break
        if lower in rules["adverbs"] or lower.endswith(rules["adverb_ending"]) or not lower[-1:].isalpha():
            continue
        if not after_have:
            form, doubtful = _agreeing_word(lower, agreement, language)
            words[index] = _cased_like(word, form)
            guess |= doubtful
        after_have = lower in rules["have"]
    return " ".join(words), guess


def _agreeing_word(word: str, agreement: Agreement, language: str) -> tuple[str, bool]:
    rules = table(language, "agreement")
    if word in rules["irregular_verbs"]:
        return rules["irregular_verbs"][word] if agreement.plural else word, False
    if word in rules["verbs"]:
        plural = word[:-1] + rules["verb_endings"][word[-1]]
        return plural if agreement.plural else word, False
    if word in rules["invariable"]:
        return word, False
    column = agreement.feminine + 2 * agreement.plural
    if word in rules["words"]:
        return [word, *rules["words"][word]][column], False
    ending = longest_ending(word, rules["endings"]) or ""
    form = word.removesuffix(ending) + [ending, *rules["endings"][ending]][column]
    return form, form != word and ending in rules["doubtful_endings"]


def _cased_like(model: str, word: str) -> str:
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word.capitalize() if model[0].isupper() else word
