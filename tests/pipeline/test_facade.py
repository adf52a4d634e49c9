import asyncio
import io
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pydantic import ValidationError

import chartproof
from chartproof import Chart, InputError, Judgement, Pipeline, Progress, Report, Summary

TRUE = "Solar was 26% in 2019."


def test_every_export_exists():
    assert all(getattr(chartproof, name) for name in chartproof.__all__)
    assert not hasattr(chartproof, "Path")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import chartproof.cli; chartproof.cli.parser()", "pydantic langgraph PIL"),
        ("chartproof.read(rows)", "langgraph onnxruntime"),
        ("chartproof.summarize(rows)", "onnxruntime openai litellm pandas torch"),
    ],
)
def test_heavy_libraries_load_only_when_used(code, unwanted, energy_rows):
    script = f"import sys, chartproof; rows = {energy_rows}; {code}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not set(unwanted.split()) & set(loaded.split())


def test_results_are_frozen_and_survive_json(energy_rows):
    summary, report = chartproof.summarize(energy_rows), chartproof.check(energy_rows, TRUE, fix=True)
    assert Summary.model_validate_json(summary.model_dump_json()) == summary
    assert Report.model_validate_json(report.model_dump_json()) == report
    with pytest.raises(ValidationError):
        summary.text = ""


@pytest.mark.parametrize("fields", [{"verdict": "unverified"}, {"verdict": "refuted", "cause": "no_claim"}])
def test_only_unverified_sentences_have_a_cause(fields):
    with pytest.raises(ValidationError, match="has a cause"):
        Judgement(score=0, **fields)


@pytest.mark.parametrize("ready", [False, True])
def test_title_and_estimated_apply_to_any_source_in_any_call(ready):
    rows = [["Country", "Exports"], ["Spain", "600"], ["Italy", "700"]]
    source = Chart.from_rows(rows, warnings=["Blurred."]) if ready else rows
    how = {"title": "Exports (in million euros)", "estimated": True}
    chart = chartproof.read(source, **how)
    assert (chart.title, chart.estimated, chart.values[0][0].amount) == (how["title"], True, 600e6)
    assert chart.warnings == (["Blurred."] if ready else [])
    assert chartproof.summarize(source, **how).chart == chart
    assert chartproof.check(source, "Italy leads.", **how).chart == chart


def test_a_ready_chart_is_left_alone_unless_told(energy_rows):
    chart = Chart.from_rows(energy_rows, title="Share")
    assert chartproof.read(chart) is chart
    estimated = chartproof.read(chart, estimated=True)
    assert (estimated.estimated, estimated.title, estimated.to_rows()) == (True, "Share", chart.to_rows())
    assert chartproof.read(estimated, title="Other").estimated


def test_encoding_reaches_the_reader():
    data = "Город,Жители\nТоржок,41\nТверь,416\n".encode("cp1251")
    assert chartproof.summarize(data, encoding="cp1251").chart.rows[0].text == "Торжок"
    assert chartproof.check(data, "Hello.", encoding="cp1251").chart.rows[0].text == "Торжок"


@pytest.mark.parametrize("is_async", [False, True])
def test_an_own_derenderer_gets_images_and_not_tables(energy_rows, is_async):
    seen = []

    class Sync:
        def read(self, image, title):
            seen.append((image.mode, title))
            return Chart.from_rows(energy_rows, warnings=["A guess."])

    class Async:
        async def read(self, image, title):
            return Sync().read(image, title)

    png = io.BytesIO()
    Image.new("L", (9, 9)).save(png, "PNG")
    pipeline = Pipeline(derenderer=Async() if is_async else Sync())
    report = pipeline.check(png.getvalue(), TRUE, title="Share")
    pipeline.read(energy_rows)
    assert seen == [("RGB", "Share")]
    assert (report.faithfulness, report.chart.title, report.warnings) == (1, "Share", ["A guess."])


