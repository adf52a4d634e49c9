"""The page in Chromium, used as a person would use it. Any error in its console fails a test."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from chartproof import Pipeline
from chartproof.cli import main
from chartproof.evaluation.items import load
from chartproof.testing import FakeModel

pytestmark = pytest.mark.slow

AXE = ".venv/axe/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a server's page. Afterwards, checks that it raised nothing and asked no other server."""
    context = browser.new_context(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(30_000)
    faults = []

    def open_page(client):
        page, own = context.new_page(), (str(client.base_url), "blob:")
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.text.startswith("Failed to load") or faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(str(client.base_url))
        page.wait_for_selector("#samples button")
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def page(visit, client):
    return visit(client)


@pytest.fixture(scope="module")
def audit(pytestconfig):
    """Runs all of axe-core's default rules in both themes."""
    path = pytestconfig.rootpath / AXE
    assert path.is_file(), f"These tests need axe-core at {AXE}. `make test` installs it."

    def run(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(path.read_text("utf-8"))
        for theme in "dark", "light":
            page.emulate_media(color_scheme=theme)
            found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((r) => r.violations)")
            assert [(rule["id"], [node["html"] for node in rule["nodes"]]) for rule in found] == [], theme
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return run


@contextmanager
def new_summary(page):
    with page.expect_response("**/v1/summarize"):
        yield
    page.wait_for_selector("body:not(.busy) #summary")


def open_sample(page, name):
    with new_summary(page):
        page.get_by_role("button", name=name).click()


def pick(page, content, name="chart.csv", kind="text/csv"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a chart").press("Enter")
    chooser.value.set_files({"name": name, "mimeType": kind, "buffer": content})


def check(page, text):
    page.fill("#text", text)
    with page.expect_response("**/v1/check"):
        page.press("#text", "Control+Enter")
    page.wait_for_selector("body:not(.busy)")


def lit(page):
    return page.locator("#table .lit bdi").all_inner_texts()


def test_a_sample_shows_verdicts_and_evidence_without_reading_an_image(visit, serve, reader, audit):
    page = visit(serve())
    audit(page)
    open_sample(page, "Commuting")
    assert reader.calls == 0
    picture, table = (page.locator(name).bounding_box() for name in ("#picture", "#table"))
    assert picture["x"] + picture["width"] < table["x"]
    assert "2 of 4 sentences supported, 1 refuted, 1 unverified" in page.get_by_role("status").text_content()
    expect(page.locator("#findings .refuted")).to_contain_text(
        "Correction: Driving fell from 52% in 2017 to 29%"
    )
    assert lit(page) == ["52%", "29%"]
    page.locator("#findings").get_by_role("button", name="Transit was lowest").press("Enter")
    assert "11%" in lit(page) and "52%" not in lit(page)
    expect(page.get_by_role("button", name="11%, evidence")).to_be_visible()

    marks = page.locator("#marked .sentence").evaluate_all(
        """(all) => all.map((node) => [
            node.querySelector(".unseen").textContent,
            getComputedStyle(node).textDecorationStyle,
            getComputedStyle(node.querySelector(".lead"), "::before").content,
        ])"""
    )
    assert [len(set(kind)) for kind in zip(*marks, strict=True)] == [3, 3, 3]  # no verdict by colour alone

    for summary in page.locator("summary").all():
        summary.press("Enter")
    page.wait_for_selector(".rating")
    audit(page)
    page.set_viewport_size({"width": 320, "height": 640})
    audit(page)


def test_the_summary_comes_in_a_language_and_is_copied(page):
    open_sample(page, "Flower exports")
    with new_summary(page):
        page.get_by_label("Language of the summary").select_option("fr")
    expect(page.locator("#summary")).to_have_attribute("lang", "fr")
    page.get_by_role("button", name="Copy as alt text").click()
    expect(page.get_by_role("status")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "Pays-Bas" in copied and copied == page.text_content("#summary")


def test_an_image_is_read_and_corrected_by_keyboard(visit, serve, reader, png, audit):
    page = visit(serve())
    reader.may_finish.clear()
    pick(page, png, "chart.png", "image/png")
    expect(page.get_by_role("status")).to_have_text("Reading the chart…")
    audit(page)
    with new_summary(page):
        reader.may_finish.set()
    expect(page.locator("#table-warnings")).to_have_text("Warning: It is blurred.")

    for key in "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_label("Correct the value for 2022, Visitors")).to_be_focused()
    audit(page)
    page.keyboard.type("lots\n")
    expect(page.get_by_role("alert").filter(has_text="'lots' is not a number")).to_be_visible()
    with new_summary(page):
        page.keyboard.type("\n58\n")
    expect(page.get_by_role("button", name="58, corrected")).to_be_focused()
    assert page.locator("#table .estimated bdi").all_inner_texts() == ["12", "30", "41"]
    assert "58" in page.inner_text("#summary") and "about 58" not in page.inner_text("#summary")
    expect(page.locator("#table-warnings")).to_have_text("Warning: It is blurred.")
    expect(page.locator("#notes")).to_contain_text("known only at these labels")
    audit(page)

    page.keyboard.press("ArrowUp")
    page.keyboard.type("\n\n")  # opening an estimate does not confirm it
    with new_summary(page):
        page.get_by_role("button", name="Undo corrections").press("Enter")
    assert page.locator("#table .estimated").count() == 4 and reader.calls == 1


def test_markup_stays_text_and_offsets_count_code_points(page):
    with new_summary(page):
        pick(page, f"Town,<b>Sales</b>\n{MARKUP},50\n😀 Bro,20\nCyd,10\n".encode())
    sentences = ["😀 Bro had 20.", f"{MARKUP} had the highest value.", "𝒳 Cyd had <i>70</i>."]
    check(page, " ".join(sentences))
    page.locator("#rate summary").click()
    page.wait_for_selector(".rating")
    shown = page.locator("#marked .sentence").all_text_contents()
    assert [text.partition(": ")[2] for text in shown] == sentences
    for place in "#table", "#summary", "#findings", "#ratings":
        expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("#desk img:not(#picture), #table b, #desk i").count() == 0
    policy = page.request.get(page.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_a_chart_can_be_dropped_or_pasted(page):
    dropped = page.evaluate_handle(
        """() => {
            const data = new DataTransfer();
            data.items.add(new File(["Town,Sales\\nAby,5\\nBro,7"], "towns.csv"));
            return data;
        }"""
    )
    with new_summary(page):
        page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator("#table")).to_contain_text("Aby")

    page.evaluate("navigator.clipboard.writeText('Town\\tSales\\nCyd\\t3\\nDal\\t9')")
    with new_summary(page):
        page.keyboard.press("Control+V")
    expect(page.locator("#table")).to_contain_text("Dal")
    page.press("#text", "Control+V")  # in the text box, a paste is only text
    expect(page.locator("#text")).to_have_value("Town\tSales\nCyd\t3\nDal\t9")


def test_a_failed_or_stopped_reading_keeps_the_chart_before(visit, serve, reader, png, audit):
    page = visit(serve(max_megabytes=0.1))
    open_sample(page, "Flower exports")
    pick(page, b"1" * 200_000)
    expect(page.locator("#start-problem")).to_contain_text("limit of 0.1 MB")
    pick(page, png[:60], "cut.png", "image/png")
    expect(page.locator("#start-problem")).to_contain_text("damaged")
    expect(page.locator("#table")).to_contain_text("Kenya")
    audit(page)

    reader.may_finish.clear()
    page.get_by_role("button", name="Read it from the picture").click()
    expect(page.locator("#reading")).to_be_visible()
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.locator("#summary")).to_be_visible()
    expect(page.get_by_role("button", name="Choose a chart")).to_be_focused()


def test_evidence_is_brought_into_view_in_a_wide_table(page, audit):
    lines = [["Town", *range(2000, 2020)], ["Aby", *range(20)], ["Bro", *range(50, 70)]]
    with new_summary(page):
        pick(page, "\n".join(",".join(map(str, line)) for line in lines).encode())
    check(page, "Bro was 68 in 2018.")
    for name in "68, evidence", "Bro":
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport()
    audit(page)


def test_evidence_is_found_on_a_later_page_of_a_long_table(page):
    with new_summary(page):
        pick(page, "\n".join(["Year,Sales", *(f"{1800 + n},{n + 1}" for n in range(220))]).encode())
    expect(page.locator("#range")).to_have_text("1 to 100 of 220")
    check(page, "Sales were 151 in 1950.")
    expect(page.get_by_role("button", name="151, evidence")).to_be_in_viewport()
    expect(page.locator("#range")).to_have_text("101 to 200 of 220")


def test_exported_ratings_are_read_by_eval_critic(page, tmp_path, capsys):
    def rate(sentence, *answers):
        group = page.get_by_role("group", name=sentence, exact=True).last
        for question, answer in zip(("Entailed", "Relevant", "Grammatical"), answers, strict=False):
            group.get_by_role("group", name=question).get_by_label(answer).press("Space")

    open_sample(page, "Museum visitors")
    page.locator("#rate summary").click()
    check(page, "There were 64 thousand visitors in June. Visitors peaked in August. Visitors fell.")
    rate("There were 64 thousand visitors in June.", "Yes", "No", "Yes")  # true only of an estimate
    rate("Visitors peaked in August.", "No", "Yes")
    open_sample(page, "Flower exports")
    rate("Kenya exported more than Ecuador.", "Yes")  # the rater is wrong, and the critic disagrees
    with page.expect_download() as download:
        page.get_by_role("button", name="Export ratings").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)

    lines = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    answers = [[line[name] for name in ("version", "label", "relevant", "grammatical")] for line in lines]
    assert answers == [[1, True, False, True], [1, False, True, None], [1, True, None, None]]
    assert [item.chart(estimated=False).estimated for item in load(path)] == [True, True, False]
    assert main(["eval", "critic", str(path), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["items"], result["unreadable"], result["accuracy"]) == (3, 0, pytest.approx(2 / 3))


def test_the_page_asks_for_the_key_once(visit, serve, audit):
    page = visit(serve(Pipeline(FakeModel("Cycling rose."), candidates=1, critic="code"), key="sesame"))
    expect(page.get_by_label("Key", exact=True)).to_be_focused()
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("dialog")).to_contain_text("That key was refused")
    audit(page)
    page.keyboard.type("sesame\n")
    expect(page.locator("#privacy")).to_contain_text("language model")
    page.reload()
    open_sample(page, "Commuting")
    expect(page.locator("#summary")).to_have_text("Cycling rose.")
    expect(page.locator("#language option[value=ar]")).to_have_text("Arabic")
