"""The outputs here are made up, in the shapes that the model writes."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartproof.derender.deplot.confidence import Token
from chartproof.derender.deplot.model import MAX_TOKENS, take_table
from chartproof.derender.deplot.output import WORDING, parse
from chartproof.errors import ChartproofError, InputError, ModelError

BREAK = " <0x0A> "
FRUIT = [["Fruit", "Crates"], ["Figs", "12"], ["Plums", "7"]]
YEARS = "Year | Sales; 2019 | 12; 2020 | 15; 2021 | 11"


def written(table):
    return table.replace("; ", BREAK)


def tokens(output, **probabilities):
    """One token a digit, word or mark, as the model splits them. Those not named are certain."""
    pieces = re.findall(r"<0x..>| ?[A-Za-z]+| ?\||.", output)
    return [Token(piece, probabilities.get(f"p_{piece.strip()}", 1.0)) for piece in pieces]


def read(table, **probabilities):
    return parse(written(table), tokens=tokens(written(table), **probabilities))


def causes(chart):
    return {cause for cause, text in WORDING["warnings"].items() if text in chart.warnings}


@pytest.mark.parametrize(
    "output",
    [
        "Fruit | Crates <0x0A> Figs | 12 <0x0A> Plums | 7",
        "Fruit | Crates<0x0A>Figs | 12<0x0A>Plums | 7",
        "TITLE |  \n Fruit | Crates \n Figs | 12 \n Plums | 7</s>",
        "<pad> Fruit | Crates <0x0A> Figs | 12.0 <0x0A> Plums | 7. <0x0A> ",
        "Fruit | Crates <0x0A> Figs | 12.00 <0x0A> Plums<0x0A>Fruit | 7.00",
    ],
)
def test_each_spelling_gives_the_same_table(output):
    chart = parse(output)
    assert (chart.title, chart.to_rows(), chart.warnings) == ("", FRUIT, [])


def test_the_title_gives_the_unit_unless_the_caller_has_one():
    output = written("TITLE | Harvest<0x0A>share (%); Fruit | Crates; Figs | 12; Plums | 7")
    assert parse(output).title == "Harvest share (%)"
    assert parse(output).values[0][0].unit.kind == "percent"
    assert parse(output, title="Sales in million euros").values[0][0].amount == 12e6


def test_wrapped_labels_are_joined_and_bytes_are_decoded():
    chart = read(" | CO<0xE2><0x82><0x82><0x0A>emitted; North<0x0A>coast | 4; South | 6")
    assert chart.to_rows() == [["", "CO₂ emitted"], ["North coast", "4"], ["South", "6"]]


def test_a_gap_is_no_zero_and_no_fault():
    chart = read("Year | Figs | Plums; 2019 | nan | 3; 2020 | 5 | -; 2021 | 6 | 4")
    assert [[value and value.number for value in row] for row in chart.values] == [
        [None, 3],
        [5, None],
        [6, 4],
    ]
    assert chart.warnings == []


@pytest.mark.parametrize(
    "header", ["Characteristic | Value", "Entity | Value", "Year | nan", " | ", "Figs | "]
)
def test_invented_headers_are_dropped_without_costing_a_row(header):
    chart = read(f"{header}; Figs | 12; Plums | 7")
    assert (chart.to_rows(), chart.warnings) == ([["", ""], *FRUIT[1:]], [])


def test_a_header_that_the_model_doubts_is_dropped():
    assert read("Country | Crates; Figs | 12; Plums | 7", p_Country=0.6).to_rows()[0] == ["", "Crates"]
    assert read("Fruit | Crates; Figs | 12; Plums | 7", p_Crates=0.3).to_rows()[0] == ["Fruit", ""]


@pytest.mark.parametrize(
    "table",
    [
        "Figs | 60%; Plums | 40%",
        "Figs<0x0A>60% | 60%; Plums<0x0A>40% | 40%",
        "Figs: 60% | 60; Plums: 40% | 40",
    ],
)
def test_a_pie_keeps_its_first_slice(table):
    chart = read(f"TITLE | Harvest; {table}")
    assert (chart.to_rows()[1:], chart.warnings) == ([["Figs", "60%"], ["Plums", "40%"]], [])


def test_numbers_in_labels_replace_the_cells_only_in_a_pie():
    pie = read("TITLE | Harvest; Figs: 60.2 | 0.002; Plums: 31 | 0.0009")
    assert (pie.to_rows()[1:], causes(pie)) == ([["Figs", "60.2"], ["Plums", "31"]], {"from_labels"})
    bars = read("Step | Days; Phase: 1 | 30; Phase: 2 | 45")
    assert (bars.to_rows()[1:], bars.warnings) == ([["Phase: 1", "30"], ["Phase: 2", "45"]], [])


def test_only_digits_copied_with_certainty_are_exact():
    assert not read(YEARS).estimated
    assert not read(YEARS, p_9=0.5).estimated  # only a label has this digit
    assert read(YEARS, p_5=0.99).estimated
    assert parse(written(YEARS)).estimated  # without tokens, nothing shows that the values were printed


def test_wavering_over_leading_digits_is_a_warning():
    assert causes(read(YEARS, p_2=0.2, p_5=0.2)) == set()
    assert causes(read("Fruit | Share; Figs | 0.05; Plums | 0.07", p_5=0.5)) == {"unsure"}
    assert causes(read(YEARS, p_1=0.6)) == {"unsure"}


def test_a_line_read_at_its_ticks_is_a_warning():
    table = "Year | Sales; 2000 | 13; 2010 | 15; 2020 | 11"
    assert causes(read(table, p_5=0.8)) == {"ticks"}
    assert causes(read(table)) == set()


@pytest.mark.parametrize(
    ("cause", "table"),
    [
        ("loop", "Fruit | Crates; Figs | 12" + "; Plums | 7" * 20),
        ("ragged", "Year | Figs | Plums; 2019 | 1 | 2; 2020 | 3"),
        ("ragged", "Year | Figs; 2019 | 1 | 2; 2020 | 3"),
        ("garbled", "Fruit | Crates; Figs | 12; Plums | 7; Pears | Pears"),
        ("from_labels", "Figs<0x0A>60% | 1%; Plums<0x0A>40%"),
        ("square", " | Figs | Plums; Figs | 1 | 2; Plums | 3 | 4"),
        ("duplicates", "Fruit | Crates; Figs | 12; Plums | 7; Figs | 9"),
        ("duplicates", "Year | Figs | Figs; 2019 | 1 | 2; 2020 | 3 | 4"),
        ("unlabelled", "Fruit | Crates; Figs | 12;  | 7"),
        ("stray_label", "TITLE | Harvest; Fruit | Crates; Harvest | 12; Plums | 7"),
        ("stray_label", "Fruit | Crates; Generate underlying data table | 12; Plums | 7"),
        ("values_in_header", " | Figs | 40.56 | Plums; 2019 | 1 | 2 | 3; 2020 | 4 | 5 | 6"),
        ("values_in_header", " | 12; Plums | 7; Pears | 9"),
        ("values_in_header", "Figs | Figs<0x0A>20%; Plums | 70%; Pears | 10%"),
        ("disordered", "Year | Sales; 2019 | 12; 2021 | 15; 2020 | 11"),
        ("disordered", "Age | People; 20 | 1; 10 | 2; 30 | 3"),
        ("flat", "Fruit | Crates; Figs | 5; Plums | 5; Pears | 5"),
        ("flat", "Fruit | Crates; Figs | 5"),
        ("filler", " | Old | New; A | 0 | 1; B | 0 | 2; C | 0 | 3; D | 0 | 4"),
        ("filler", " | Old | New; A | 1 | 1; B | 2 | 2; C | 3 | 3; D | 4 | 4"),
        ("slices", "Figs | 50%; Plums | 20%; Pears | 10%"),
        ("slices", "Entity | Value; Figs | 80%; Plums | 60%"),
    ],
)
def test_a_broken_reading_is_never_confident(cause, table):
    chart = read(table)
    assert causes(chart) == {cause}
    assert chart.estimated


@pytest.mark.parametrize(
    "table",
    [
        "Year | Rain; 2021 | 15; 2019 | 12; 2020 | 11",  # ranked bars
        "Team | Goals; Ajax | 2; Porto | 2",
        "Fruit | Liked by; Figs | 80%; Plums | 60%",
        "Figs | 34%; Plums | 33%; Pears | 32%",
        "Fruit | 2019 | 2020* | Target; Figs | 1 | 2 | 3; Plums | 4 | 5 | 6",
        " | 10 | 20; Figs | 1 | 2; Plums | 4 | 5",
        "Year | Crates; " + "; ".join(f"{1990 + i} | {5 + (i > 25)}" for i in range(30)),
    ],
)
def test_an_unusual_but_sound_reading_has_no_warning(table):
    chart = read(table)
    assert (chart.warnings, chart.estimated) == ([], False)


def test_an_unfinished_reading_loses_the_row_that_was_cut():
    chart = parse(written("Fruit | Crates; Figs | 12; Plums | 7; Pears | 1"), finished=False)
    assert (chart.to_rows(), causes(chart)) == (FRUIT, {"unfinished"})


def test_a_square_of_years_is_an_error():
    with pytest.raises(ModelError, match="years by years"):
        read(" | 2001 | 2002 | 2003; 2001 | 1 | 2 | 3; 2002 | 2 | 3 | 4; 2003 | 3 | 4 | 5")


@pytest.mark.parametrize("table", ["", "TITLE | A cat", "|", "Fruit | Crates", "Fruit | Crates; Figs | nan"])
def test_a_reading_without_numbers_is_an_error(table):
    with pytest.raises(InputError, match="no numbers"):
        read(table)


@pytest.mark.parametrize("refrain", ["; Figs | 3", "; Figs | 3; Plums | 4", " | 3", " and on", "9"])
def test_decoding_stops_soon_after_a_loop_begins(refrain):
    start = tokens(written("Fruit | Crates; Kiwis | 8; Limes | 2"))
    taken, finished = take_table(itertools.chain(start, itertools.cycle(tokens(written(refrain)))))
    assert not finished
    assert len(taken) < MAX_TOKENS / 3


def test_decoding_stops_at_the_limit_when_no_row_repeats():
    endless = (token for row in itertools.count() for token in tokens(f"Plot {row} | 5{BREAK}"))
    taken, finished = take_table(endless)
    assert (len(taken), finished) == (MAX_TOKENS, False)


names = st.from_regex(r"Z[a-z]{2,7}( [A-Z][a-z]{2,7})?", fullmatch=True)
numbers = st.decimals(-999, 99_999, places=1).map(str)


@st.composite
def tables(draw):
    series = draw(st.integers(1, 4))
    words = draw(st.lists(names, min_size=series + 3, max_size=series + 25, unique=True))
    cells = st.lists(numbers, min_size=series, max_size=series)
    return [words[: series + 1], *([label, *draw(cells)] for label in words[series + 1 :])]


@given(tables(), st.sampled_from([BREAK, "<0x0A>", " \n "]))
def test_a_table_survives_decoding_and_parsing(table, line_break):
    output = line_break.join(" | ".join(row) for row in table)
    assert take_table(tokens(output))[1]
    chart = parse(output)
    assert chart.to_rows()[0] == table[0]
    assert [label.text for label in chart.rows] == [row[0] for row in table[1:]]
    assert [[v.number for v in row] for row in chart.values] == [[*map(float, row[1:])] for row in table[1:]]


@given(tables(), st.data())
def test_a_cut_anywhere_never_yields_a_wrong_number(table, data):
    output = BREAK.join(" | ".join(row) for row in table)
    pieces = tokens(output)
    kept = "".join(token.text for token in pieces[: data.draw(st.integers(0, len(pieces)))])
    try:
        chart = parse(kept, finished=False)
    except InputError:
        assert kept.count("<0x0A>") < 3
        return
    assert "unfinished" in causes(chart)
    for values, row in zip(chart.values, table[1:], strict=False):
        assert [value.number for value in values] == [*map(float, row[1:])]


debris = [
    "TITLE",
    " | ",
    " | ",
    "|",
    BREAK,
    BREAK,
    "<0x0A>",
    "<0xE2>",
    "nan",
    "Year",
    "Figs",
    ": ",
    " by ",
    "-",
]
debris += ["2019", "2020", "7", "1.5", "1,200", "1,2", "%", "$", "1e999", "²", "٣", "(", "*", " "]


@given(st.lists(st.sampled_from(debris), max_size=60).map("".join), st.booleans())
def test_any_output_gives_a_chart_or_one_line(output, finished):
    try:
        chart = parse(output, finished=finished, tokens=tokens(output))
    except ChartproofError as error:
        assert str(error) in WORDING["errors"].values()
    else:
        assert any(value for row in chart.values for value in row)
        assert chart.estimated or not causes(chart)
