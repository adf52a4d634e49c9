"""Whole sentences that pin the hard parts of German and Spanish."""

import pytest

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.say import Speaker
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice

COUNTRIES = [
    ["", "Netherlands", "Iran", "UK"],
    ["2019", 9, 5, 1],
    ["2020", 12, 4, 2],
    ["2030*", 20, 6, 3],
]
PEOPLE = [["", "Men", "Women"], ["Q1 2020", 30, 41], ["Q2 2020", 35, 38]]
VERBS = [["", "Es war so", "B"], ["Jet lag fue", 9, 1], ["Other", 3, 8]]
IN_2019, IN_2030 = (Line(Side.SERIES, point, (0, 1, 2)) for point in (0, 2))

CASES = {
    "the verb stays second, and names decline": (
        COUNTRIES,
        "Revenue (in billion euros)",
        [kinds.Extreme(IN_2019, (0,), True), kinds.Rank(IN_2019, (1, 2), 2)],
        "Im Jahr 2019 verzeichneten die Niederlande mit 9 Milliarden Euro den höchsten Umsatz, "
        "gefolgt vom Iran (5 Milliarden) und dem Vereinigten Königreich (1 Milliarde).",
        "En 2019, los Países Bajos registraron los ingresos más altos (9 mil millones de euros), "
        "por delante de Irán (5 mil millones) y el Reino Unido (mil millones).",
    ),
    "both ends of a forecast are forecasts": (
        COUNTRIES,
        "Price (in euros)",
        [kinds.Extreme(IN_2030, (0,), True), kinds.Extreme(IN_2030, (2,), False)],
        "Laut Prognose für 2030 verzeichnen die Niederlande mit 20 Euro den höchsten Preis; "
        "am niedrigsten ist er dagegen im Vereinigten Königreich (3 Euro).",
        "Según la previsión para 2030, los Países Bajos registrarían el precio más alto (20 euros), "
        "mientras que el Reino Unido registraría el más bajo (3 euros).",
    ),
    "a plural measure has plural verbs and pronouns": (
        COUNTRIES,
        "Emissions (in metric tons)",
        [kinds.Change(0, 0, 1, "up"), kinds.Change(1, 0, 1, "down")],
        "Die Emissionen in den Niederlanden stiegen zwischen 2019 und 2020 von 9 auf 12 Tonnen; "
        "im Iran sanken sie dagegen von 5 auf 4 Tonnen.",
        "Las emisiones de los Países Bajos subieron de 9 toneladas en 2019 a 12 en 2020, "
        "mientras que las de Irán bajaron de 5 a 4 toneladas.",
    ),
    "prepositions contract": (
        COUNTRIES,
        "Output",
        [kinds.Crossing(1, 2, 1)],
        "Der Iran zog 2020 am Vereinigten Königreich vorbei.",
        "Irán superó al Reino Unido en 2020.",
    ),
    "an estimate agrees with its unit": (
        PEOPLE,
        "Duration (in weeks)",
        [kinds.Value(Spot(1, 0), Amount(41, 1, "about"))],
        "Die Dauer bei den Frauen lag im 1. Quartal 2020 bei rund 41 Wochen.",
        "La duración entre las mujeres se situó en unas 41 semanas en el primer trimestre de 2020.",
    ),
    "a unit declines": (
        PEOPLE,
        "Age (years)",
        [kinds.Value(Spot(0, 1), Amount(35, 1))],
        "Das Alter bei den Männern lag im 2. Quartal 2020 bei 35 Jahren.",
        "La edad entre los hombres se situó en 35 años en el segundo trimestre de 2020.",
    ),
    "a percentage has an article in Spanish": (
        PEOPLE,
        "Share (%)",
        [kinds.Range(Line(Side.POINTS, 0, (0, 1)), Amount(30, 1), Amount(35, 1, "over"), True)],
        "Die Werteachse reicht von 30 % bis mehr als 35 %.",
        "El eje de valores va del 30 % a más del 35 %.",
    ),
    "a word in a label is never taken for the verb": (
        VERBS,
        "Score",
        [kinds.Extreme(Line(Side.POINTS, 0, (0, 1)), (0,), True)],
        "Bei „Es war so“ verzeichnete „Jet lag fue“ mit 9 die höchste Punktzahl.",
        "En «Es war so», «Jet lag fue» registró la puntuación más alta (9).",
    ),
}


@pytest.mark.parametrize(("rows", "title", "claims", "german", "spanish"), CASES.values(), ids=CASES)
def test_sentence(rows, title, claims, german, spanish):
    wording = Engine(Chart.from_rows(rows, title=title)).wording
    for language, expected in (("de", german), ("es", spanish)):
        speaker = Speaker(wording, LocalVoice(wording, language, open_lexicon()))
        assert speaker.sentence(claims).replace("\u00a0", " ") == expected
