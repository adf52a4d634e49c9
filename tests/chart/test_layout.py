import itertools

import pytest

from chartproof.chart import Chart
from chartproof.errors import InputError

HEADER, BODY = ["Year", "Solar", "Coal"], [["2018", "21", "19"], ["2019", "26", "17"]]


def names(labels):
    return [label.name for label in labels]


@pytest.mark.parametrize(
    "rows",
    [
        [[], HEADER, ["", "", ""], BODY[0], [], BODY[1], []],
        [["", *row, ""] for row in (HEADER, *BODY)],
        [HEADER, BODY[0], HEADER, BODY[1]],
        [HEADER, ["---", ":-:", "--:"], *BODY],
        [HEADER, ["", "-", "-"], *BODY],
        [["Details", "Values", ""], HEADER, *BODY],
        [["", *HEADER], ["0", *BODY[0]], ["1", *BODY[1]]],
        [
            ["Year", "Source", "Value"],
            [2018, "Solar", 21],
            [2018, "Coal", 19],
            [2019, "Solar", 26],
            [2019, "Coal", 17],
        ],
        [
            ["Source", "Year", "Value"],
            ["Solar", 2018, 21],
            ["", 2019, 26],
            ["Coal", 2018, 19],
            ["", 2019, 17],
        ],
    ],
)
def test_an_untidy_table_reads_like_a_clean_one(rows):
    assert Chart.from_rows(rows) == Chart.from_rows([HEADER, *BODY])


def test_lines_around_the_table_are_its_title_and_notes():
    rows = [["Power (TWh)"], ["Northern grid"], [], HEADER, *BODY, ["Source: the grid", "2020"]]
    chart = Chart.from_rows(rows)
    assert (chart.title, chart.notes) == ("Power (TWh)", ("Northern grid", "Source: the grid, 2020"))
    assert chart.to_rows() == [HEADER, *BODY]
    assert Chart.from_rows(rows, title="Output").title == "Output"


@pytest.mark.parametrize(
    "foot",
    [
        [["Source: a survey of 1", "200 adults"]],
        [["Downloaded March 3", "2020"]],
        [[], ["Data: the grid", "2021"]],
    ],
)
def test_a_number_that_a_comma_split_off_a_note_is_no_value(foot):
    chart = Chart.from_rows([HEADER, *BODY, *foot])
    assert (chart.to_rows(), len(chart.notes)) == ([HEADER, *BODY], 1)


@pytest.mark.parametrize(
    "rows",
    [
        [["Paid by", "Sales"], ["Cash", "3000"], ["Credit", "2000"]],
        [["# of rooms", "Homes"], ["One", "30"], ["# of others", "2000"]],
        [["Name", "Power"], ["Source: wind", "30"], ["Source: sun", "20"]],
    ],
)
def test_a_row_that_starts_like_a_note_stays(rows):
    assert Chart.from_rows(rows).to_rows() == rows


def test_group_names_join_the_names_under_them():
    chart = Chart.from_rows(
        [
            ["", "Men", "", "Women", ""],
            ["Town", *["Young", "Old"] * 2],
            ["Ely", 1, 2, 3, 4],
            ["Rye", 5, 6, 7, 8],
        ]
    )
    assert names(chart.columns) == ["Men Young", "Men Old", "Women Young", "Women Old"]


def test_further_text_columns_label_the_row():
    rows = [
        ["City", "People", "Country", "Remarks"],
        ["Oslo", "7", "Norway", ""],
        ["Rome", "28", "Italy", ""],
    ]
    chart = Chart.from_rows(rows)
    assert (chart.detail_names, chart.rows[0].details) == (("Country", "Remarks"), ("Norway", ""))
    assert names(chart.columns) == ["People"]
    assert chart.to_rows() == rows


@pytest.mark.parametrize("ranks", [["1", "2", "3"], ["1", "T2", "T2"], ["1st", "2nd", "3rd"]])
def test_a_rank_is_neither_label_nor_value(ranks):
    body = zip(ranks, ["Ada", "Bo", "Cy"], [9, 7, 7], strict=True)
    chart = Chart.from_rows([["Rank", "Player", "Goals"], *body])
    assert (names(chart.rows), names(chart.columns)) == (["Ada", "Bo", "Cy"], ["Goals"])


def test_year_and_month_columns_are_one_axis():
    chart = Chart.from_rows([["Year", "Month", "Rain"], [2019, 12, 80], [2020, 1, 95]])
    assert (names(chart.rows), names(chart.columns)) == (["December 2019", "January 2020"], ["Rain"])


def test_one_row_of_values_is_labelled_by_its_header():
    assert names(Chart.from_rows([["Yes", "No"], ["60%", "40%"]]).rows) == ["Yes", "No"]


def test_repeated_labels_are_told_apart_by_their_details():
    chart = Chart.from_rows(
        [["City", "State", "People"], ["Salem", "OR", 17], ["Salem", "MA", 4], ["Reno", "NV", 26]]
    )
    assert names(chart.rows) == ["Salem (OR)", "Salem (MA)", "Reno"]
    assert "more than once" in chart.warnings[0]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([["Oslo", "7"], ["Rome", "28"]], "was read as data"),
        ([["Year", "Sales"], ["2018", "1", "200"], ["2019", "1", "300"]], "more cells than the header"),
    ],
)
def test_doubt_about_the_shape_is_shown(rows, said):
    chart = Chart.from_rows(rows)
    assert len(chart.rows) == 2
    assert said in chart.warnings[0]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([], "is empty"),
        ([[""], []], "is empty"),
        ([HEADER], "a header but no numbers"),
        ([["Name", "Town"], ["Ada", "Ely"], ["Bo", "Rye"]], "no numbers"),
        ([HEADER, ["2018", "-", ""]], "no numbers"),
        ("Year,Solar", "type str"),
        ([HEADER, 5], "type int"),
        ([HEADER, ["2018", [21], 19]], "a list or an object"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(rows, said):
    with pytest.raises(InputError, match=said):
        Chart.from_rows(rows)


def test_an_endless_table_is_refused():
    for rows in (itertools.repeat(["a", 1]), [itertools.count()]):
        with pytest.raises(InputError, match="more than 200,000 cells"):
            Chart.from_rows(rows)


def long_table(first="Orléans", *more):
    rows = [[2018, first, 1], [2018, "Cork", 2], [2019, "Orléans", 3], [2019, "Cork", 4]]
    rows += [[2020, "Orléans", 5], [2020, "Cork", 6]]
    return Chart.from_rows([["Year", "Town", "Value"], *rows, *more])


def test_an_accent_that_is_stored_apart_makes_no_other_label():
    assert long_table("Orle\u0301ans") == long_table()


@pytest.mark.parametrize("spelling", ["ORLÉANS", "Orléans."])
def test_one_name_in_two_spellings_is_a_warning(spelling):
    [warning] = long_table(spelling).warnings
    assert f'"{spelling}" and "Orléans"' in warning


def test_a_long_tables_grand_total_is_no_series():
    chart = long_table("Orléans", ["Total", "", 21])
    assert [label.role for label in chart.columns] == ["item", "item", "total"]
    assert (chart.rows[-1].role, chart.to_rows()[-1]) == ("total", ["Total", "", "", "21"])
