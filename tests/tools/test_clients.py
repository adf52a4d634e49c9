"""The tools as real clients reach them: LangGraph, the openai client and the MCP SDK."""

import asyncio
import json
import re
import runpy
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema
import openai
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from mcp import Client, StdioServerParameters
from openai.types.responses import ResponseFunctionToolCall
from PIL import Image

from chartproof import InputError
from chartproof.guard import Guard
from chartproof.testing import FakeModel
from chartproof.tools import Toolkit

NAMES = ["read_chart", "summarize_chart", "check_text", "localize", "query_chart"]


def next_step(replies):
    """A model that reads a chart, gets a label wrong, follows the error's advice, and answers."""
    if not replies:
        return "read_chart", {"path": "sales.csv"}
    query = {"chart_id": replies[0]["chart_id"], "operation": "value"}
    if len(replies) == 1:
        return "query_chart", query | {"rows": ["Itly"]}
    if "error" in replies[-1]:
        return "query_chart", query | {"rows": re.findall(r'Nearest rows: "(\w+)"', replies[-1]["error"])}
    return f"Italy had {replies[-1]['values'][0]['value']}. Spain had 999."


def agent(toolkit, saver=None):
    def reply(call):
        step = next_step([json.loads(m.text) for m in call.messages if isinstance(m, ToolMessage)])
        if isinstance(step, str):
            return step
        return AIMessage("", tool_calls=[{"name": step[0], "args": step[1], "id": str(len(call.messages))}])

    builder = StateGraph(MessagesState)
    builder.add_node("agent", Guard(toolkit.last_chart).wrap(FakeModel(reply)))
    builder.add_node("tools", ToolNode(toolkit.langchain()))
    builder.add_edge(START, "agent").add_edge("tools", "agent").add_conditional_edges(
        "agent", tools_condition
    )
    return builder.compile(saver)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_langgraph_agent_calls_the_tools_and_is_guarded_by_their_chart(folder, is_async):
    graph, question = agent(Toolkit(folders=folder)), {"messages": ["What did Italy have?"]}
    messages = (asyncio.run(graph.ainvoke(question)) if is_async else graph.invoke(question))["messages"]
    assert [m.status for m in messages if isinstance(m, ToolMessage)] == ["success", "error", "success"]
    assert messages[-1].text == "Italy had 450. Spain had 600."


def test_a_conversation_finds_its_chart_after_a_restart(folder):
    saver, config = InMemorySaver(), {"configurable": {"thread_id": "1"}}
    agent(Toolkit(folders=folder), saver).invoke({"messages": ["And Italy?"]}, config)
    state = agent(Toolkit(folders=folder), saver).invoke({"messages": ["Again?"]}, config)
    assert state["messages"][-1].text == "Italy had 450. Spain had 600."

    (folder / "sales.csv").write_text("Name,Amount\nSpain,999\nItaly,450")
    with pytest.raises(InputError, match="no longer kept"):
        Toolkit(folders=folder).last_chart(state)


def test_a_conversation_has_only_its_own_chart(toolkit, energy_rows):
    mine, other = toolkit.add(energy_rows, title="Mine"), toolkit.add(energy_rows, title="Other")
    messages = [HumanMessage(f"I uploaded {mine}."), AIMessage(f"Do you mean {other}?")]
    assert toolkit.last_chart({"messages": messages}).title == "Mine"
    assert toolkit.last_chart({"messages": ["Hello"]}) is None
    assert Toolkit(charts={"energy": energy_rows}).last_chart({"messages": []}).to_rows() == energy_rows


def test_langchain_can_bind_the_tools(toolkit):
    functions = [convert_to_openai_tool(tool)["function"] for tool in toolkit.langchain()]
    assert [function["name"] for function in functions] == NAMES
    assert functions[-1]["parameters"]["required"] == ["chart_id", "operation"]


def assert_strict(schema):
    """OpenAI's rules for strict mode, with only the keywords that it has always taken."""
    assert schema.keys() <= {
        "type",
        "description",
        "enum",
        "items",
        "properties",
        "required",
        "additionalProperties",
    }
    if "object" in schema["type"]:
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
        for field in schema["properties"].values():
            assert_strict(field)
    if "array" in schema["type"]:
        assert_strict(schema["items"])


def test_schemas_are_strict_and_null_leaves_an_argument_out(toolkit, energy_rows):
    for tool in toolkit.openai("responses"):
        assert tool["strict"] is True
        assert_strict(tool["parameters"])
        jsonschema.Draft202012Validator.check_schema(tool["parameters"])
    schema = toolkit.openai()[-1]["function"]["parameters"]
    arguments = dict.fromkeys(schema["properties"]) | {
        "chart_id": toolkit.add(energy_rows),
        "operation": "max",
    }
    jsonschema.validate(arguments, schema)

    call = ResponseFunctionToolCall(
        type="function_call", id="fc_1", call_id="call_1", name="query_chart", arguments=json.dumps(arguments)
    )
    output = asyncio.run(toolkit.adispatch(call))
    assert output == toolkit.dispatch(call.model_dump())
    assert (output["type"], output["call_id"]) == ("function_call_output", "call_1")
    assert json.loads(output["output"])["results"][0]["value"] == 26
    with pytest.raises(InputError, match="tool call"):
        toolkit.dispatch([call])


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        step = next_step([json.loads(m["content"]) for m in body["messages"] if m["role"] == "tool"])
        message = {"role": "assistant", "content": step if isinstance(step, str) else None}
        if not isinstance(step, str):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            message["tool_calls"] = [
                {"id": f"call_{len(body['messages'])}", "type": "function", "function": function}
            ]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}).encode()
        )


