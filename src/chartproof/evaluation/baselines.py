"""What the figures are set beside."""

import tomllib
from importlib.resources import files

BASELINES = tomllib.loads((files("chartproof.evaluation") / "baselines.toml").read_text("utf-8"))
