"""Say what a chart is about."""

import re

from chartproof.claims.grid import Grid, Side
from chartproof.claims.kinds import Topic
from chartproof.claims.nouns import inside_sentence, kind_of, split_place
from chartproof.claims.resources import words
from chartproof.claims.wording import Wording, quoted, spelled

MOST_SERIES_NAMED = 4
OWN_LIMITS = re.compile(r"\b(?:by|for|vs|top|leading|most|largest)\b|\d", re.IGNORECASE)  # of what is shown
LONGEST_TOPIC = 300  # characters; a longer title is a text of its own


def _fill(key: str, *parts: str, **slots: object) -> str:
    return str(words("wording")["topic"][key]).format(*parts, **slots)


def topic_text(grid: Grid) -> str:
    texts = (grid.chart.topic, grid.chart.measure, grid.labels[Side.SERIES][0].name if grid.lone else "")
    return next((" ".join(text.split()) for text in texts if 0 < len(text.strip()) <= LONGEST_TOPIC), "")


def topic_clause(claim: Topic, say: Wording, *, plainly: bool = False) -> str:
    """With `plainly`, the title is quoted, which is true of any title."""
    grid, text = say.grid, topic_text(say.grid)
    span = ""
    if claim.span:
        first, last = (say.name(Side.POINTS, point) for point in claim.span)
        span = _fill("span", first=first, last=last)
    rest = f" {span}" if span else ""
    if claim.size:
        rest = _fill("sized", count=spelled(claim.size[1]), many=kind_of(grid, claim.size[0])[1]) + rest
    elif series := named_series(say):
        rest = _fill("for", say.names(Side.SERIES, series)) + rest
    if not text:
        return _fill("untitled", rest=rest)
    place, topic = split_place(text)
    phrase = None if plainly else inside_sentence(topic)
    if phrase:
        return _fill("placed" if place else "shows", place=place, topic=phrase, rest=rest)
    headers = f"{grid.chart.dimension} {grid.labels[Side.SERIES][0].text}".lower()
    if text.endswith("?") and any(word in headers for word in words("nouns")["respondents"]):
        return _fill("responses", topic=quoted(text))
    return _fill("titled_over" if span else "titled", topic=quoted(text), span=span)


def named_series(say: Wording) -> tuple[int, ...]:
    """A few plain names complete a short title. After a long one, the next sentence brings them in."""
    series = say.grid.labels[Side.SERIES]
    plain = all(
        say.name(Side.SERIES, at)[0].isalpha() and label.role == "item" for at, label in enumerate(series)
    )
    are_few = 1 < len(series) <= MOST_SERIES_NAMED and not OWN_LIMITS.search(topic_text(say.grid))
    are_in_title = all(label.name.casefold() in topic_text(say.grid).casefold().split() for label in series)
    return say.grid.items(Side.SERIES) if plain and are_few and not are_in_title else ()


def alt_text(lead: str, grid: Grid, *, plainly: bool = False) -> str:
    """The topic and the main finding, in one line."""
    text = topic_text(grid)
    place, topic = split_place(text)
    if not text:
        return lead
    if not plainly and (phrase := inside_sentence(topic)):
        return _fill("alt_placed" if place else "alt", topic=phrase, place=place, lead=lead)
    return _fill("alt_titled", topic=quoted(text), lead=lead)
