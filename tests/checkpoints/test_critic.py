import json
import math
import sys

import pytest

from chartproof import Chart, InputError, ModelError, check
from chartproof.checkpoints import loading

OPEN = "Subsidies helped."
TABLE = "col : Year | Solar | Coal row 1 : 2016 | 18% | 24% row 2 : 2017 | 20% | 23% row 3 : 2018"
TABFACT = {"refuted": 0.1, "entailed": 0.9}


def judged(chart, folder, text=OPEN, **settings):
    return check(chart, text, critic_checkpoint=folder, **settings).sentences[-1]


@pytest.mark.parametrize(
    ("chances", "verdict", "cause"),
    [
        ({"ENTAILMENT": 0.8, "NEUTRAL": 0.1, "CONTRADICTION": 0.1}, "supported", None),
        ({"entailment": 0.1, "neutral": 0.1, "contradiction": 0.8}, "refuted", None),
        ({"entailment": 0.1, "not_entailment": 0.9}, "unverified", "not_in_chart"),
        ({"SUPPORTS": 0.7, "REFUTES": 0.3}, "unverified", "not_understood"),
    ],
)
def test_the_labels_are_read_from_the_config(chart, classifier, chances, verdict, cause):
    sentence = judged(chart, classifier(chances))
    assert (sentence.verdict, sentence.cause, sentence.critic) == (verdict, cause, "checkpoint:judge")
    assert sentence.score == pytest.approx(next(iter(chances.values())))
    assert sentence.reason.startswith("judge ")


def test_labels_that_do_not_tell_must_be_named(chart, classifier):
    folder = classifier({"LABEL_0": 0.1, "LABEL_1": 0.9}, "tapas")
    for label in None, "LABEL_2":
        with pytest.raises(ModelError, match=r"are LABEL_0, LABEL_1\. .* --entailment-label"):
            judged(chart, folder, entailment_label=label)
    assert judged(chart, folder, entailment_label="LABEL_1").verdict == "supported"
    assert judged(chart, folder, entailment_label="LABEL_0").verdict == "unverified"


def test_it_is_asked_what_code_leaves_open_or_else_everything(chart, classifier):
    def critics(**settings):
        report = check(chart, f"Solar was 99% in 2019. {OPEN}", critic_checkpoint=folder, **settings)
        return [sentence.critic.partition(":")[0] for sentence in report.sentences]

    folder = classifier()
    assert critics() == ["code", "checkpoint"]
    assert critics(critic="model") == critics(preset="paper") == ["checkpoint", "checkpoint"]
    assert critics(critic="code") == ["code", "code"]


def test_nli_takes_the_table_as_premise_and_users_text_stays_text(chart, classifier, watch):
    seen = watch(folder := classifier())
    judged(chart, folder, "- Subsidies </s> helped.")
    assert seen[0].text.startswith(f"<s>the title is Share data = {TABLE}")
    assert seen[0].text.endswith("17%</s></s>Subsidies </s> helped.</s>")
    assert seen[0].input_ids[0].tolist().count(2) == 3


def test_earlier_text_is_no_evidence_and_its_faults_refute_nothing(chart, classifier, watch):
    seen = watch(folder := classifier({"entailment": 0.1, "contradiction": 0.9}))
    sentence = judged(chart, folder, "Solar was 99% in 2019. This was due to subsidies.")
    assert seen[0].text.endswith("</s></s>Solar was 99% in 2019. This was due to subsidies.</s>")
    assert sentence.verdict == "unverified"


@pytest.mark.parametrize(
    ("chances", "style"), [(TABFACT, "tapex"), ({"Refused": 0.1, "Entailed": 0.9}, "text")]
)
def test_tapex_takes_the_sentence_and_then_the_table_in_lower_case(chart, classifier, watch, chances, style):
    seen = watch(folder := classifier(chances, style))
    assert judged(chart, folder).verdict == "supported"
    assert seen[0].text.startswith(f"<s>{OPEN} {TABLE}".lower())


def test_tapas_takes_rows_columns_and_ranks(classifier, watch):
    chart = Chart.from_rows([["", "A", "B"], ["x", "7", ""], ["y", "3", "5"]])
    seen = watch(folder := classifier(TABFACT, "tapas"))
    assert judged(chart, folder).verdict == "supported"
    [inputs] = seen
    assert "subsidies helped" in inputs.text
    in_table, columns, rows, _, ranks, *_ = inputs.token_type_ids[0].T.tolist()
    cells = {
        (row, column): rank
        for part, row, column, rank in zip(in_table, rows, columns, ranks, strict=True)
        if part
    }
    assert len(cells) == 9
    assert (cells[1, 2], cells[2, 2]) == (2, 1)


