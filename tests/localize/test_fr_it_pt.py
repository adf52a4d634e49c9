"""Whole sentences that pin the hard parts of French, Italian and Portuguese."""

import pytest

from chartproof.chart import Chart
from chartproof.claims import kinds
from chartproof.claims.amounts import Amount
from chartproof.claims.engine import Engine
from chartproof.claims.grid import Line, Side, Spot
from chartproof.claims.say import Speaker
from chartproof.grammar.lexicon import open_lexicon
from chartproof.localize.voice import LocalVoice

COUNTRIES = [["", "Netherlands", "Iran", "UK"], ["2019", 9, 5, 1], ["2020", 12, 4, 2]]
MONTHS = [["", "Men", "Women"], ["Mar 2020", 8, 0.5], ["Apr 2020", 11, 38]]
IN_2019 = Line(Side.SERIES, 0, (0, 1, 2))
LEADS = tuple(kinds.Comparison((Spot(1, point),), (Spot(0, point),), "up") for point in range(2))

CASES = {
    "a measure agrees, and is named once": (
        COUNTRIES,
        "Emissions (in metric tons)",
        [kinds.Change(0, 0, 1, "up"), kinds.Change(1, 0, 1, "down")],
        "Le niveau des émissions des Pays-Bas a augmenté, passant de 9 tonnes en 2019 à 12 en 2020, "
        "tandis que celui de l'Iran est passé de 5 à 4 tonnes.",
        "Le emissioni dei Paesi Bassi sono salite da 9 tonnellate nel 2019 a 12 nel 2020, "
        "mentre quelle dell'Iran sono scese da 5 a 4 tonnellate.",
        "As emissões dos Países Baixos subiram de 9 toneladas em 2019 para 12 em 2020, "
        "enquanto as do Irã caíram de 5 para 4 toneladas.",
    ),
    "verbs agree with countries": (
        COUNTRIES,
        "Price",
        [kinds.Extreme(IN_2019, (0,), True), kinds.Rank(IN_2019, (1,), 2)],
        "En 2019, les Pays-Bas affichent le prix le plus élevé (9), devant l'Iran (5).",
        "Nel 2019, i Paesi Bassi registrano il prezzo più alto (9); segue l'Iran (5).",
        "Em 2019, os Países Baixos apresentam o preço mais alto (9); em seguida vem o Irã (5).",
    ),
    "an article goes by the sound of a number or a month": (
        MONTHS,
        "Rate (%)",
        [kinds.Change(0, 0, 1, "up"), kinds.Change(1, 0, 1, "up")],
        "Le taux chez les hommes a augmenté, passant de 8 % en mars 2020 à 11 % en avril 2020, "
        "et il est passé de 0,5 % à 38 % chez les femmes.",
        "Il tasso tra gli uomini è salito dall'8% nel marzo 2020 all'11% nell'aprile 2020, "
        "e tra le donne è salito dallo 0,5% al 38%.",
        "A taxa entre os homens subiu de 8% em março de 2020 para 11% em abril de 2020, "
        "e entre as mulheres subiu de 0,5% para 38%.",
    ),
    "a bound stands between a preposition and its article": (
        MONTHS,
        "Rate (%)",
        [kinds.Range(Line(Side.POINTS, 0, (0, 1)), Amount(8, 1, "under"), Amount(11, 1, "at least"), True)],
        "L'axe des valeurs va de moins de 8 % à au moins 11 %.",
        "L'asse dei valori va da meno dell'8% ad almeno l'11%.",
        "O eixo dos valores vai de menos de 8% a pelo menos 11%.",
    ),
    "what never holds is denied": (
        COUNTRIES,
        "Sales",
        [kinds.Count(LEADS, 0, 0)],
        "Le niveau des ventes en Iran n'est supérieur à celui relevé aux Pays-Bas au cours d'aucune année.",
        "Le vendite in Iran non sono superiori a quelle registrate nei Paesi Bassi in nessun anno.",
        "As vendas no Irã não são superiores às observadas nos Países Baixos em nenhum ano.",
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_sentence(case):
    rows, title, claims, *sentences = case
    wording = Engine(Chart.from_rows(rows, title=title)).wording
    for language, expected in zip(("fr", "it", "pt"), sentences, strict=True):
        speaker = Speaker(wording, LocalVoice(wording, language, open_lexicon()))
        assert " ".join(speaker.sentence(claims).split()) == expected
