"""Numbers and names as an English sentence writes them."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from chartproof.chart import Unit
from chartproof.claims.amounts import Amount
from chartproof.claims.estimates import by_eye, ceiling, two_figures
from chartproof.claims.grid import Grid, Side, Spot
from chartproof.claims.resources import words
from chartproof.claims.tokens import tokenize

_NAME = re.compile(r"[^\W\d_][\w&'’./+ -]*")
_WORD = re.compile(r"[\w'’]+")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th) ")
LONGEST_PLAIN_NAME = 5  # words; a longer label is quoted, so that the reader sees where it ends
LONGEST_PLAIN_PHRASE = 3  # the same, where capitals do not show it
LONGEST_SYMBOL = 3  # characters
SLIVER = 2  # slacks; a shorter mark may be misread by much of its length, so it is only "less than"
CENT = 0.01
SAMPLE = 50  # labels that decide how all are written


def listed(parts: Sequence[str]) -> str:
    joins = words("wording")["list"]
    return str(joins["last"]).join(filter(None, [joins["comma"].join(parts[:-1]), parts[-1]]))


def capitalized(text: str) -> str:
    """With a capital first letter, unless the first word has its own ideas ("eBay")."""
    return text[:1].upper() + text[1:] if re.split("[ ']", text, maxsplit=1)[0].islower() else text


def as_sentence(clause: str) -> str:
    """With a capital and a full stop, unless an abbreviation or a quoted question has brought its own."""
    return capitalized(clause) + ("" if clause.endswith(("?”", ".")) else ".")


def quoted(text: str) -> str:
    return str(words("wording")["quoted"]).format(" ".join(text.replace("“", "‘").replace("”", "’").split()))


def digits(number: float, step: float, *, grouped: bool = True, cents: bool = False) -> str:
    """A number written down to `step`, with no trailing zeros but that of the `cents` in "1.50"."""
    places = max(0, -math.floor(math.log10(step) + 1e-9)) if step else 6
    text = f"{number:{',' if grouped else ''}.{places}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    text += "0" * (cents and places > 1 and text[-2:-1] == ".")
    return "0" if text == "-0" else text


def spelled(count: int) -> str:
    small = words("wording")["small_numbers"]
    return str(small[count]) if count < len(small) else f"{count:,}"


def ordinal(place: int) -> str:
    named, suffixes = words("wording")["ordinals"], words("wording")["ordinal_suffixes"]
    if place <= len(named):
        return str(named[place - 1])
    teen = place % 100 in (11, 12, 13)
    return f"{place}{suffixes[0 if teen or place % 10 >= len(suffixes) else place % 10]}"


def scale_of(amount: float) -> tuple[float, str]:
    """The scale word that an amount is best said with."""
    fitting = [(size, word) for word, size in words("wording")["scales"].items() if abs(amount) >= size]
    return max(fitting, default=(1, ""))


def written(amount: Amount, unit: Unit) -> tuple[str, str, str]:
    """The kind of an amount, its digits without a sign, and its scale word: the same in any language."""
    kind = amount.kind if amount.kind in ("percent", "points", "times") else unit.kind
    scale, word = scale_of(amount.value)
    if kind in ("percent", "points") or (amount.value % (scale / 1000) and amount.step < scale / 1e4):
        scale, word = 1, ""  # 2,327,592 is no clearer as 2.327592 million
    cents = kind == "currency" and not word
    return kind, digits(abs(amount.value) / scale, amount.step / scale, cents=cents), word


def is_long(unit: Unit) -> bool:
    """A symbol such as °C goes with every number. A longer name is said once."""
    return len(unit.name) > LONGEST_SYMBOL


def _is_gerund(word: str) -> bool:
    return word.endswith("ing") and word.lower() not in words("nouns")["common"]


class Wording:
    """Says the labels and values of one grid."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._style = words("style")
        self._steps: dict[int, float] = {}
        self._spreads: dict[int, float] = {}

    def name(self, side: Side, member: int) -> str:
        label = self.grid.labels[side][member]
        name = self.bare_name(side, member)
        if self._repeats[side] and label.details:
            return quoted(name)
        if label.period and side is Side.POINTS and self.grid.timed:
            return name
        if label.role == "total" and name.lower() in self._style["common_totals"]:
            return str(words("wording")["definite"]).format(name.lower())
        if name in self._style["with_article"]:
            return str(words("wording")["definite"]).format(name)
        is_place = [token.place for token in tokenize(name)] == [True]  # "Trinidad and Tobago"
        is_plain = self._reads_as_name(name) and not self._are_answers[side]
        return name if label.period or is_place or is_plain else quoted(name)

    def bare_name(self, side: Side, member: int) -> str:
        """A label's own words, with its further texts where the label alone is not its own."""
        label = self.grid.labels[side][member]
        details = f" ({', '.join(label.details)})" if self._repeats[side] and label.details else ""
        return " ".join(f"{label.name}{details}".split())

    def names(self, side: Side, members: Sequence[int]) -> str:
        return listed([self.name(side, member) for member in members])

    @cached_property
    def _repeats(self) -> list[bool]:
        return [len({label.name for label in labels}) < len(labels) for labels in self.grid.labels]

    @cached_property
    def _are_answers(self) -> list[bool]:
        """Beside "Very satisfied" and "Not at all", "Satisfied" is quoted too."""
        sides = (
            [labels[at].name for at in self.grid.items(side)[:SAMPLE]]
            for side, labels in zip(Side, self.grid.labels, strict=True)
        )
        return [3 * sum(not self._reads_as_name(name) for name in names) > len(names) for names in sides]

    @cached_property
    def _sentence_words(self) -> frozenset[str]:
        return frozenset(self._style["never_in_names"])

    def _reads_as_name(self, name: str) -> bool:
        """False for labels that would melt into the sentence: "Every year", "Don't know", "16-24"."""
        parts = _WORD.findall(name)
        return (
            bool(_NAME.fullmatch(name))
            and len(parts) <= (LONGEST_PLAIN_NAME if parts[-1][0].isupper() else LONGEST_PLAIN_PHRASE)
            and not re.search(r"\.( |$)", name.replace("U.S.", "US"))
            and not any(part.lower() in self._sentence_words and not part.isupper() for part in parts)
            and not (len(name) == 1 and name.islower())
            and not (len(parts) > 1 and _is_gerund(parts[0]) and parts[1].islower())  # "Buying food"
        )

    def when(self, point: int) -> str:
        """A time with its preposition: "in 2019", "on 3 March"."""
        period = self.grid.labels[Side.POINTS][point].period
        frame = words("wording")["when"]["day" if period and period.grain == "day" else "other"]
        name = self.name(Side.POINTS, point)
        return str(frame).format(words("wording")["definite"].format(name) if _ORDINAL.match(name) else name)

    def place(self, spot: Spot) -> str:
        """Which value is meant: "Solar in 2019"."""
        series, point = self.name(Side.SERIES, spot.series), self.name(Side.POINTS, spot.point)
        if self.grid.lone:
            return point
        frames = words("wording")["place"]
        if self.grid.timed:
            return str(frames["timed"]).format(series=series, when=self.when(spot.point))
        return str(frames["plain"]).format(series=series, point=point)

    def stated(self, spot: Spot) -> Amount:
        """A value at the precision worth saying."""
        value, slack, axis = self.grid[spot], self.grid.slack(spot), self.grid.chart.axis
        if axis and axis.low >= 0 and 0 <= value.amount < SLIVER * slack:
            return ceiling(value.amount, slack)
        return self.rounded(value.amount, spot)

    def rounded(self, amount: float, like: Spot, *, derived: bool = False) -> Amount:
        """An amount in the unit of `like`, cut to the digits that are known and that a reader wants."""
        value, slack = self.grid[like], self.grid.slack(like)
        if slack:
            return by_eye(amount, slack)
        step = self._finest(like.series) if derived else value.step
        scale, _ = scale_of(amount)
        if scale > 1 and value.unit.scale > 1:
            step = max(step, min(scale / 100, self._spread(like.series) / 100))
        if amount:
            size = 10.0 ** math.floor(math.log10(abs(amount)))
            step = min(max(step, size / 1e4) if amount % 1 else step, size / 10)
        step = 10.0 ** math.floor(math.log10(step) + 1e-9)
        if scale == 1:
            step = min(step, 1)  # trailing zeros would be read as exact
        if scale == 1 and value.unit.kind == "currency" and step < 1:
            step = min(step, CENT)
        return Amount(round(amount / step) * step, step)

    def proportion(self, number: float, step: float, *spots: Spot) -> str:
        """The digits of a percentage or a factor that is worked out from some spots."""
        if not self.grid.slack(*spots):
            return digits(number, step)
        return str(words("wording")["hedges"]["about"]).format(digits(two_figures(number), step))

    def _finest(self, series: int) -> float:
        if series not in self._steps:
            spots = self.grid.line(Side.POINTS, series).spots
            self._steps[series] = min((self.grid[spot].step for spot in spots), default=1)
        return self._steps[series]

    def _spread(self, series: int) -> float:
        if series not in self._spreads:
            amounts = [self.grid[spot].amount for spot in self.grid.line(Side.POINTS, series).spots]
            self._spreads[series] = max(amounts, default=0) - min(amounts, default=0) or math.inf
        return self._spreads[series]

    def value(self, spot: Spot, *, brief: bool = False) -> str:
        return self.amount(self.stated(spot), self.grid[spot].unit, brief=brief)

    def gap(self, size: float, like: Spot) -> str:
        """A difference between two values: percentages differ by points."""
        unit = self.grid[like].unit
        unit = Unit(kind="points") if unit.kind == "percent" else unit
        return self.amount(self.rounded(abs(size), like, derived=True), unit)

    def amount(self, amount: Amount, unit: Unit, *, brief: bool = False) -> str:
        """With `brief`, a unit that follows the number is left for a neighbour to carry."""
        say = words("wording")
        kind, size, word = written(amount, unit)
        number = f"{size} {word}".strip()
        if kind == "currency" and unit.symbol:
            number = say["units"]["symbol"].format(number=number, unit=unit.symbol)
        elif kind == "times" and number == "2":
            number = say["units"]["twice"]
        elif kind in say["units"]:
            number = say["units"]["point" if kind == "points" and number == "1" else kind].format(
                number=number
            )
        elif unit.name and not (brief and is_long(unit)):
            name = re.sub(r"s\b(?= per |$)", "", unit.name, count=1) if number == "1" else unit.name
            number = say["units"]["named"].format(number=number, unit=name)
        sign = "-" if amount.value < 0 else ""
        return str(say["hedges"][amount.hedge]).format(sign + number)
