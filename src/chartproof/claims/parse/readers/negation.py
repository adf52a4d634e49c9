"""What "not", "never" and "neither" deny of a clause."""

from collections.abc import Callable
from dataclasses import replace

from chartproof.claims.grid import Side
from chartproof.claims.kinds import Claim, none
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.terms import Group, Names, Term, UnreadError, Word

Reader = Callable[[Scope], Claim]


def read(scope: Scope, reader: Reader) -> Claim:
    denial = scope.clause.denial
    if not denial:
        return reader(scope)
    negation = scope.peek("not")
    if negation and _denies_something_else(scope, negation):
        raise UnreadError("unread", negation)
    _widen_groups(scope, denial)
    is_widened = _widen_amounts(scope, denial)
    if negation:
        scope.negated = True
        claim = _negated(scope, reader, _distributed(scope, scope.take(negation)))
    else:
        claim = reader(scope)
    if scope.unsure:  # a guess can bear a sentence out, but its failing cannot bear out the denial
        raise UnreadError("unread", denial)
    scope.unsure = is_widened
    return claim


def _widen_groups(scope: Scope, denial: Term) -> None:
    """ "Did not fall in any year" denies each fall, and "not in every year" one. Other groups are unclear."""
    for group in scope.terms:
        if isinstance(group, Group) and group.start > denial.start:
            senses = {word.sense for word in scope.clause.overtones if word.start == group.start}
            # "Not more than any other" may only deny that it is the highest.
            if "whichever" in senses and not scope.peek("than"):
                group.quantifier = "some"
            elif "universal" not in senses:
                raise UnreadError("unread", group)


def _widen_amounts(scope: Scope, denial: Term) -> bool:
    """What tripled did double, so "did not double" is sure only below that. "Was not 70%" is exact."""
    exact = [
        q for q in scope.clause.quantities if not q.amount.is_bound and q.preposition in ("", "by", "of")
    ]
    sizes = [q for q in exact if q.start > denial.end + 1 or q.amount.kind == "times"]
    if any(size.amount.value < 0 for size in sizes):
        raise UnreadError("unread", denial)  # which way lies more than -2?
    if scope.peek("not") and scope.peek("reach"):
        return False  # its reader widens it, by the way of the move
    for size in sizes:
        size.amounts = [replace(amount, hedge="at least") for amount in size.amounts]
    return bool(sizes)


def _denies_something_else(scope: Scope, negation: Word) -> bool:
    """ "70% do not cycle" and "without Spain, the sum was 40" do not deny their numbers."""
    quantities = scope.clause.quantities
    if any(quantity.start < negation.start for quantity in quantities):
        return True
    after = next((term for term in scope.terms if term.start > negation.start), None)
    is_exact = any(not quantity.amount.is_bound for quantity in quantities)
    return negation.sense == "no" and (isinstance(after, Names) or is_exact)


def _distributed(scope: Scope, negation: Word) -> list[Names | Group]:
    """ "A and B did not" denies it of each. "Did not rise every year" denies only the whole."""
    unnamed = any(len(scope.before.subjects[side]) > 1 and not scope.labels(side) for side in Side)
    # "Not until 2022" says that it did then.
    is_late = any(term.preposition == "until" for term in scope.terms)
    if unnamed or is_late or scope.peek("only") or scope.peek("except") or scope.peek("quantifier", "none"):
        raise UnreadError("unread", negation)
    if scope.peek("aggregate") or scope.peek("compare", "same", "similar", "apart"):
        return []
    terms = [term for side in Side for term in scope.labels(side)]
    return [t for t in terms if (len(t.mentions) > 1 if isinstance(t, Names) else t.start < negation.start)]


def _negated(scope: Scope, reader: Reader, lists: list[Names | Group]) -> Claim:
    if not lists:
        return none([reader(scope)])
    term = lists[0]
    scope.bound.pop(term, None)

    def denied(member: int) -> Claim:
        scope.bound[term] = member
        return _negated(scope, reader, lists[1:])

    return scope.selection(term).claim(denied)
