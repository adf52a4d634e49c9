"""Labels with a quantifier, and the claim that it makes of their claims."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from chartproof.claims.amounts import Amount
from chartproof.claims.kinds import Claim, Count, Readings, every, none, some
from chartproof.claims.parse.terms import UnreadError


@dataclass(frozen=True, slots=True)
class Selection:
    """Labels, and of how many of them a clause holds. "unsaid" leaves open which one is meant."""

    members: tuple[int, ...]
    quantifier: str = "every"
    count: Amount | None = None
    excluded: tuple[int, ...] = ()  # it holds of none of these: "only Spain", "all but Spain"

    @property
    def is_plain(self) -> bool:
        return self.quantifier == "every" and not self.excluded

    def claim(self, read: Callable[[int], Claim]) -> Claim:
        if not self.members:
            raise UnreadError("no_rivals")
        claim = self._quantified([read(member) for member in self.members])
        return every([claim, none([read(member) for member in self.excluded])]) if self.excluded else claim

    def _quantified(self, claims: list[Claim]) -> Claim:
        size = len(claims)
        match self.quantifier:
            case "every":
                return every(claims)
            case "some":
                return some(claims)
            case "none":
                return none(claims)
            case "unsaid":
                return claims[0] if size == 1 else Readings(tuple(claims))
            case "several":
                fitting = list(range(2, size + 1))
            case "but":
                fitting = [n for n in range(size + 1) if self.count and self.count.fits(size - n)]
            case "most":
                fitting = list(range(size // 2 + 1, size + 1))
            case _:
                fitting = [n for n in range(size + 1) if self.count and replace(self.count, step=0).fits(n)]
        if not fitting:
            raise UnreadError("no_rivals")
        return Count(tuple(claims), fitting[0], fitting[-1])