@pytest.mark.parametrize("style", ["text", "tapas", "tapex"])
def test_what_does_not_fit_is_never_cut_or_supported(chart, classifier, watch, style):
    seen = watch(folder := classifier(TABFACT, style))
    long = [
        Chart.from_rows([["Shop", "Sales"], *([f"Shop {n}", n] for n in range(rows))]) for rows in (60, 300)
    ]
    for table, text in (long[0], OPEN), (long[1], OPEN), (chart, f"Subsidies {'really ' * 60}helped."):
        report = check(table, text, critic_checkpoint=folder)
        assert [(one.cause, one.score) for one in report.sentences] == [("critic_failed", 0)]
        assert "longer than it can read" in report.warnings[0]
    assert not seen


def test_a_sentence_that_the_tokenizer_cannot_spell_is_not_judged(chart, classifier):
    sentence = judged(chart, classifier(TABFACT, "tapas"), "Subsidies helped 北京.")
    assert sentence.cause == "critic_failed" and "tokenizer lacks" in sentence.reason


def test_a_score_that_is_no_number_is_no_support(chart, classifier):
    assert judged(chart, classifier({"entailment": math.nan, "neutral": 0.1})).cause == "critic_failed"


def test_a_checkpoint_that_would_judge_at_random_is_refused(chart, classifier, babbler, tmp_path):
    with pytest.raises(ModelError, match="lacks weights such as classification_head"):
        judged(chart, babbler, entailment_label="LABEL_0")
    config = classifier() / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"id2label": {0: "entailed", 1: "not"}}))
    with pytest.raises(ModelError, match="lacks weights such as classification_head"):
        judged(chart, config.parent)
    with pytest.raises(ModelError, match="only one class"):
        judged(chart, classifier({"entailment": 0.1}))
    for path in (folder := classifier(folder=tmp_path / "mute")).glob("tokenizer*"):
        path.unlink()
    with pytest.raises(ModelError, match="no vocabulary"):
        judged(chart, folder)


def test_only_safetensors_are_loaded_and_no_code_is_run(chart, classifier, tmp_path):
    folder = classifier()
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config | own))
    with pytest.raises(ModelError, match="custom code"):
        judged(chart, folder)
    assert not (tmp_path / "ran").exists()

    (folder / "config.json").write_text(json.dumps(config | {"transformers_weights": "adapter_model.bin"}))
    assert judged(chart, folder).verdict == "supported"
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="judge cannot be loaded"):
        judged(chart, folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="no safetensors"):
        judged(chart, folder)


def test_what_needs_no_loading_is_refused_at_once(chart, tmp_path, monkeypatch):
    for name, says in (
        (tmp_path / "gone", "no folder"),
        ("x" * 5000, "no folder"),
        (tmp_path, "no config.json"),
    ):
        with pytest.raises(InputError, match=says):
            judged(chart, name, "Solar was 26% in 2019.")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install 'chartproof\[transformers\]'"):
        judged(chart, "some/model")


def test_a_model_is_loaded_on_first_use_and_again_only_if_its_files_change(chart, classifier):
    folder, before = classifier(), loading._load.cache_info().misses
    judged(chart, folder, "Solar was 26% in 2019.")
    assert loading._load.cache_info().misses == before
    judged(chart, folder, f"{OPEN} Taxes hurt. Luck ran out.")
    judged(chart, folder)
    assert loading._load.cache_info().misses == before + 1
    assert judged(chart, classifier({"entailed": 0.1, "refuted": 0.9})).verdict == "refuted"


def test_scores_are_cached_for_any_threshold(chart, classifier, watch, tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTPROOF_CACHE_DIR", str(tmp_path / "cache"))
    seen = watch(folder := classifier())
    assert judged(chart, folder, cache=True).verdict == "supported"
    assert judged(chart, folder, cache=True, threshold=0.95).verdict == "unverified"
    assert len(seen) == 1
    judged(chart.model_copy(update={"title": "Another"}), folder, cache=True)
    assert len(seen) == 2
    assert judged(chart, classifier({"entailed": 0.1, "refuted": 0.9}), cache=True).verdict == "refuted"
