"""What has been released keeps working: names, arguments, settings, flags, routes, tools and results."""

import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def surface():
    module = runpy.run_path(str(Path(__file__).with_name("surface.py")))
    return module["released"](), module["promises"]()


def test_no_promise_is_broken(surface):
    released, today = surface
    assert sorted(released - today) == []


def test_every_promise_is_on_record(surface):
    released, today = surface
    assert sorted(today - released) == [], "If these are meant for good: python tests/promises/surface.py"
