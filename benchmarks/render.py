"""How long `render` takes with warm caches, against plain Jinja putting the same values in as they are."""

import datetime as dt
import os
import sys
import timeit
from functools import partial
from tempfile import TemporaryDirectory

from jinja2 import Template
from measure import least, report

import chartproof

CALLS = 2_000
ROUNDS = 15

# language, our template, the plain one, values
CASES = {
    "a name": (
        "fr",
        'Bienvenue {{ city | relation("in") }} !',
        "Bienvenue à {{ city }} !",
        {"city": "Le Havre"},
    ),
    "a name and a plural": (
        "ru",
        '{{ nights }} {{ nights | plural("ночь", "ночи", "ночей") }} {{ city | relation("in") }}',
        "{{ nights }} ночей в {{ city }}",
        {"city": "Москва", "nights": 5},
    ),
    "an entity, agreement, a date and a price": (
        "fr",
        '{{ place | role("subject") | capitalize }} est {{ "ouvert" | agree(place) }} '
        'le {{ day | date }} ({{ price | currency("EUR") }}).',
        "{{ place.name }} est ouvert le {{ day }} ({{ price }} €).",
        {
            "place": {"name": "Tour Eiffel", "features": {"gender": "feminine", "article": True}},
            "day": dt.date(2025, 3, 1),
            "price": 29.4,
        },
    ),
    "a loop over three names": (
        "de",
        '{% for land in lands %}Flüge {{ land | relation("to") }}. {% endfor %}',
        "{% for land in lands %}Flüge nach {{ land }}. {% endfor %}",
        {"lands": ["Schweiz", "Italien", "Niederlande"]},
    ),
}


def microseconds(call: partial[str]) -> float:
    call()
    return timeit.timeit(call, number=CALLS) / CALLS * 1e6


def main() -> bool:
    print("Time of render over that of a compiled Jinja template")
    met = []
    for name, (language, ours, plain, values) in CASES.items():
        calls = {
            "ours": partial(chartproof.render, ours, language, **values),
            "plain": partial(Template(plain).render, **values),
        }
        times = least({kind: partial(microseconds, call) for kind, call in calls.items()}, ROUNDS)
        met.append(report(name, times["ours"], times["plain"], limit=5, unit="µs"))
    return all(met)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["CHARTPROOF_DATA_DIR"] = folder
        sys.exit(not main())
