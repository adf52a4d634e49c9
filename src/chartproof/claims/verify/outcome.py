"""What verifying a claim gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.grid import Side, Spot
from chartproof.claims.resources import words
from chartproof.claims.wording import Wording, capitalized


class Mistake(NamedTuple):
    amount: Amount
    true: float  # in the amount's own terms
    spot: Spot | None = None  # if it is the value of one


@dataclass(slots=True)
class Outcome:
    holds: bool | None  # None: the chart cannot tell
    explain: Callable[[Wording], str]  # worded on demand: most outcomes inside a count are never shown
    spots: tuple[Spot, ...] = ()
    numbers: list[Mistake] = field(default_factory=list)
    members: list[tuple[Side, int]] = field(default_factory=list)  # labels of which the claim would be true
    place: int = 0  # the true one, of a label that was ranked wrongly
    unclear: bool = False  # unsettled because of the wording, not the chart


def reason(key: str, **slots: object) -> str:
    return capitalized(str(words("reasons")[key]).format(**slots))


def explained(outcomes: Iterable[Outcome], say: Wording) -> str:
    """The reasons of several outcomes, less those that an earlier one has given."""
    text, told = "", set[Spot]()
    for outcome in outcomes:
        spots, own = outcome.spots, outcome.explain(say)
        is_told = len(spots) == 1 and spots[0] in told and say.value(spots[0], brief=True) in text
        if not is_told and own not in text:
            text = f"{text} {own}".strip()
            told.update(spot for spot in spots if say.grid.value(spot))
    return text


def loosely(holds: bool | None, explain: Callable[[Wording], str], spots: tuple[Spot, ...]) -> Outcome:
    """The outcome for a loose word such as "sharply", which has a grey zone."""
    return Outcome(holds, lambda say: explain(say) + f" {reason('borderline')}" * (holds is None), spots)


def doubted(outcome: Outcome, key: str) -> Outcome:
    """An outcome that the table's numbers give, but that they are too rough or too few to settle."""
    return Outcome(None, lambda say: f"{outcome.explain(say)} {reason(key)}", outcome.spots)


def unsettled(key: str, spots: tuple[Spot, ...] = ()) -> Outcome:
    return Outcome(None, lambda _: reason(key), spots)


def in_unit(amount: Amount, unit: Unit, *, estimated: bool) -> list[float] | None:
    """The factors that can bring a stated amount into a unit.

    No factor: the sentence names another unit. None: the chart names no unit to check it against.
    """
    match amount.kind:
        case "bare":
            if unit.kind == "percent" and estimated and abs(amount.value) <= 1:
                return [100] if amount.is_bound else [1, 100]  # axes often show a share as a fraction
            return [1] if amount.scaled or unit.scale == 1 else [1, unit.scale]
        case "currency" if unit.kind == "currency":
            return [1] if {unit.currency, unit.symbol, unit.name} & amount.units else []
        case "named":
            return [1] if unit.name in amount.units else []
        case _ if amount.kind == unit.kind:
            return [1]
        case _:
            return None if unit.kind in ("none", "other") else []


def settle(
    amount: Amount, true: float, unit: Unit, slack: float, explain: Callable[[Wording], str], *spots: Spot
) -> Outcome:
    """Compare a stated amount with the true one."""
    factors = in_unit(amount, unit, estimated=slack > 0)
    if factors is None:
        return unsettled("no_unit", spots)
    if not factors:
        return Outcome(False, lambda say: f"{explain(say)} {reason('other_unit')}", spots)
    # An amount is read in one scale only, or "over 500" would hold for any chart in thousands.
    factor = min(factors, key=lambda factor: _distance(amount.value * factor, true))
    if times(amount, factor).fits(true, slack):
        return Outcome(True, explain, spots)
    return Outcome(
        False, explain, spots, [Mistake(amount, true / factor, spots[0] if len(spots) == 1 else None)]
    )


def times(amount: Amount, factor: float) -> Amount:
    if factor == 1:
        return amount
    upper = None if amount.upper is None else amount.upper * factor
    value, step, scale = amount.value * factor, amount.step * factor, amount.scale * factor
    return replace(amount, value=value, step=step, scale=scale, upper=upper)


def _distance(stated: float, true: float) -> float:
    small, large = sorted((abs(stated), abs(true)))
    return large / small if small else large
