"""The two parties of a comparison or a crossing."""

from dataclasses import replace

from chartproof.claims.grid import Side
from chartproof.claims.parse.scope import Scope
from chartproof.claims.parse.selection import Selection
from chartproof.claims.parse.terms import Group, Names, UnreadError


def parties(scope: Scope, side: Side, rival: Names | Group | None) -> tuple[Selection, Selection]:
    """The subject and its rivals, either of which the clause may leave out. "It" stays the subject."""
    own = [term for term in scope.labels(side) if term is not rival]
    subjects = scope.selection(own[0]) if own else _implied(scope, side, rival)
    focus = scope.after.subjects
    rivals = _rivals(scope, side, rival, subjects)
    scope.after = replace(scope.after, subjects=focus)
    return subjects, rivals


def _implied(scope: Scope, side: Side, rival: Names | Group | None) -> Selection:
    """The subject of "..., twice as much as Spain"."""
    members = scope.before.subjects[side]
    if scope.is_time(side) and not members:
        members, scope.unsure = scope.pool(side)[-1:], True
    if not members or (rival is None and not scope.peek("previous")):
        raise UnreadError("unclear")
    return Selection(members)


def _rivals(scope: Scope, side: Side, rival: Names | Group | None, subjects: Selection) -> Selection:
    if isinstance(rival, Group) and rival.others:
        rest = tuple(member for member in scope.pool(side) if member not in subjects.members)
        if rival.count and rival.count.value != len(rest):
            raise UnreadError("unread", rival)
        return Selection(rest, scope.take(rival).quantifier)
    if rival:
        return scope.selection(rival)
    if scope.is_time(side) and len(subjects.members) == 1 and (step := scope.word("previous")):
        return Selection((scope.stepped(subjects.members[0], step),))
    items = scope.grid.items(side)
    recent = items if len(items) == 2 else scope.before.subjects[side]
    if not (rest := tuple(member for member in recent if member not in subjects.members)):
        raise UnreadError("unclear")
    scope.unsure = True  # "Coal was lower": than what came before, presumably
    return Selection(rest)
