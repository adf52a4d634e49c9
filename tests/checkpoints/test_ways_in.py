import json
import shutil

from fastapi.testclient import TestClient

from chartproof import Pipeline
from chartproof.batch.jobs import Task
from chartproof.batch.order import Order
from chartproof.server import create_app
from chartproof.settings import Settings

OPEN = "Subsidies helped."


def order(**settings):
    return Order(Settings.load(**settings), remote=False, language="en")


def test_the_command_names_the_critic_and_prints_nothing_else(cli, chart, classifier, tmp_path):
    (table := tmp_path / "table.csv").write_text(chart.to_csv())
    folder = classifier({"LABEL_0": 0.1, "LABEL_1": 0.9}, "tapas")
    assert cli("check", table, OPEN, "--critic-checkpoint", folder).status == 3
    result = cli("check", table, OPEN, "--critic-checkpoint", folder, "--entailment-label", "LABEL_1")
    assert result.status == 0 and "Reason: judge " in result.out
    assert all(line.startswith("chartproof: warning") for line in result.err.splitlines())


def test_the_server_does_not_tell_where_the_folder_is(energy_rows, classifier, tmp_path):
    with TestClient(create_app(Pipeline(critic_checkpoint=classifier())), "http://127.0.0.1") as client:
        reply = client.post("/v1/check", json={"table": energy_rows, "text": OPEN})
    assert reply.json()["sentences"][0]["critic"] == "checkpoint:judge"
    assert str(tmp_path) not in reply.text


def test_a_batch_gives_checkpoints_to_the_one_process_that_holds_heavy_models():
    assert not order().job(Task()).reads_locally
    assert order(writer_checkpoint="some/model").job(Task()).reads_locally
    assert order(critic_checkpoint="some/model").job(Task()).reads_locally


def test_a_recipe_counts_a_folder_by_what_it_holds(classifier, tmp_path):
    assert order(critic_checkpoint="some/model").recipe == {"critic_checkpoint": "some/model"}
    first = order(critic_checkpoint=classifier()).recipe
    copy = shutil.copytree(tmp_path / "judge", tmp_path / "copy")
    (copy / "optimizer.pt").write_text("no part of the model")
    assert order(critic_checkpoint=copy).recipe == first
    assert order(critic_checkpoint=classifier({"entailed": 0.5, "refuted": 0.5})).recipe != first


def test_a_recipe_leaves_out_hidden_folders(tmp_path):
    (tmp_path / ".git").mkdir()
    before = order(prompt_folder=tmp_path).recipe
    (tmp_path / ".git" / "HEAD").write_text("moves with every commit")
    assert order(prompt_folder=tmp_path).recipe == before


def test_an_evaluation_records_the_checkpoint(cli, energy_rows, classifier, tmp_path):
    items = ({"table": energy_rows, "sentence": OPEN, "label": label} for label in (True, False))
    (data := tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, items)))
    command = "eval", "critic", data, "--out", tmp_path / "run", "--json"
    assert json.loads(cli(*command, "--critic-checkpoint", classifier()).out)["precision"] == 0.5
    assert "critic_checkpoint was" in cli(*command).err
