import pytest
from langgraph.checkpoint.memory import InMemorySaver

import chartproof


def test_a_template_is_localized_and_a_thread_keeps_nothing_of_the_run_before():
    graph = chartproof.Pipeline().graph("localize", checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    request = {"source": '{{ city | relation("in") }}', "language": "fr"}
    assert graph.invoke(request | {"values": {"city": "Le Havre"}}, thread)["localized"].text == "au Havre"
    with pytest.raises(chartproof.InputError, match="city"):
        graph.invoke(request, thread)


def test_a_missing_input_is_named():
    with pytest.raises(chartproof.InputError, match="language"):
        chartproof.Pipeline().graph("localize").invoke({"source": "{{ 1 }}"})
