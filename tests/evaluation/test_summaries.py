import json

import pytest
from PIL import Image

from chartproof import Chart, InputError, ModelError, Pipeline, loop
from chartproof.errors import BudgetError
from chartproof.evaluation import compare, prepare, run
from chartproof.evaluation.running import estimate
from chartproof.evaluation.scoreboards import scoreboard
from chartproof.testing import FakeModel, vote

TRUE, FALSE, OPEN = "Solar was 26% in 2019.", "Coal was 40% in 2019.", "Solar rose thanks to subsidies."
DRAFTS = {"poor": f"{TRUE} {FALSE} {OPEN}", "fair": f"{TRUE} {OPEN}"}


class Reader:
    """Gives its readings in turn."""

    def __init__(self, *readings):
        self.readings, self.titles = iter(readings), []

    def read(self, image, title):
        self.titles.append(title)
        if isinstance(reading := next(self.readings), Exception):
            raise reading
        return reading


@pytest.fixture
def image(tmp_path):
    def draw(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.effect_noise((64, 64), 50).save(tmp_path / name)
        return name

    return draw


@pytest.fixture
def data(jsonl, energy_rows):
    return jsonl([{"id": "a", "table": energy_rows, "summary": TRUE, "model_summaries": DRAFTS}])


def test_the_ablation_and_what_repair_did(data, evaluate, tmp_path):
    result = run("summaries", data, drafts=[], out=tmp_path / "all")
    by_stage = {stage: (one.faithfulness, one.sentences) for stage, one in result.ablation.items()}
    assert by_stage == {
        "generate": (1 / 3, 3),
        "drop": (1, 1),
        "rank": (0.5, 2),
        "both": (1, 1),
        "final": (1, 1),
    }
    assert (result.faithfulness, result.words, result.bleu, result.chrf) == pytest.approx((0.5, 5, 1, 1))
    assert "rank: best draft" in result._repr_html_()
    assert list(run("summaries", data, drafts="fair").repairs) == ["fair"]
    poor = result.repairs["poor"]
    assert (poor.sentences, poor.kept, poor.corrected, poor.dropped) == (3, 1, 1, 1)
    done = evaluate("summaries", data, "--drafts", "poor", "--out", tmp_path / "poor")
    assert "also scores them" in done.err and "PARENT" in done.out
    [change] = compare(tmp_path / "all", tmp_path / "poor").examples
    assert (change.effect, change.b.text) == ("worse", f"{TRUE} Coal was 17% in 2019.")
    with pytest.raises(InputError, match="Its items have poor, fair"):
        run("summaries", data, drafts=["good"])


def test_another_judge_scores_what_the_critic_selected(data):
    model = FakeModel(lambda call: DRAFTS["poor"] if call.task == "write" else vote("supported"))
    pipeline = Pipeline(model, preset="paper", candidates=1, votes=1)
    bounds = loop.run(estimate(prepare("summaries", data, pipeline, judge="model")))
    result = run("summaries", data, pipeline, judge="code")
    assert (result.self_scored, result.warnings, result.ablation["both"].faithfulness) == (False, [], 1 / 3)
    assert bounds.least.requests <= result.usage.requests == model.samples == 4 <= bounds.most.requests


def test_a_writer_gets_no_credit_for_the_fallback_or_an_unreadable_chart(jsonl, energy_rows):
    data = jsonl([{"table": energy_rows}, {"table": [["Name", "Colour"], ["Sky", "blue"]]}])
    result = run("summaries", data, Pipeline(FakeModel(OPEN), critic="code", candidates=1))
    assert (result.faithfulness, result.fell_back, result.unreadable, result.bleu) == (0, 1, 1, None)


def test_readings_are_scored_and_their_doubts_counted(jsonl, image, energy_rows):
    wrong = [energy_rows[0], *([year, "90%", "5%"] for year, *_ in energy_rows[1:])]
    right, silent = Chart.from_rows(energy_rows), Chart.from_rows(wrong)
    reader = Reader(right, silent, Chart.from_rows(wrong, warnings=["Odd."]), ModelError("Not a chart."))
    items = [
        {"image": image(f"a{place}.png"), "table": energy_rows, "title": "Share", "chart_type": kind}
        for place, kind in enumerate(["bar", "line", "line", "line"])
    ]
    result = run("derender", jsonl(items), Pipeline(derenderer=reader), worst=9)
    assert (result.rms_f1, result.by_chart_type["bar"].rms_f1, reader.titles) == (0.25, 1, [None] * 4)
    assert dict(result.bad_readings) == {"items": 3, "warned": 2, "refused": 1, "share_warned": 2 / 3}
    assert (result.good_readings.items, result.good_readings.warned) == (1, 0)
    assert "Readings under 0.7 with a warning: 2 of 3 (66.7%), counting 1 refused." in scoreboard(result)
    assert len(result.worst) == result.by_part["tune"].items < 4
    with pytest.raises(InputError, match="no image"):
        run("derender", jsonl([items[0] | {"image": "lost.png"}]))


@pytest.mark.parametrize(
    ("title", "true", "header", "supported"),
    [
        ("Sales (in million euros)", 1, "Sales", True),  # only the title has the unit
        ("Sales", 10**6, "Sales in millions", True),  # only the image has the scale
        ("Sales", 10**6, "Sales", False),  # the reader missed it
    ],
)
def test_sentences_are_checked_in_the_same_units(jsonl, image, title, true, header, supported):
    def rows(name, scale):
        return [["Year", name], *([str(2016 + n), str(scale * v)] for n, v in enumerate([12, 15, 31]))]

    data = jsonl([{"image": image("a.png"), "table": rows("Sales", true), "title": title}])
    pipeline = Pipeline(derenderer=Reader(Chart.from_rows(rows(header, 1))))
    said = run("derender", data, pipeline, sentences=True).sentences
    assert said.total > 1 and (said.share_supported == 1) == supported == (said.refuted == 0)


def test_true_tables_are_set_against_readings(jsonl, image, energy_rows):
    misread = Chart.from_rows([*energy_rows[:-1], ["2019", "36%", "17%"]])
    data = jsonl([{"image": image("a.png"), "table": energy_rows, "sentence": TRUE, "label": True}])
    result = run("critic", data, Pipeline(derenderer=Reader(misread)), tables="both")
    assert (result.accuracy, result.from_images.accuracy) == (1, 0)
    summaries = run("summaries", data, Pipeline(derenderer=Reader(misread)), tables="read")
    assert summaries.ablation["final"].faithfulness < 1


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


def test_tabfacts_layout(tmp_path):
    statements = {"1-2.html.csv": [["oslo be 7", "rome be 7"], [1, 0], "rain"]}
    write(tmp_path, {"tokenized_data/val_examples.json": statements})
    with pytest.raises(InputError, match="data/all_csv"):
        run("critic", tmp_path, split="val")
    write(tmp_path, {"data/all_csv/1-2.html.csv": "city#rain\r\noslo#7\r\nrome#2\r\n"})
    result = run("critic", tmp_path, split="val")
    assert (result.items, result.unreadable, result.keep_all.accuracy) == (2, 0, 0.5)


def test_chart_to_texts_layout(tmp_path, image, energy_rows):
    write(tmp_path, {"dataset_split/test_index_mapping.csv": "File_No\nmulti_col-1.txt\ntwo_col-1.txt\n"})
    write(tmp_path, {"titles/1.txt": "Words", "captions/1.txt": "A text.", "data/1.txt": "words from OCR"})
    table = "\n".join(map(",".join, energy_rows))
    write(tmp_path / "multiColumn", {"titles/1.txt": "Share\n", "captions/1.txt": TRUE, "data/1.csv": table})
    image("imgs/1.png"), image("multiColumn/imgs/1.png")
    reader = Reader(*[Chart.from_rows(energy_rows)] * 2)
    result = run("summaries", tmp_path, Pipeline(derenderer=reader))
    assert (result.items, result.referenced, result.unreadable, reader.titles) == (2, 2, 0, ["Words"])
    assert run("derender", tmp_path, Pipeline(derenderer=reader)).rms_f1 == 1
    with pytest.raises(InputError, match="val split"):
        run("summaries", tmp_path, split="val")


def test_scicaps_layout(tmp_path, image, energy_rows):
    for name, panels, sentences in (
        ("a", False, ["one ."]),
        ("b", False, ["x .", "y ."]),
        ("c", True, ["z ."]),
    ):
        text = {"caption": " ".join(sentences), "sentence": sentences, "token": " ".join(sentences).split()}
        figure = {"contains-subfigure": panels, "figure-ID": f"{name}.png"}
        figure["1-lowercase-and-token-and-remove-figure-index"] = text
        write(tmp_path, {f"SciCap-Caption-All/Test/{name}.json": figure})
        image(f"SciCap-No-Subfig-Img/test/{name}.png")
    pipeline = Pipeline(derenderer=Reader(*[Chart.from_rows(energy_rows)] * 3))
    assert run("summaries", tmp_path, pipeline).referenced == 2
    assert run("summaries", tmp_path, pipeline, collection="single-sentence").referenced == 1


def test_a_vision_model_is_estimated_and_a_budget_is_no_refusal(jsonl, pytestconfig, energy_rows):
    data = jsonl([{"image": str(pytestconfig.rootpath / "examples" / "energy.png"), "table": energy_rows}])
    pipeline = Pipeline(model := FakeModel("{}"), derenderer="vision", max_requests=0)
    bounds = loop.run(estimate(prepare("derender", data, pipeline)))
    assert (bounds.least.requests, bounds.most.requests, model.samples) == (1, 2, 0)
    with pytest.raises(BudgetError, match="0 of 1 items"):
        run("derender", data, pipeline)
