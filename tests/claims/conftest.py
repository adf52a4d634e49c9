import pytest

from chartproof.chart import Chart
from chartproof.claims.sentences import split
from chartproof.critics.code import CodeCritic

TABLES = {
    "transport": (
        "Share of commuters by mode of transport (%)",
        """Year, Bus, Cycling, Car
        2014, 30, 8, 62
        2015, 29, 11, 60
        2016, 27, 15, 58
        2017, 28, 14, 58
        2018, 24, 24, 52
        2019, 22, 27, 51
        2020, 19, 36, 45""",
    ),
    "coffee": (
        "Coffee imports by country of origin in 2022 (in million U.S. dollars)",
        """Country, Imports
        Total, 5000
        Brazil, 2000
        Viet Nam, 1000
        Colombia, 950
        United Kingdom, 400
        South Korea, 400
        Honduras, 150
        Other, 100""",
    ),
    "visitors": (
        "Number of visitors to the Harbour Museum from 2008 to 2017 (in thousands)",
        """Year, Visitors
        2017, 905
        2016, 880
        2015, 640
        2014, 1210
        2013, 1150
        2012, 980
        2011, 870
        2010, 700
        2009, 560
        2008, 450""",
    ),
    "survey": (
        "How do you get the news?",
        """Source, Men, Women
        Television, 48%, 55%
        Social media, 41%, 52%
        Printed newspapers, 22%, 14%
        Podcasts, 18%, 12%
        Don't know, 2%, 3%""",
    ),
    "months": (
        "Average monthly temperature in Oslo (°C)",
        """Month, Temperature
        Nov 2021, 2.5
        Dec 2021, -3.1
        Jan 2022, -1.4
        Feb 2022, 0.2
        Mar 2022, 3.0
        Apr 2022, 6.4
        May 2022, 11.8""",
    ),
    "forecast": (
        "Revenue of the games industry (in billion euros)",
        """Year, Revenue
        2019, 12.0
        2020, 14.5
        2021, 15.1
        2022, 15.0
        2023*, 16.2
        2024*, 18.0
        * Forecast,""",
    ),
    "growth": (
        "GDP growth in Chile from 2016 to 2020",
        """Year, GDP growth
        2016, 1.8%
        2017, 1.4%
        2018, 4.0%
        2019, 0.7%
        2020, -6.1%""",
    ),
    "steady": (
        "Water level of the lake (in meters)",
        """Year, Level
        1988, 101
        1989, 100
        1990, 102
        1991, 103
        1992, 101
        1993, 102""",
    ),
    "profit": (
        "Quarterly profit of the shipyard (in million euros)",
        """Quarter, Profit
        Q1 2021, 14
        Q2 2021, -6
        Q3 2021, -18
        Q4 2021, 4
        Q1 2022, 11
        Q2 2022, 11
        Q3 2022, 27
        Q4 2022, 21""",
    ),
    "ports": (
        "Containers handled per 1,000 inhabitants",
        """Port, Country, Containers
        Rotterdam, Netherlands, 830
        Antwerp, Belgium, 640
        Hamburg, Germany, 410
        Bremen, Germany, 300""",
    ),
    "league": (
        "League position of the club",
        """Year, Position
        2005, 14
        2010, 6
        2015, 2
        2020, 9""",
    ),
    "phones": (
        "Share of households with a landline (%)",
        """Year, Chile, Ghana
        2000, 45, 9
        2005, 41, 7
        2010, 30, 4""",
    ),
    "staff": (
        "Leading firms by staff hired for the first time (in 1,000s)",
        """Firm, Staff
        Norvik, 12
        Brill, 7
        Zeply, 3""",
    ),
    "ferry": (
        "Ferry tickets sold",
        """Year, Tickets
        2018, 186591
        2019, 191164
        2020, 193000""",
    ),
    "browser": (
        "Share of Lynx in the web browser market",
        """Year, Market share
        2018, 1.2%
        2019, 3.5%
        2020, 0.3%""",
    ),
    "winter": (
        "Number of flu cases since November 2020",
        """Day, Cases
        Dec 30, 120
        Dec 31, 135
        Jan 1, 150
        Jan 2, 190""",
    ),
    "scales": (
        "Investment (in billion euros)",
        """Year, Investment in million euros
        2018, 7.3
        2019, 7.8""",
    ),
    "rent": (
        "Rent",
        """City, Rent
        Ghent, €1250.5
        Leeds, €1100.46
        Porto, €900""",
    ),
    "sales": (
        "Annual sales by region (in million USD)",
        """Year, North, South, West
        2018, 120, 80, 45
        2019, 135, 78, 60
        2020, 110, 70, 72
        2021, 150, 85, 90
        2022, 170, 84, 115
        2023, 180, 88, 150""",
    ),
    "jobs": (
        "Unemployment rate in Portugal (%)",
        """Year, Unemployment rate
        2015, 12.4
        2016, 11.1
        2017, 8.9
        2018, 7.0
        2019, 6.5
        2020, 6.9
        2021, 6.6
        2022, 6.0""",
    ),
    "vendors": (
        "Smartphone market share by vendor in 2023",
        """Vendor, Market share
        Apple, 28%
        Samsung, 24%
        Xiaomi, 12%
        Oppo, 9%
        Vivo, 7%
        Others, 20%""",
    ),
    "web": (
        "Monthly website visits in 2024",
        """Month, Visits
        January, 12000
        February, 13500
        March, 18000
        April, 17000
        May, -
        June, 24000
        July, 30000""",
    ),
    "ages": (
        "Smartphone owners in 2021, by age group",
        """Age group, Share of respondents
        16-24, 98%
        25-44, 95%
        45-64, 81%
        65+, 49%""",
    ),
    "economies": (
        "Annual GDP growth (%)",
        """Year, Peru, Kenya
        2018, 4.0, 5.6
        2019, 2.2, 5.1
        2020, -10.9, -0.3
        2021, 13.4, 7.6""",
    ),
    "homes": (
        "Average house price by city (in euros)",
        """City, Price
        Ghent, 410000
        Leeds, 290000
        Porto, 260000""",
    ),
    "opinion": (
        "How satisfied are you with your bank?",
        """Answer, Share of respondents
        Very satisfied, 22%
        Somewhat satisfied, 41%
        Not satisfied, 37%""",
    ),
    "apps": (
        "Share of adults who use each app, by age",
        """Age, Reelo, Chirp
        Young, 62%, 40%
        Middle-aged, 39%, 27%
        Old, 10%, 6%""",
    ),
    "accounts": (
        "Revenue and results of the brewery (in million euros)",
        """Year, Net trading revenue, Trading income
        2021, 106.2, 20
        2022, 101.6, 14""",
    ),
    "medals": (
        "Medals won by country",
        """Country, Gold, Silver
        Norway, 16, 8
        Germany, 12, 10
        Canada, 4, 9""",
    ),
}


def chart_named(name):
    name, _, estimated = name.partition(" ")
    title, table = TABLES[name]
    rows = [[cell.strip() for cell in line.split(",")] for line in table.splitlines()]
    return Chart.from_rows(rows, title=title, estimated=bool(estimated))


@pytest.fixture(scope="session")
def charts():
    """The charts above by name. "visitors estimated" is that chart as read off an axis."""
    return {key: chart_named(key) for name in TABLES for key in (name, f"{name} estimated")}


@pytest.fixture(scope="session")
def judge(charts):
    def judge(chart, text):
        chart = charts[chart] if isinstance(chart, str) else chart
        return CodeCritic(chart).judge_all([span.text for span in split(text)])

    return judge
