import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.evaluation.rms import rms_f1

TRUE = [["Year", "Solar", "Coal"], ["2018", "20%", "40%"], ["2019", "1,000", "-"]]


def test_a_worked_example():
    read = [["Entity", "SOLAR", "Coat"], ["2018", "21", "40"], ["2019", "900", "7"]]
    # "2018 solar" is 5% off, "2018 coat" is one edit in nine away, 900 is a tenth off, and 7 has no partner.
    assert rms_f1(read, TRUE) == pytest.approx(2 * (0.95 + 8 / 9 + 0) / (4 + 3))


@pytest.mark.parametrize(
    ("read", "score"),
    [
        ([["", "Value"], ["Oslo", "3000000"], ["Rome", "0"]], 1),  # a lone series' name does not count
        ([["", "Oslo", "Rome"], ["Value", "3", "0"]], 1),  # transposed, and in millions
        ([["", "Value"], ["Oslo", "3000000000"], ["Rome", "0"]], 0.5),  # a reading is never scaled down
        ([["", "Value"], ["Oslo", "3"], ["Rome", "0.001"]], 0.5),
        ([["", "Value"], ["Osma", "3"], ["Rome", "0"]], 0.5),  # half of the key differs
        ([["", "Value"], ["Oslo", "3"], ["Rome", "nan"]], 2 / 3),
        ([["", "Value"], ["Oslo", "3"], ["Rome", "high"]], 0.5),
        ([["", "Value"], ["Oslo", "3"], ["Oslo", "3"]], 0.5),  # one to one
        ([["", "Value"]], 0),
        ([], 0),
    ],
)
def test_readings_of_one_series(read, score):
    assert rms_f1(read, [["City", "People"], ["Oslo", "3,000,000"], ["Rome", "0"]]) == pytest.approx(score)


def test_one_scale_holds_for_the_whole_table():
    true = [["", "n"], ["Oslo", "3000"], ["Rome", "5"]]
    assert rms_f1([["", "n"], ["Oslo", "3"], ["Rome", "5"]], true) == 0.5


def test_the_matching_is_optimal_where_a_greedy_one_is_not():
    true = [["", "n"], ["aaaaaaaaaa", "1"], ["aaaaaabbbb", "2"]]
    read = [["", "n"], ["aaaaaaaaab", "2"], ["ccaaaaaaaa", "1"]]
    assert rms_f1(read, true) == pytest.approx((0.7 + 0.8) / 2)


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=2, max_size=6), st.data())
def test_order_and_orientation_do_not_count(values, data):
    body = [[f"row {place}", str(a), str(b)] for place, (a, b) in enumerate(values)]
    header = ["", "North", "South"]
    shuffled = [header, *data.draw(st.permutations(body))]
    assert rms_f1(shuffled, [header, *body]) == 1
    assert rms_f1(list(zip(*shuffled, strict=True)), [header, *body]) == 1
    assert rms_f1(shuffled[:-1], [header, *body]) < 1