def test_sync_calls_work_under_a_running_loop_and_agree_with_async(energy_rows):
    pipeline = Pipeline()

    async def both():
        assert pipeline.read(energy_rows) == await pipeline.aread(energy_rows)
        assert pipeline.summarize(energy_rows) == await pipeline.asummarize(energy_rows)
        assert pipeline.check(energy_rows, TRUE) == await pipeline.acheck(energy_rows, TRUE)

    asyncio.run(both())


def test_threads_share_a_pipeline_without_mixing_their_runs(energy_rows):
    pipeline = Pipeline()
    texts = [f"Solar was {value}% in 2019." for value in range(22, 30)]
    with ThreadPoolExecutor(8) as threads:
        reports = list(threads.map(lambda text: pipeline.check(energy_rows, text), texts))
    assert [report.text for report in reports] == texts
    assert [report.text for report in reports if report.faithfulness] == [TRUE]


def test_a_slow_sync_stage_does_not_block_the_loop(energy_rows):
    started, released = threading.Event(), threading.Event()

    class Writer:
        def write(self, chart, n):
            started.set()
            assert released.wait(30)
            return [TRUE]

    async def main():
        task = asyncio.create_task(Pipeline(writer=Writer()).asummarize(energy_rows))
        await asyncio.to_thread(started.wait, 30)
        released.set()
        return await task

    assert asyncio.run(main()).text == TRUE


def collect(events):
    async def main():
        return [event async for event in events]

    return asyncio.run(main())


def test_a_stream_names_each_stage_and_ends_in_the_result(energy_rows):
    *progress, summary = collect(Pipeline().astream(energy_rows))
    assert [event.stage for event in progress] == [
        "derender",
        "generate",
        "critic",
        "repair",
        "rank",
        "localize",
    ]
    assert summary == chartproof.summarize(energy_rows)


def test_a_stream_counts_the_critics_answers(energy_rows):
    class Critic:
        def judge(self, chart, sentence, context):
            return Judgement(verdict="supported", score=1)

    *progress, report = collect(
        Pipeline(critic=Critic(), preset="paper").astream(energy_rows, "It is. So is that.")
    )
    assert progress[-2:] == [Progress(stage="critic", done=done, total=2) for done in (1, 2)]
    assert isinstance(report, Report)


def test_leaving_a_stream_stops_the_run(energy_rows):
    async def main():
        started, cancelled = asyncio.Event(), asyncio.Event()

        class Writer:
            async def write(self, chart, n):
                started.set()
                try:
                    await asyncio.sleep(60)
                finally:
                    cancelled.set()

        events = Pipeline(writer=Writer()).astream(energy_rows)
        while (await anext(events)).stage != "generate":
            pass
        await started.wait()
        await events.aclose()
        return cancelled.is_set()

    assert asyncio.run(main())


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda chart: chartproof.check(chart, " \n"), "empty"),
        (lambda chart: chartproof.check(chart, None), "must be a string"),
        (lambda chart: chartproof.check(chart, "a" * 100_001), "100,000 characters"),
        (lambda chart: chartproof.check(chart, "caf\udce9"), "UTF-8"),
        (lambda chart: chartproof.summarize(chart, language="ja"), "'ja'"),
        (lambda chart: chartproof.summarize(chart, drafts="One text."), "a list"),
        (lambda chart: chartproof.summarize(chart, drafts=[]), "a list"),
        (lambda chart: chartproof.summarize(chart, title=3), "title"),
        (lambda chart: chartproof.read(chart, title="caf\udce9"), "UTF-8"),
        (lambda chart: chartproof.summarize(None), "no chart"),
    ],
)
def test_bad_input_is_refused_before_the_chart_is_read(call, says):
    with pytest.raises(InputError, match=says):
        call("no-such-image.png")


@pytest.mark.parametrize("tag", ["en", "EN", "en-GB", "en_US"])
def test_any_english_is_english(energy_rows, tag):
    assert chartproof.summarize(energy_rows, language=tag).language == "en"
