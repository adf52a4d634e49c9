import json

import pytest

from chartproof import Chart, ModelError, ledger, loop, summarize
from chartproof.checkpoints.seq2seq import Generation, Sample, Seq2Seq
from chartproof.localize.dialog import systems
from chartproof.localize.dialog.acts import Action, Turn, Value
from chartproof.testing import FakeModel
from chartproof.writers.checkpoint import CheckpointWriter, source_of


def generate(folder, *arguments, max_tokens=None, **options):
    return loop.run(Seq2Seq(str(folder), max_tokens).generate(*arguments, **options))


class Scripted:
    def __init__(self, *samples, read_all=True, knew_all=True):
        self.generation = Generation(list(samples), read_all, knew_all)

    async def generate(self, *arguments, **options):
        return self.generation


def test_the_inputs_that_users_train_on_never_change():
    chart = Chart.from_rows(
        [["Year", "A", "B"], ["2018", "1,200", ""], ["2019", "7", "8"]], title="Sales\n(€)"
    )
    assert source_of(chart) == (
        "summarize: the title is Sales (€) data = col : Year | A | B "
        "row 1 : 2018 | 1,200 | - row 2 : 2019 | 7 | 8"
    )
    actions = [
        Action(act="OFFER", slot="movie", values=[Value(text="Up"), Value(text="Us")]),
        Action(act="REQUEST", slot="city"),
        Action(act="REQ_MORE"),
    ]
    assert systems.source_of(Turn(language="fr", service="Movies_1", actions=actions)) == (
        "say in French: Movies_1 OFFER ( movie = Up | Us ) REQUEST ( city ) REQ_MORE"
    )


def test_samples_differ_and_repeat_and_leave_the_callers_seed_alone(babbler):
    import torch

    state = torch.get_rng_state()
    first = generate(babbler, "a", 6, temperature=0.7)
    assert len(first.samples) == 6 and len(set(first.samples)) > 1
    assert all(sample.finished for sample in first.samples)
    assert torch.equal(state, torch.get_rng_state())
    torch.rand(1)
    assert generate(babbler, "a", 6, temperature=0.7) == first
    assert len(generate(babbler, "a", 6, max_tokens=4).samples) == 1


def test_a_sample_that_meets_the_limit_is_not_finished(babbler):
    samples = generate(babbler, "a", 20, temperature=1, max_tokens=5).samples
    assert {(len(sample.text) < 4, sample.finished) for sample in samples} == {(True, True), (False, False)}


def test_drafts_go_through_the_critic_and_the_language_model_writes_none(chart, babbler, watch):
    seen = watch(babbler, "seq2seq")
    summary = summarize(
        chart, writer_checkpoint=babbler, candidates=3, model=(model := FakeModel("")), critic="code"
    )
    assert [one.text for one in seen] == [f"<s>{source_of(chart)}</s>"]
    assert len(summary.candidates) == 3 + 1 and not model.calls
    assert "No sentence of any draft was supported" in summary.warnings[-1]


def test_a_long_table_is_cut_with_a_warning(babbler):
    chart = Chart.from_rows([["Shop", "Sales"], *([f"Shop {n}", n] for n in range(40))])
    assert "only the first rows" in summarize(chart, writer_checkpoint=babbler, candidates=1).warnings[0]


def test_a_checkpoint_of_another_kind_is_refused(chart, classifier):
    with pytest.raises(ModelError, match="judge cannot be loaded as a seq2seq model"):
        summarize(chart, writer_checkpoint=classifier(style="tapas"))


@pytest.mark.parametrize(
    ("length", "drafts"),
    [("short", ["It rose. It fell.", "It rose."]), ("alt", ["It rose.", "It rose."])],
)
def test_a_draft_is_its_whole_sentences(chart, length, drafts):
    samples = [("It rose. It fell.", True), ("It rose. It was 2", False), ("It was 2", False), ("", True)]
    writer = CheckpointWriter(Scripted(*(Sample(*one) for one in samples)), temperature=1, length=length)
    with ledger.recording() as entries:
        assert loop.run(writer.write(chart, 4)) == drafts
    assert entries.warnings == [
        "1 draft failed: the reply was cut off at the token limit.",
        "1 draft failed: the reply held no sentence.",
    ]


@pytest.mark.parametrize(
    ("model", "text", "says"),
    [
        (Scripted(Sample("Oui", False)), None, "cut off"),
        (Scripted(Sample("", True)), None, "empty"),
        (Scripted(Sample("Oui.", True), read_all=False), None, "longer than"),
        (Scripted(Sample("Oui.", True), knew_all=False), "Oui.", "tokenizer lacks"),
    ],
)
def test_d2t_tells_what_went_wrong(model, text, says):
    turn = Turn(language="fr", service="", actions=[Action(act="REQ_MORE")])
    with ledger.recording() as entries:
        said = loop.run(systems.FineTuned(model).say(turn))
    assert (said and said.text) == text and says in entries.warnings[0]


def test_d2t_is_evaluated_and_a_saved_run_knows_its_checkpoint(cli, sgd, babbler, tmp_path):
    command = "eval", "dialog", sgd, "--lang", "fr", "--d2t-checkpoint", babbler, "--max-tokens", 4
    result = cli(*command, "--out", tmp_path / "run", "--json")
    assert {scores["system"] for scores in json.loads(result.out)["scores"]} == {"d2t", "tmpl", "inflect"}
    (babbler / "generation_config.json").write_text("{}")
    assert "d2t_checkpoint was xxh3:" in cli(*command, "--out", tmp_path / "run").err
