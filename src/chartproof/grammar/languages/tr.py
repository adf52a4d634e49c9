"""Turkish: case suffixes, which follow the sound of a name's last word."""

import re
import unicodedata

from chartproof.grammar.entities import Ask, Entity, Features, Form
from chartproof.grammar.language import table

RULES, READINGS = table("tr", "rules"), table("tr", "readings")
HIGH_VOWEL = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))
FRONTED = str.maketrans("aıou", "eiöü")
SOFTENED = {"k": "ğ", "p": "b", "ç": "c"}
VOICELESS = tuple("çfhkpsşt")
VOWEL = re.compile("[aıeiouöü]")
LATIN = re.compile("[a-zçğıöşüß]")
TURKISH_LETTER = re.compile("[çğıöşüÇĞİÖŞÜ]")
FOREIGN = re.compile(READINGS["foreign"])
RESPELLINGS = [(re.compile(pattern), sound) for pattern, sound in READINGS["respellings"]]
# "NATO" and "MİT" are said as words; "ABD" and "THY" letter by letter.
SAID_AS_A_WORD = re.compile(r"(?=...)C{0,2}(?:V{1,2}C{1,2})*VC?(?<!^CCV)(?<!^VVC)|CVCC")
POSSESSIVE = re.compile(r"(?:[aı]sı|[ei]si|[ou]su|[öü]sü|ları|leri|ğ[ıiuü])$")
ASIDE = re.compile(r"(?<=\S) \([^()]*\)$")
WORD = re.compile(r"[^\W\d_]+|[0-9]+")
LONGEST_WORD = 40  # only a word's end matters


class Turkish:
    cases = tuple(RULES["cases"])

    def inflect(self, entity: Entity, ask: Ask, /) -> Form:
        case, postposition, doubtful_case = _request(entity, ask)
        if case in entity.features.forms:
            text, guess = entity.features.forms[case], False
        elif case == "nominative" or entity.features.declinable is False:
            text, guess = entity.name, False
        else:
            text, guess = _decline(entity, case)
        return Form(text=text + postposition, guess=guess or doubtful_case)

    def frame(self, entity: Entity, ask: Ask, /) -> str | None:
        noun = table("tr", "frames").get(entity.semantic_type or "")
        if noun is None:
            return None
        case, postposition, _ = _request(entity, ask)
        return f"{entity.name} {noun}{_suffix(noun, case, compound=' ' not in noun)}{postposition}"

    def features(self, entity: Entity, /) -> tuple[Features, bool]:
        is_plural = entity.semantic_type != "Person" and entity.name.endswith(("lar", "ler", "ları", "leri"))
        inferred = Features(gender="common", number="plural" if is_plural else "singular")
        return entity.features.over(inferred), False

    def agree(self, word: str, features: Features, case: str | None, /) -> Form:
        """Adjectives never agree, and a singular verb is right after any subject that is named."""
        return Form(text=word)


def _request(entity: Entity, ask: Ask) -> tuple[str, str, bool]:
    """The case, the words that follow the name, and whether the case is a guess."""
    word = (
        ask.postposition
        or ask.preposition
        or (ask.relation and entity.features.prepositions.get(ask.relation))
    )
    if word:
        governed = next((case for case, words in RULES["postpositions"].items() if word in words), None)
        return ask.case or governed or "nominative", f" {word}", not (ask.case or governed)
    if ask.relation:
        return RULES["relations"][ask.relation], "", False
    return ask.case or ("accusative" if ask.role == "object" else "nominative"), "", False


def _decline(entity: Entity, case: str) -> tuple[str, bool]:
    # A suffix goes before an aside in brackets.
    name = ASIDE.sub("", entity.name).rstrip()
    aside = entity.name[len(name) :].rstrip()
    words = [word[-LONGEST_WORD:] for word in WORD.findall(name)]
    if not words:
        return entity.name, True
    compound, doubtful_stem = _is_compound(entity, words)
    sounds = [_plain(words[-1])] if compound and not words[-1].isupper() else _sounds(name, words)
    suffix, *others = (_suffix(sound, case, compound) for sound in sounds)
    guess = not VOWEL.search(sounds[0]) or any(other != suffix for other in others)
    guess |= doubtful_stem and _suffix(sounds[0], case, not compound) != suffix
    if not (name.islower() and name[-1].isalpha() and VOWEL.search(words[-1])):
        return f"{name}'{suffix}{aside}", guess
    # A common noun has no apostrophe, and its last consonant may soften: "elektriği".
    if VOWEL.match(suffix) and name[-1] in SOFTENED and len(VOWEL.findall(words[-1])) > 1:
        return name[:-1] + SOFTENED[name[-1]] + suffix + aside, True
    return name + suffix + aside, guess or bool(VOWEL.match(suffix) and name[-1] in "kpçt")


