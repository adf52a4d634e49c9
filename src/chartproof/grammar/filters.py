"""The filters that make a template's words fit its values."""

import datetime as dt
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from typing import Any, get_args

from jinja2 import Undefined, pass_context
from jinja2.runtime import Context

from chartproof.errors import InputError
from chartproof.grammar import formats
from chartproof.grammar.asking import ask_of, case_of, entity_of, features_of, hint, name_of
from chartproof.grammar.entities import Ask, Entity, Features, Gender
from chartproof.grammar.inflection import frame_for, inflected, like
from chartproof.grammar.language import grammar_of, message, table
from chartproof.grammar.lexicon import Lexicon
from chartproof.grammar.sandbox import FILTER_STEPS, RUN, Budget, shown
from chartproof.grammar.tags import Tag

CACHED_WORDS = 4096  # for each filter

_AGREEING = (*get_args(Gender), *(f"{gender}_plural" for gender in get_args(Gender)), "singular", "plural")


class Run(Budget):
    """One rendering."""

    def __init__(self, tag: Tag, lexicon: Lexicon, frames: bool) -> None:
        self.tag, self.lexicon, self.frames = tag, lexicon, frames
        self.warnings: list[str] = []


def inflect(run: Run, value: object, /, **keywords: Any) -> str:
    asked = {field: keywords.pop(field) for field in Ask.model_fields if field in keywords}
    given = entity(run, value, **keywords)
    ask = ask_of(run.tag.language, **asked)
    known = run.lexicon.complete(given, ask)
    form = inflected(known, ask)
    frame = frame_for(known, ask, form) if run.frames else None
    text = like(str(shown(value)), frame or form.text)
    if form.warning or (form.guess and not frame):
        run.warnings.append(form.warning or message("guess", text=text, name=known.name))
    return text


def _asking_for(field: str) -> Callable[..., str]:
    def shortcut(run: Run, value: object, wanted: str, /, **keywords: Any) -> str:
        return inflect(run, value, **{field: wanted}, **keywords)

    shortcut.__qualname__ = field
    return shortcut


def entity(
    run: Run, value: object, /, semantic_type: str | None = None, features: object = None, **more: object
) -> Entity:
    """What the value says of itself outranks what the template says of all its values."""
    if isinstance(value, Entity):
        value = dict(value)
    own = value if isinstance(value, Mapping) and "name" in value else {"name": value}
    known = features_of(own.get("features")).over(features_of(more)).over(features_of(features))
    return entity_of(own["name"], run.tag, own.get("semantic_type") or semantic_type, known)


def agree(run: Run, word: str, subject: object, /, case: str | None = None, **forms: str) -> str:
    """`word` is in the masculine singular. A list of subjects is a plural."""
    _check_keys(forms, _AGREEING)
    grammar = grammar_of(run.tag.language)
    several = subject if isinstance(subject, list | tuple) else [subject]
    if not (subjects := [run.lexicon.complete(entity(run, one)) for one in several]):
        raise InputError(message("nobody"))
    run.charge(FILTER_STEPS * len(subjects))
    each, guesses = zip(*map(grammar.features, subjects), strict=True)
    features = each[0]
    if len(each) > 1:
        alike = all(one.gender == features.gender for one in each)
        features = Features(number="plural", gender=features.gender if alike else "masculine").over(features)
    case = case and case_of(case, run.tag.language)

    def form(features: Features) -> tuple[str, bool]:
        if key := next((key for key in _keys(features) if key in forms), None):
            return str(forms[key]), False
        made = grammar.agree(name_of(word), features, case)
        return like(word, made.text), made.guess

    text, guess = form(features)
    name = ", ".join(one.name for one in subjects)
    if guess:
        run.warnings.append(
            message("guessed_agreement", text=text, word=word, name=name, key=_keys(features)[0])
        )
    elif any(guesses) and any(form(other)[0] != text for other in _alternatives(features, subjects)):
        run.warnings.append(message("guessed_features", text=text, name=name))
    return text


def _keys(features: Features) -> tuple[str, str]:
    gender = features.gender or "masculine"
    return (f"{gender}_plural", "plural") if features.number == "plural" else (gender, "singular")


def _alternatives(features: Features, subjects: list[Entity]) -> Iterable[Features]:
    """What the features could be instead, so that a guess that changes nothing gives no warning."""
    if not all(one.features.gender for one in subjects):
        yield from (Features(gender=gender).over(features) for gender in ("masculine", "feminine"))
    if len(subjects) == 1 and not subjects[0].features.number:
        yield from (Features(number=number).over(features) for number in ("singular", "plural"))


