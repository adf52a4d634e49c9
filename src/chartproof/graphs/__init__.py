"""The state, nodes and wiring of the LangGraph graphs. `Pipeline` is the way in."""

from chartproof.chart import Chart
from chartproof.graphs.drafts import Draft
from chartproof.results import Candidate, Localized, PromptRecord, Report, Summary, Usage

# What a checkpointer must be allowed to restore: JsonPlusSerializer(allowed_msgpack_modules=CHECKPOINT_TYPES)
CHECKPOINT_TYPES = (Candidate, Chart, Draft, Localized, PromptRecord, Report, Summary, Usage)
