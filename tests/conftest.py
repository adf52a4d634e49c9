import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "chartproof", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("chartproof")

NOT_SETTINGS = {"CHARTPROOF_TEST_PYTHON", "CHARTPROOF_CACHE_DIR"}


@pytest.fixture(scope="session", autouse=True)
def no_user_settings(tmp_path_factory):
    """The developer's own lexicon and settings, a paid model above all, must not reach the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("CHARTPROOF_")]:
            if name not in NOT_SETTINGS:
                patch.delenv(name)
        patch.setenv("CHARTPROOF_DATA_DIR", str(tmp_path_factory.mktemp("data")))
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