@pytest.fixture
def provider(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OPENAI_API_KEY", "mock")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_the_example_assistant_runs_on_the_openai_client(provider, folder, pytestconfig, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["assistant.py", "What did Italy have?", "--folder", str(folder)])
    runpy.run_path(str(pytestconfig.rootpath / "examples/assistant.py"), run_name="__main__")
    assert capsys.readouterr().out.startswith("Italy had 450.")
    last = provider.bodies[-1]
    assert [tool["function"]["name"] for tool in last["tools"]] == NAMES
    assert last["messages"][-1]["tool_call_id"] == last["messages"][-2]["tool_calls"][0]["id"]


def test_the_openai_client_accepts_the_schemas_as_strict(provider, folder):
    toolkit = Toolkit(folders=folder)
    reply = openai.OpenAI().chat.completions.parse(model="mock", messages=[], tools=toolkit.openai())
    assert '"Spain"' in toolkit.dispatch(reply.choices[0].message.tool_calls[0])["content"]


def test_the_manual_runs(provider, pytestconfig, monkeypatch, folder):
    page = (pytestconfig.rootpath / "docs/tools.md").read_text(encoding="utf-8")
    monkeypatch.chdir(folder.parent)
    (folder / "energy.csv").write_bytes((pytestconfig.rootpath / "examples/energy.csv").read_bytes())
    folder.rename("examples")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec("\n".join(examples), {"__name__": "__main__"})
    assert provider.bodies


def mcp_client(*arguments, **options):
    command = StdioServerParameters(
        command=sys.executable, args=[*map(str, arguments)], env={"CHARTPROOF_CACHE": "false"}
    )
    return Client(command, read_timeout_seconds=300, **options)


def test_the_mcp_client_calls_every_tool_of_a_real_process(folder):
    async def converse():
        async with mcp_client("-m", "chartproof", "mcp", "--allow", folder) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                reply = json.loads(result.content[0].text)
                assert result.is_error == ("error" in reply)
                return reply

            assert [tool.name for tool in (await client.list_tools()).tools] == NAMES
            assert "read_chart" in client.instructions
            key = (await call("read_chart", path="sales.csv"))["chart_id"]
            assert (await call("query_chart", chart_id=key, operation="Total"))["value"] == 1050
            assert "Spain" in (await call("summarize_chart", chart_id=key))["text"]
            assert (await call("check_text", chart_id=key, text="Italy had 9."))["fixed"] == "Italy had 450."
            localized = await call(
                "localize", text='{{ c | relation("in") }}', language="fr", values={"c": "Japon"}
            )
            assert localized["text"] == "au Japon"
            assert "allowed folder" in (await call("read_chart", path="../private/wages.csv"))["error"]

    asyncio.run(converse())


SLOW_READER = """
import pathlib, sys, time
from chartproof import Chart, Pipeline
from chartproof.cli import main, options

folder = pathlib.Path(sys.argv[1])

class Slow:
    def read(self, image, title):
        print("A library's chatter", flush=True)
        (folder / "started").touch()
        while not (folder / "go").exists():
            time.sleep(0.01)
        return Chart.from_rows([["Name", "N"], ["A", 1], ["B", 2]])

options.pipeline = lambda arguments: Pipeline(derenderer=Slow())
sys.exit(main(["mcp", "--allow", str(folder)]))
"""


def test_reading_an_image_blocks_no_ping_and_prints_nothing_on_the_wire(folder):
    Image.new("RGB", (40, 40), "red").save(folder / "chart.png")
    strays = []

    async def overhear(message):
        strays.append(message)

    async def converse():
        async with mcp_client("-c", SLOW_READER, folder, mode="legacy", message_handler=overhear) as client:
            reading = asyncio.create_task(client.call_tool("read_chart", {"path": "chart.png"}))
            while not ((folder / "started").exists() or reading.done()):
                await asyncio.sleep(0.01)
            await client.session.send_ping()
            assert not (await client.call_tool("read_chart", {"path": "sales.csv"})).is_error
            assert not reading.done()
            (folder / "go").touch()
            assert not (await reading).is_error

    asyncio.run(converse())
    assert not strays


@pytest.mark.parametrize(
    ("setup", "arguments", "advice"),
    [("", ["--allow", "no/such"], "not a folder"), ("sys.modules['mcp'] = None", [], "'chartproof[mcp]'")],
)
def test_a_server_that_cannot_start_says_why(setup, arguments, advice):
    code = f"import sys\n{setup}\nfrom chartproof.cli import main\nsys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", code, "mcp", *arguments], capture_output=True, text=True, input=""
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert advice in done.stderr
