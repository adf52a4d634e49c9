"""Lists of labels and of amounts, and labels that bring their own value."""

from collections.abc import Callable
from dataclasses import replace

from chartproof.claims.amounts import Amount
from chartproof.claims.parse.terms import Names, Quantity, Term, Word, plays

Rewrite = tuple[int, list[Term]] | None  # the place after the terms that a rule takes, and what it makes

# In "1.2 to 1.5 billion" both are billions. In "900 to 1.2 billion" they would be this far apart or more.
SHARED_SCALE = 200
WRITTEN_OUT = 10_000  # a number this long has left out no scale word


def term_at(terms: list[Term], at: int) -> Term | None:
    return terms[at] if 0 <= at < len(terms) else None


def like(amount: Amount, model: Amount) -> Amount:
    """An amount that leaves its scale and unit to a neighbour."""
    if amount.kind not in ("bare", model.kind):
        return amount
    if model.scale > 1 and amount.scale == 1:
        if abs(amount.value) >= min(WRITTEN_OUT, SHARED_SCALE * abs(model.value) / model.scale):
            return amount
        value, step = amount.value * model.scale, amount.step * model.scale
        amount = replace(amount, value=value, step=step, scale=model.scale, scaled=True)
    if amount.kind != "bare":
        return amount
    return replace(amount, kind=model.kind, units=model.units, scaled=amount.scaled or model.scaled)


def _separator(terms: list[Term], at: int) -> tuple[bool, bool]:
    comma = plays(term_at(terms, at), "link", "comma")
    return comma, plays(term_at(terms, at + comma), "link", "and")


def _listed(terms: list[Term], at: int, fits: Callable[[Term], bool]) -> tuple[int, list[Term]]:
    """The items of "A, B and C" from a position, and the place after them. Without "and", two are no list."""
    items, end = [terms[at]], at + 1
    closed = end, 1
    while any(separator := _separator(terms, end)):
        item = term_at(terms, end + sum(separator))
        is_clause = all(separator) and len(items) == 1  # "..., and B fell"
        if not item or not fits(item) or item.preposition not in ("", items[0].preposition) or is_clause:
            break
        items.append(item)
        end += sum(separator) + 1
        if separator[1] or len(items) > 2:
            closed = end, len(items)
    return closed[0], items[: closed[1]]


def owned_amount(terms: list[Term], at: int) -> Rewrite:
    """An end with its label: "from 7% (Vivo)" is "from 7% in Vivo"."""
    if not (isinstance(terms[at], Quantity) and terms[at].preposition in ("from", "to")):
        return None
    match terms[at + 1 : at + 4]:
        case [Word(role="link", sense="open"), Names(preposition="") as owner, Word(sense="close")]:
            owner.preposition = "in"
            return at + 4, [terms[at], owner]
    return None


def opposed_amounts(terms: list[Term], at: int) -> Rewrite:
    """ "(52% vs. 41%)" after a comparison."""
    first = terms[at]
    if not (isinstance(first, Quantity) and plays(term_at(terms, at - 1), "link", "open")):
        return None
    match terms[at + 1 : at + 4]:
        case [Word(role="link", sense="but") | Word(role="than"), Quantity() as second, Word(sense="close")]:
            if any(plays(term, "compare", "up", "down") for term in terms[:at]):
                pair = [like(first.amount, second.amount), second.amount]
                return at + 3, [Quantity(first.start, second.end, pair, versus=True)]
    return None


def amounts(terms: list[Term], at: int) -> Rewrite:
    first = terms[at]
    if not isinstance(first, Quantity):
        return None
    end, items = _listed(terms, at, lambda term: isinstance(term, Quantity))
    after = term_at(terms, end)
    if len(items) == 2 and isinstance(after, Names) and after.preposition:
        is_alone = len(_listed(terms, end, lambda term: isinstance(term, Names))[1]) == 1
        if is_alone and any(isinstance(term, Names) and term.side is after.side for term in terms[:at]):
            return None  # "In 2012 it was 10% and 26% in 2019"
    found = [item.amount for item in items if isinstance(item, Quantity)]
    first.amounts, first.end = [like(amount, found[-1]) for amount in found], items[-1].end
    return end, [first]


def valued_name(terms: list[Term], at: int) -> Rewrite:
    """A label with its value: "Spain (600)" anywhere, and "Spain at 600" or "Spain with 600" in a list."""
    names = terms[at]
    if not isinstance(names, Names) or not (found := _own_value(terms, at)):
        return None
    end, amount = found
    if not plays(terms[at + 1], "link", "open"):
        peers = [term for term in terms[:at] if isinstance(term, Names) and term.side is names.side]
        follows = peers and peers[-1].mentions[0].amount and plays(terms[at - 1], "link", "and", "comma")
        after = end + sum(_separator(terms, end))
        leads = after > end and isinstance(term_at(terms, after), Names) and _own_value(terms, after)
        if not (follows or leads):
            return None
    names.mentions[0].amount, names.end = amount, terms[end - 1].end
    return end, [names]


def _own_value(terms: list[Term], at: int) -> tuple[int, Amount] | None:
    link = term_at(terms, at + 1)
    linked = plays(link, "link", "open", "with")
    value = term_at(terms, at + 1 + linked)
    if not isinstance(value, Quantity) or len(value.amounts) > 1 or value.amount.kind in ("points", "times"):
        return None
    if value.plus:
        return None  # "180 in 2023 (+50%)"
    if plays(link, "link", "open"):
        is_closed = plays(term_at(terms, at + 3), "link", "close")
        return (at + 4, value.amount) if is_closed and not value.preposition else None
    return (at + 2 + linked, value.amount) if linked or value.preposition == "at" else None


def names(terms: list[Term], at: int) -> Rewrite:
    first = terms[at]
    if not isinstance(first, Names):
        return None
    end, items = _listed(terms, at, lambda term: isinstance(term, Names) and term.side is first.side)
    match terms[end : end + 3]:
        case [opening, Names() as alias, closing] if (alias.side, alias.members) == (
            first.side,
            first.members,
        ):
            if plays(opening, "link", "open") and plays(closing, "link", "close"):
                end += 3  # "Spain (ESP)" names one label twice
    first.mentions = [mention for item in items if isinstance(item, Names) for mention in item.mentions]
    first.end = items[-1].end
    return end, [first]
