"""The messages of the second look."""

import tomllib
from importlib import resources

WORDING = tomllib.loads((resources.files(__package__) / "wording.toml").read_text("utf-8"))
