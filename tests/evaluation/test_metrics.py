import sys

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from chartproof import InputError, Pipeline
from chartproof.evaluation import run
from chartproof.evaluation.classification import auc_statistic, kendall_tau, rate_statistics
from chartproof.evaluation.overlap import corpus_statistics, open_bleurt
from chartproof.evaluation.parent import parent
from chartproof.testing import FakeModel, vote


@settings(max_examples=20)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.25, 0.5, 1]), st.integers(0, 3)), max_size=20))
def test_weighted_figures_match_scikit_learn_on_repeated_items(rows):
    labels, scores, counts = map(np.array, zip((True, 1, 1), (False, 0.5, 1), *rows, strict=True))
    true, passed = labels.repeat(counts), (scores > 0.3).repeat(counts)
    for name, statistic in rate_statistics(labels, scores > 0.3).items():
        assert statistic(counts) == pytest.approx(getattr(metrics, f"{name}_score")(true, passed))
    auc = metrics.roc_auc_score(true, scores.repeat(counts))
    assert auc_statistic(labels, scores)(counts) == pytest.approx(auc)


def test_weighted_overlap_matches_sacrebleu_on_repeated_items():
    texts = ["Solar rose to 26% in 2019.", "Coal fell a lot in that time.", "No reference."]
    references = ["Solar rose to 26% by 2019.", "Coal fell a lot."]
    own = corpus_statistics(texts, [references[:1], references[1:], []], tokenize="13a")
    repeated = [texts[0], *texts[:2]], [[references[0], *references]]
    weights = np.array([2.0, 1, 5])
    assert own["bleu"](weights) == pytest.approx(sacrebleu.corpus_bleu(*repeated).score / 100)
    assert own["chrf"](weights) == pytest.approx(sacrebleu.corpus_chrf(*repeated).score / 100)


def test_kendalls_tau_c_on_a_worked_example():
    # Three pairs agree and one does not: 2 × (3 − 1) / (4² × (2 − 1) / 2).
    assert kendall_tau([True, True, False, False], [1, 0.25, 0.5, 0]) == pytest.approx(0.5)


def test_parent_on_a_worked_example():
    rows = [["City", "Rain"], ["New York", "7"], ["Oslo", "9"]]
    text, reference = "Oslo had 9 in York", "Oslo had 9 in May"
    # The reference lacks each last n-gram, of which the table has 1, 1/2, 2/3 and 2/4 of the words.
    precision = (5 / 5 * 3.5 / 4 * (2 + 2 / 3) / 3 * 1.5 / 2) ** (1 / 4)
    # The reference's n-grams weigh 2, 3/2, 4/3 and 3/4, of which "9 in may" and "had 9 in may" are missed.
    reference_recall = (1 * 1 * (1 / (4 / 3)) * (0.5 / 0.75)) ** (1 / 4)
    table_recall = (1 / 2 + 0 + 1 + 1) / 4
    recall = (reference_recall * table_recall) ** (1 / 2)
    assert parent(text, [reference], rows) == pytest.approx(2 * precision * recall / (precision + recall))
    assert parent(text, ["Oslo was dry all year", reference], rows) == parent(text, [reference], rows)
    assert parent("", [reference], rows) == 0


def test_parent_smooths_only_the_longer_n_grams():
    rows = [["City", "Rain"], ["Oslo", "9"]]
    assert parent("nothing to see here", ["Oslo had 9"], rows) == 0
    # The header's "rain" is entailed. No 2-gram is shared, and the text has no 3-gram or 4-gram.
    precision = (1 * 1 * 1e-5 * 1e-5) ** (1 / 4)
    # The reference's one word is missed, so its recall is 1e-5, though it has no longer n-gram to miss.
    recall = (1e-5 * 1 / 2) ** (1 / 2)
    assert parent("Oslo rain", ["9"], rows) == pytest.approx(2 * precision * recall / (precision + recall))


def test_all_votes_are_cast_for_the_sweep_and_the_correlations(jsonl, claims, evaluate, tmp_path):
    def ballots():
        yes = [4, 3, 2, 0, 4, 1]  # of four, for sentences that are true and false in turn
        return FakeModel([vote("supported" if n < count else "refuted") for count in yes for n in range(4)])

    data = jsonl([claim | {"caption_id": claim["id"], "summary": claims[0]["sentence"]} for claim in claims])
    result = run("critic", data, Pipeline(model := ballots(), votes=4, concurrency=1))
    assert (model.samples, result.auc, result.keep_all.f1) == (24, pytest.approx(8 / 9), 2 / 3)
    assert (result.pearson, result.pearson_p) == pytest.approx((0.5**0.5, 0.1161), abs=1e-4)
    assert [(point.threshold, point.precision) for point in result.sweep] == [
        (0, 3 / 5),
        (0.25, 3 / 4),
        (0.5, 2 / 3),
        (0.75, 1),
    ]
    assert result.by_caption["all"].kendall_tau == pytest.approx(7 / 9)
    assert result.with_references["bleu"].accuracy == result.with_references["parent"].auc == 1
    early = run("critic", data, Pipeline(model := FakeModel(vote("refuted")), votes=4), stop_early=True)
    assert (model.samples, early.auc, early.sweep, early.by_caption) == (6, None, [], {})
    assert "bleu over" in evaluate("critic", data, "--plot", tmp_path / "curve.svg").out
    assert "<svg" in (tmp_path / "curve.svg").read_text()


def test_a_forms_export_is_read_with_its_extra_fields_and_with_no_extra(tmp_path, monkeypatch):
    line = '{"sentence": "Oslo was 7.", "label": true, "table": [["", "n"], ["Oslo", 7], ["Rome", 2]], %s}'
    (path := tmp_path / "ratings.jsonl").write_text(line % '"model": {}, "folder": 1, "rater": "x"', "utf-16")
    monkeypatch.setitem(sys.modules, "sklearn", None)
    result = run("critic", path)
    assert (result.accuracy, result.auc) == (1, None) and "chartproof[eval]" in result.warnings[0]


def test_ratings_of_an_unknown_version_are_refused(jsonl, claims, evaluate):
    rating = claims[0] | {"version": 1, "relevant": None, "grammatical": True}
    assert run("critic", jsonl([rating, claims[1] | {"version": 7}])).items == 2  # the 7 is the data's own
    done = evaluate("critic", jsonl([rating, rating | {"version": 2}]))
    assert done.status == 2 and "Line 2" in done.err and "version 2 of the format" in done.err


@pytest.mark.slow
def test_bleurt_is_the_checkpoints_output_for_the_reference_and_the_text(tmp_path):
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "solar", "rose", "fell"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    torch.manual_seed(0)
    model = BertForSequenceClassification(
        BertConfig(vocab_size=8, num_labels=1, initializer_range=1.0, **sizes)
    )
    model.eval().save_pretrained(tmp_path)
    BertTokenizer(vocab={word: place for place, word in enumerate(words)}).save_pretrained(tmp_path)
    ids, segments = torch.tensor([[2, 5, 6, 3, 7, 3]]), torch.tensor([[0, 0, 0, 0, 1, 1]])
    expected = model(ids, token_type_ids=segments).logits.item()
    assert open_bleurt(str(tmp_path))("fell", ["solar rose"]) == pytest.approx(expected)
    (tmp_path / "bleurt_config.json").write_text("{}")
    with pytest.raises(InputError, match="google-research/bleurt"):
        open_bleurt(str(tmp_path))
