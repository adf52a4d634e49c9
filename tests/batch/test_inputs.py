import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartproof import InputError, read
from chartproof.batch import inputs as module
from chartproof.batch.inputs import Inputs
from chartproof.batch.jobs import Task

TABLE = '[["City","Share"],["Zürich",2.50],["Bern",1.234]]'
LINES = f'{{"id":"a","title":"Größe","table":{TABLE}}}\n{{"id":2,"table":{TABLE}}}\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def items(*names, **defaults):
    return list(Inputs(Task(**defaults), Path("charts/out.json")).read(names))


def listed(content, **defaults):
    Path("in.jsonl").write_bytes(content.encode() if isinstance(content, str) else content)
    return items("in.jsonl", **defaults)


def make(*names):
    for name in map(Path, names):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.write_text("x")


def test_a_folder_gives_its_charts_in_order_and_counts_the_rest():
    charts = ["charts/a.CSV", "charts/b.png", "charts/sub/c.json"]
    others = [".a.csv", ".git/a.csv", "~$a.xlsx", "out.json", "notes.txt", "data.jsonl", "LICENSE"]
    make(*reversed(charts), *(f"charts/{name}" for name in others))
    Path("charts/loop").symlink_to(".")
    inputs = Inputs(Task(), Path("charts/out.json"))
    found = list(inputs.read(["./charts/", "charts/out.json"]))
    assert [(item.id, item.task.image) for item in found] == [(name, "png" in name) for name in charts]
    assert inputs.left_out == {".txt": 1, ".jsonl": 1, "no suffix": 1}


def test_a_file_that_cannot_be_read_is_one_error():
    make(os.fsdecode(b"charts/caf\xe9.csv"))
    os.mkfifo("charts/pipe.csv")
    latin, pipe, missing = items("charts", "missing.png")
    assert latin.id.encode() and Task.model_validate_json(latin.task.model_dump_json()).file.is_file()
    assert "not a file" in pipe.error
    assert "No such file" in missing.error


def test_each_sheet_of_a_workbook_is_an_input_of_its_own():
    make("book.xlsx")
    sales, costs = items("book.xlsx#Sales", "book.xlsx#Costs")
    assert (sales.id, sales.task.file) == ("book.xlsx#Sales", Path("book.xlsx#Sales"))
    assert sales.digest != costs.digest


@pytest.mark.parametrize("name", ["chrats", "missing.jsonl", ""])
def test_a_missing_folder_or_list_is_refused(name):
    with pytest.raises(InputError, match="Check the path"):
        items(name)


def test_a_line_overrides_the_flags_and_keeps_its_numbers_as_written():
    first, second = listed(LINES, title="Flag", language="fr")
    assert (first.id, first.task.title, first.task.language) == ("a", "Größe", "fr")
    assert (second.id, second.task.title) == (2, "Flag")
    assert read(first.task.data).to_rows()[1:] == [["Zürich", "2.50"], ["Bern", "1.234"]]


def test_a_path_is_relative_to_its_list_and_a_table_comes_first():
    make("set/images/a.png")
    lines = [
        {"image": "images/a.png", "table": None, "title": None, "sentence": "It rose.", "label": True},
        {"image": "images/gone.png", "table": "a,1\nb,2", "text": ""},
    ]
    Path("set/data.jsonl").write_text("\n".join(map(json.dumps, lines)))
    image, table = items("set/data.jsonl")
    assert (image.id, image.task.file, image.task.text) == (
        "set/data.jsonl:1",
        Path("set/images/a.png"),
        "It rose.",
    )
    assert (table.task.file, table.task.data, table.task.text) == (None, b"a,1\nb,2", "")


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", "\r"),
        LINES.replace('"id"', '"ID"').replace('"title"', '"Title "'),
        LINES.replace("\n{", "\n\ufeff{").rstrip(),
        LINES.replace('"id"', '"note": 1, "id"').replace(",[", ", ["),
    ],
)
def test_a_list_as_people_save_it_is_the_same_list(content):
    def essence(found):
        return [(item.id, item.task, item.digest) for item in found]

    assert essence(listed(content)) == essence(listed(LINES))


def test_another_encoding_must_be_named():
    assert "--encoding" in listed(LINES.encode("cp1252"))[0].error
    assert listed(LINES.encode("cp1252"), encoding="cp1252")[0].task == listed(LINES)[0].task


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ('{"id": "x", "table": [[', "not JSON"),
        ("42", "not a JSON object"),
        ('{"id": ["x"], "table": [[1]]}', "id must be"),
        ('{"id": "x", "tabel": [[1]]}', "no chart"),
        ('{"table": 5}', "list of rows"),
        ('{"image": ["a.png"]}', "file's path"),
        ('{"image": "https://charts.invalid/a.png"}', "nothing is fetched"),
        ('{"image": "a\\u0000.png"}', "Cannot read"),
        ('{"image": "a\\ud800.png"}', "Cannot read"),
        pytest.param('{"image": "' + "a" * 1000 + '.png"}', "too long", id="name"),
        ('{"table": [[1]], "text": ["a"]}', "text must be"),
        ('{"table": [[1]], "title": "\\ud800"}', "not valid Unicode"),
        ('{"table": [[1]], "estimated": "no"}', "true or false"),
        pytest.param('{"table": ' + "[" * 2000 + "]" * 2000 + "}", "nested", id="deep"),
        pytest.param('{"table": "' + "x" * 20_000 + '"}', "longer than", id="long"),
    ],
)
def test_a_bad_line_names_its_fault_and_spares_the_others(line, says, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", 5000)
    *_, bad, good = listed(f'{LINES}{line}\n{{"id": "z", "table": {TABLE}}}')
    assert says in bad.error
    assert (good.id, good.place, good.error) == ("z", "in.jsonl:4", None)


def test_a_json_array_is_refused_as_a_whole():
    with pytest.raises(InputError, match="one JSON object a line"):
        listed(json.dumps([{"id": "a"}], indent=2))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(max_size=2), parts, max_size=2),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(["id", "table", "image", "title", "language", "text"]), VALUES))
def test_any_object_is_a_task_or_an_error(fields):
    item = Inputs(Task(), Path("out"))._line(json.dumps(fields), "in.jsonl:1", Path("nowhere"))
    assert (item.task is None) != (item.error is None)
    assert f"{item.id}{item.error}".encode()
    if item.task:
        assert Task.model_validate_json(item.task.model_dump_json()) == item.task
