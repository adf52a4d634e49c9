import json
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "chartproof", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("chartproof")


@pytest.fixture(scope="session", autouse=True)
def no_user_settings(tmp_path_factory):
    """The developer's own lexicon and settings, a paid model above all, must not reach the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("CHARTPROOF_")]:
            if name != "CHARTPROOF_CACHE_DIR":
                patch.delenv(name)
        patch.setenv("CHARTPROOF_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("CHARTPROOF_CACHE", "false")  # a test of a cache turns it on, in a folder of its own
        yield


@pytest.fixture
def energy_rows():
    return [
        ["Year", "Solar", "Coal"],
        ["2016", "18%", "24%"],
        ["2017", "20%", "23%"],
        ["2018", "21%", "19%"],
        ["2019", "26%", "17%"],
    ]


@pytest.fixture
def sgd(tmp_path):
    """A folder in the Schema-Guided Dialogue layout, with made-up turns."""

    def turn(service, utterance, *actions):
        acts = [
            {"act": act, "slot": slot, "values": [said], "canonical_values": canonical or [said]}
            for act, slot, said, *canonical in actions
        ]
        spans = [
            {"slot": slot, "start": (start := utterance.find(said)), "exclusive_end": start + len(said)}
            for _, slot, said, *_ in actions
            if said in utterance and slot != "airlines"
        ]
        frame = {"service": service, "actions": acts, "slots": spans}
        return {"speaker": "SYSTEM", "utterance": utterance, "frames": [frame]}

    trip = turn(
        "Buses_1",
        "Reno to Boise tomorrow, then?",
        ("CONFIRM", "from_location", "Reno"),
        ("CONFIRM", "to_location", "Boise"),
        ("CONFIRM", "leaving_date", "tomorrow", "2019-03-02"),
    )
    folders = {
        "train": [
            trip,
            trip | {"speaker": "USER"},
            turn(
                "Flights_1",
                "Skyhop asks $90.",
                ("OFFER", "airlines", "Skyhop"),
                ("OFFER", "price", "$90", "90"),
            ),
            turn("Buses_1", "It is $12.", ("INFORM", "fare", "$12", "12")),
            turn("Media_1", "He made it.", ("INFORM", "directed_by", "Al Ames")),
        ],
        "test": [trip, turn("Movies_3", "Bo Birch made it.", ("INFORM", "directed_by", "Bo Birch"))],
    }
    for name, turns in folders.items():
        (folder := tmp_path / "sgd" / name).mkdir(parents=True)
        (folder / "dialogues_001.json").write_text(json.dumps([{"dialogue_id": "1_0", "turns": turns}]))
    return tmp_path / "sgd"
