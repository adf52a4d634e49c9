"""The graphs that langgraph.json names, configured by CHARTPROOF_* variables and chartproof.toml."""

from chartproof.graphs.running import compile_graph
from chartproof.graphs.stages import Stages
from chartproof.settings import Settings

_stages = Stages(Settings.load())
summarize = compile_graph("summarize", _stages)
check = compile_graph("check", _stages)
localize = compile_graph("localize", _stages)