def plural(run: Run, number: object, /, *ordered: str, **named: str) -> str:
    """The form that follows the number. `zero` serves for 0 in any language."""
    language = run.tag.language
    everyday, every = formats.plural_categories(run.tag)
    _check_keys(named, formats.CATEGORIES)
    if ordered and len(ordered) not in (len(everyday), len(every)):
        raise InputError(
            message("plural_count", categories=", ".join(everyday), language=language, count=len(ordered))
        )
    forms = dict(zip(every if len(ordered) == len(every) else everyday, ordered, strict=False)) | named
    amount = formats.decimal_of(number)
    category = "zero" if amount == 0 and "zero" in forms else formats.plural_category(run.tag, amount)
    is_whole = amount.as_tuple().exponent >= 0  # type: ignore[operator]
    if category in forms:
        return forms[category]
    if not is_whole and (stand_in := table("general", "formats")["fractions"].get(language)) in forms:
        return forms[stand_in]
    nearest = "other" if "other" in forms else everyday[-1]
    if nearest not in forms or (category in everyday and nearest != "other"):
        raise InputError(message("plural_missing", number=amount, category=category, language=language))
    if category in everyday or not is_whole:  # a round million may have a category of its own, and no form
        run.warnings.append(message("guessed_plural", text=forms[nearest], number=amount, category=category))
    return forms[nearest]


def number(run: Run, value: object, /, decimals: int | None = None, *, grouping: bool = True) -> str:
    """Trailing zeros stay, as `plural` counts them: "1.00 nights"."""
    places = -int(formats.decimal_of(value).as_tuple().exponent)
    if decimals is None and 0 < places <= formats.MAX_DECIMALS:
        decimals = places
    return formats.number(run.tag, value, decimals, grouping=grouping)


def listed(run: Run, items: object, /, style: str = "and") -> str:
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InputError(message("not_a_list", kind=type(items).__name__))
    texts = [str(shown(item)) for item in items]
    run.charge(len(texts) * sum(map(len, texts)) // 10_000)  # Babel copies the text for each item
    return formats.listed(run.tag, texts, style)


def capitalize(run: Run, value: object, /) -> str:
    """Jinja's own would make "à Paris" into "À paris"."""
    text = str(shown(value))
    return ("İ" if text[:1] == "i" and run.tag.language == "tr" else text[:1].title()) + text[1:]


def _formatting(function: Callable[..., str]) -> Callable[..., str]:
    return lambda run, *arguments, **keywords: function(run.tag, *arguments, **keywords)


def _check_keys(given: Iterable[str], known: tuple[str, ...]) -> None:
    for key in given:
        if key not in known:
            raise InputError(message("unknown_field", what="form", field=key, hint=hint(key, known)))


def _filter(function: Callable[..., object]) -> Callable[..., object]:
    """Results are kept with their warnings, by the lexicon that gave them."""

    kept: dict[Hashable, tuple[object, list[str]]] = {}

    @pass_context
    def apply(context: Context, *arguments: object, **keywords: object) -> object:
        run: Run = context.parent[RUN]
        run.charge(FILTER_STEPS)
        try:
            key = (
                run.tag,
                run.lexicon.serial,
                run.frames,
                _key(arguments),
                _key(keywords) if keywords else None,
            )
        except TypeError:
            key = None
        if found := kept.get(key):
            run.warnings += found[1]
            return found[0]
        steps, warned = run.steps, len(run.warnings)
        run.weigh((arguments, keywords))
        is_small = steps - run.steps <= FILTER_STEPS
        for argument in (*arguments, *keywords.values()):
            if isinstance(argument, Undefined):
                str(argument)  # raises the error that names the variable
        result = function(run, *arguments, **keywords)
        if key and is_small:
            if len(kept) >= CACHED_WORDS:
                kept.clear()
            kept[key] = result, run.warnings[warned:]
        return result

    return apply


def _key(value: Any) -> Any:
    """A TypeError for what cannot be a key. Equal values that print differently must differ."""
    kind = type(value)
    if kind is str:
        return value
    if kind is tuple or kind is list:
        return tuple([part if type(part) is str else _key(part) for part in value])
    if kind is dict:
        return kind, tuple(value), _key(tuple(value.values()))
    if kind is Entity or kind is Features:
        return kind, value.model_dump_json()
    if kind in _PRINTABLE:
        return kind, repr(value)
    raise TypeError


_PRINTABLE = {int, float, bool, type(None), Decimal, dt.date, dt.time, dt.datetime}

FILTERS = {
    name: _filter(function)
    for name, function in {
        **{field: _asking_for(field) for field in Ask.model_fields},
        **{own.__name__: own for own in (inflect, entity, agree, plural, number, listed, capitalize)},
        **{
            local.__name__: _formatting(local)
            for local in (formats.percent, formats.currency, formats.date, formats.time)
        },
    }.items()
}
