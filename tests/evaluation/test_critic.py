import asyncio
import json
import zlib

import pytest

from chartproof import InputError, ModelError, Pipeline
from chartproof.evaluation.critic import Misses, evaluate
from chartproof.evaluation.items import Item, load
from chartproof.testing import FakeModel, vote

TRUE = "Solar was 26% in 2019."
FALSE = "Solar was 40% in 2019."
OPEN = "Solar rose thanks to subsidies."


@pytest.fixture
def item(energy_rows):
    return lambda sentence, label, **more: Item(
        sentence=sentence, label=label, **{"table": energy_rows, **more}
    )


def run(items, pipeline=None, **how):
    return asyncio.run(evaluate(pipeline or Pipeline(), items, **how))


def test_metrics_match_a_worked_example(item):
    result = run(
        [item(TRUE, True)] * 3  # passed rightly
        + [item(OPEN, True), item(FALSE, True)]  # held back wrongly
        + [item(TRUE, False, error_types=["value_error", "label_error"])]  # passed wrongly
        + [item(FALSE, False, error_types=["value_error"]), item(OPEN, False)]  # held back rightly
        + [item(TRUE, True, table=None)]
    )
    assert (result.items, result.skipped) == (8, 1)
    assert (result.accuracy, result.precision, result.recall) == (5 / 8, 3 / 4, 3 / 5)
    assert result.balanced_accuracy == pytest.approx((3 / 5 + 2 / 3) / 2)
    assert result.f1 == pytest.approx(2 / 3)
    assert result.share_unverified == 2 / 8
    assert result.misses_by_error_type == {
        "label_error": Misses(missed=1, total=1),
        "value_error": Misses(missed=1, total=2),
    }


def test_nothing_to_divide_by_gives_zero(item):
    result = run([item(FALSE, False)])
    assert (result.accuracy, result.balanced_accuracy, result.precision, result.recall, result.f1) == (
        1,
        1,
        0,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("text", "true"), [(f"Hello! {TRUE}", True), (f"{TRUE} {OPEN}", False), ("Hello!", False), ("", False)]
)
def test_an_item_is_true_only_if_all_its_claims_are(item, text, true):
    assert run([item(text, True)]).recall == true


def test_a_caption_is_read_in_order_of_position(item):
    follower = "It was 18% in 2016."
    items = [
        item(follower, True, caption_id="a", position=1),
        item(follower, False, caption_id="b", position=1),
        item("Coal was 17% in 2019.", True, caption_id="b", position=0),
        item(TRUE, True, caption_id="a", position=0),
    ]
    assert run(items).accuracy == 1


@pytest.mark.parametrize(
    "chart",
    [
        {"table": [["Name", "Colour"], ["Sky", "blue"]]},
        {
            "table": None,
            "deplot_output": "Year|2016|2017|2018\n2016|1|2|3\n2017|2|3|4\n2018|3|4|5",
        },
    ],
)
def test_an_unreadable_table_counts_as_unverified(item, chart):
    result = run([item(TRUE, True, **chart)])
    assert (result.items, result.unreadable, result.share_unverified, result.recall) == (1, 1, 1, 0)


def test_units_estimates_and_deplot_readings_are_used(item):
    bare = [["Year", "Solar"], ["2018", "21"], ["2019", "26"]]
    assert (
        item(TRUE, True, table=bare, title="Share", unit="Percent").chart(False).values[0][0].unit.kind
        == "percent"
    )
    near = [item("Solar was 25.8% in 2019.", True)]
    assert run(near, estimated=True).recall == 1
    reading = "TITLE | Share\nYear | Solar\n2018 | 21%\n2019 | 26%"
    assert run([item(TRUE, True, table=None, deplot_output=reading)]).recall == 1


@pytest.mark.parametrize(("printed", "title"), [("TITLE | Share\n", "Share"), ("", "Given")])
def test_a_reading_keeps_its_own_title(item, printed, title):
    reading = f"{printed}Year | Solar\n2018 | 21%\n2019 | 26%"
    assert item(TRUE, True, table=None, deplot_output=reading, title="Given").chart(False).title == title


def test_a_model_is_asked_and_counted(item):
    model = FakeModel(vote("supported"))
    result = run([item(OPEN, True), item(TRUE, True), item(OPEN, True, title="Another")], Pipeline(model))
    assert (result.recall, result.usage.requests) == (1, model.samples)
    with pytest.raises(ModelError):
        run([item(OPEN, True)], Pipeline(FakeModel(RuntimeError("down"))))


def test_parts_go_by_the_charts_key_and_languages_filter(tmp_path):
    rows = [
        {"id": i, "chart_id": f"c{i // 2}", "sentence": "s", "label": True, "language": ["en", "fr"][i % 2]}
        for i in range(40)
    ]
    (tmp_path / "data.jsonl").write_text("\n\n".join(map(json.dumps, rows)))
    held, tune = load(tmp_path, part="held-out"), load(tmp_path, part="tune")
    assert {item.chart_id for item in held} == {f"c{i}" for i in range(20) if zlib.crc32(b"c%d" % i) % 3 == 0}
    assert len(held) + len(tune) == len(load(tmp_path)) == 40
    assert len(load(tmp_path, language="fr")) == 20


@pytest.mark.parametrize("line", [b"{", b"[]", b'{"sentence": "s"}', b"\xff"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "data.jsonl").write_bytes(b'{"sentence": "s", "label": true}\n' + line)
    with pytest.raises(InputError, match="Line 2 of"):
        load(tmp_path)


def test_data_with_no_tables_is_refused(item):
    with pytest.raises(InputError, match="No item has a table"):
        run([item(TRUE, True, table=None)])
