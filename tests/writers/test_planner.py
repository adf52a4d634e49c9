import pytest

from chartproof import Chart, summarize
from chartproof.claims.sentences import split
from chartproof.writers.planner import ClaimWriter


def summary(table, title="Output", length="detailed", **options):
    rows = [line.split(",") for line in table.split(";")]
    return ClaimWriter(length).write(Chart.from_rows(rows, title=title, **options), 1)[0]


def test_lengths_and_drafts_differ(energy_rows):
    chart = Chart.from_rows(energy_rows, title="Electricity share (%)")
    alt, short, detailed = (ClaimWriter(length).write(chart, 10) for length in ("alt", "short", "detailed"))
    assert len(split(alt[0])) == 1 < len(split(short[0])) <= len(split(detailed[0]))
    assert len(set(short)) == len(short) > 1
    assert "Solar rose from 18% in 2016 to 26% in 2019, while Coal fell steadily from 24% to 17%." in short[0]


def test_a_long_table_gets_a_short_summary():
    table = "Shop,Sales;" + ";".join(f"Shop {n},{n * 7919 % 2003}" for n in range(1, 2001))
    text = summary(table)
    assert "2,002" in text
    assert len(text) < 600


@pytest.mark.parametrize(
    ("table", "said", "unsaid"),
    [
        ("Year,Oats,Rye;2000,5,1;2005,6,2;2010,9,4", "in every year shown", "overtook"),
        ("Year,Male,Female;2000,9,7;2001,8,3", "The output for Male fell", ". Male fell"),
        ("City,Low (°C);Lima,14;Rome,3;Oslo,-5", "Rome (3 °C)", "times"),
        ("Answer,Share;Good,40%;Very good,20%;Not good,5%", "“Good” was twice that", "2 times"),
        ("Team,Goals;Reds,4;Blues,-;Greens,-;Golds,4", "Golds stood at 4", "Every"),
        ("Year,Oats,Rye;2000,100000,100000;2001,901000000,901000000", "Rye rose", "Oats fell"),
        ("Team,Goals;Reds,4;Blues,9", "Blues had the highest", "followed"),
        ("Team,Goals;Reds,9;Blues,9;Greens,2", "Reds and Blues had the highest", "followed"),
        ("Team,Goals;Total,30;Other,15;Reds,9;Blues,6", "Reds had the highest", "Total had"),
        ("Year,Goals;2001,5;2002,-;2003,8", "no value for 2002", "low point"),
        (
            "Year,Goals;2001,5;2002,6;2003*,9;* Forecast,",
            "The forecast is 9 in 2003",
            "rose from 5 in 2001 to 9",
        ),
        ("Year,Share;2001,5%;2002,6%;2003,12%;2004,13%", "6 percentage points", "increase of"),
        ("City,Area (km²),Rain (mm);Lima,90,10;Oslo,40,760", "Lima had the highest", "higher than"),
        ("Answer,Share;Never,60%;Every day,30%;Once,10%", "“Never” had the highest", "Never had"),
    ],
)
def test_what_a_summary_must_and_must_not_say(table, said, unsaid):
    text = summary(table)
    assert said in text
    assert unsaid not in text


def test_estimates_are_worded_as_such_and_name_no_winner_among_close_ones():
    text = summary("Team,Goals;Reds,81.3;Blues,80.4;Greens,20.2", estimated=True)
    assert "Reds (about 81) and Blues (about 80) had the highest" in text
    assert "81.3" not in text


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Year,Deals;2000,8;2001,2;2002,18;2003,1;2004,8", "18 in 2002"),
        ("Year,Oats,Rye;2000,19,2;2001,22,1;2002,19,3", "Rye rose"),
        ("Test,Men,Women;Height,86,86;Weight,86,85;Waist,98,97;Pulse,70,70", "Waist had the highest"),
    ],
)
def test_alt_text_tells_what_a_reader_sees_first(table, said):
    rows = [line.split(",") for line in table.split(";")]
    assert said in summarize(rows, title="Output", length="alt").text


def test_alt_text_keeps_a_title_that_trails_off():
    title = "Among men, % who are ..."
    assert title in summary("Year,Left,Right;2000,40,50;2001,45,42", title, "alt")


def test_a_gap_in_estimates_is_not_told():
    assert "no value" not in summary("Year,Goals;2001,5;2002,-;2003,8", estimated=True)