def _suffix(sound: str, case: str, compound: bool) -> str:
    rule = RULES["cases"][case]
    high = HIGH_VOWEL[(VOWEL.findall(sound) or ["e"])[-1]]
    letters = {"I": high, "A": "a" if high in "ıu" else "e", "D": "t" if sound.endswith(VOICELESS) else "d"}
    buffer = rule["compound" if compound else "vowel"] if VOWEL.match(sound[-1:]) else ""
    return str(buffer + rule["suffix"].translate(str.maketrans(letters)))


def _is_compound(entity: Entity, words: list[str]) -> tuple[bool, bool]:
    """Whether the name ends in a possessive suffix, and whether that is a guess."""
    if entity.features.compound_stem is not None:
        return entity.features.compound_stem, False
    last, kind = _lower(words[-1]), entity.semantic_type
    if last.endswith(tuple(RULES["compounds"]["endings"])):
        return True, False
    if kind == "Person":
        return False, False
    if len(words) == 1:
        return last.endswith(("ları", "leri", "lığı", "liği", "luğu", "lüğü")), False
    if last in RULES["compounds"]["heads"] or POSSESSIVE.search(last):
        return True, False
    vowels = VOWEL.findall(last)
    in_harmony = len(vowels) > 1 and last[-1] == HIGH_VOWEL[vowels[-2]] and not VOWEL.match(last[-2])
    # Surnames end in -lI and -CI, and Italian ones in -i.
    if not in_harmony or last[-2] in "lcç" or _looks_foreign(entity.name, words):
        return False, False
    return kind is not None or last[-1] != "i", True


def _sounds(name: str, words: list[str]) -> list[str]:
    """The ways that the last word may be read, in Turkish spelling, the likeliest first."""
    word = words[-1]
    if word.isascii() and word.isdigit():
        return [_number(name, word)]
    if len(words) > 1 and len(word) > 1 and word.lstrip("X") in READINGS["numbers"]["roman"]:
        units = word.lstrip("X")
        return [_number("", f"{len(word) - len(units)}{READINGS['numbers']['roman'].index(units)}")]
    if word == "s" and len(words) > 1:  # "McDonald's"
        return [sound + "s" for sound in _sounds(name, words[:-1][-1:])] if words[-2] != "s" else ["s"]
    for key in (word.replace("İ", "i").lower(), _lower(word)):
        if key in READINGS["words"]:
            return [READINGS["words"][key]]
        if key in READINGS["front"]:
            return [key.translate(FRONTED)]
    if not LATIN.match(_plain(word)[-1:]):
        return [""]
    if word.isupper() or not VOWEL.search(_plain(word).replace("y", "i")):
        return _initials(word)
    spelled = _plain(word)
    if re.search("[âû]l$", word):
        return [spelled.translate(FRONTED)]
    if not _looks_foreign(name, words):
        # A word whose own vowels disagree is borrowed, and a clear "l" would front its suffix.
        return [spelled, *([spelled.translate(FRONTED)] if re.search("[ei].*[aou]l$", spelled) else [])]
    sound = spelled = _plain(word.replace("I", "i"))
    for pattern, replacement in RESPELLINGS:
        sound = pattern.sub(replacement, sound)
    return [sound, spelled, *([sound.translate(FRONTED)] if spelled.endswith("l") else [])]


def _looks_foreign(name: str, words: list[str]) -> bool:
    """A foreign first name says that the surname is foreign too."""
    if TURKISH_LETTER.search(words[-1]):
        return False
    clues = words[-1:] if TURKISH_LETTER.search(name) else words[-3:]
    return any(FOREIGN.search(word.lower()) for word in clues)


def _initials(word: str) -> list[str]:
    letters = _plain(word if TURKISH_LETTER.search(word) else word.replace("I", "i"))
    last = letters[-1:]
    spelled_out = READINGS["letters"].get(last, last if VOWEL.match(last) else last + "e")
    shape = "".join("V" if VOWEL.match(letter) else "C" for letter in letters)
    if not SAID_AS_A_WORD.fullmatch(shape):
        return [spelled_out, "ka"] if last == "k" else [spelled_out]
    return [re.sub("c$", "k", letters), *([spelled_out] if len(letters) == 3 else [])]


def _number(name: str, digits: str) -> str:
    """The last word of the number that ends `name`."""
    names = READINGS["numbers"]
    if grouped := re.search(r"[0-9]{1,3}(?:\.[0-9]{3})+$", name[-LONGEST_WORD:]):
        digits = grouped[0].replace(".", "")
    significant = digits.rstrip("0")
    zeros = len(digits) - len(significant)
    if not significant:
        return str(names["units"][0])
    if zeros < 2:
        return str(names["tens" if zeros else "units"][int(significant[-1])])
    return str(names["round"][min(zeros - 2, len(names["round"]) - 1)])


def _lower(word: str) -> str:
    return word.replace("I", "ı").replace("İ", "i").lower()


def _plain(word: str) -> str:
    """In lower case, and without the accents that Turkish lacks."""
    letters = _lower(word).translate(str.maketrans("äæøåćčš", "eeöoççş"))
    return "".join(
        letter if letter in "çğöşü" else unicodedata.normalize("NFD", letter)[0] for letter in letters
    )


grammar = Turkish()
