"""The docs against the code and each other."""

import re
from pathlib import Path

import pytest

from chartproof import Pipeline

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/(\w+\.md)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("name", ["summarize", "check"])
def test_the_graphs_are_drawn_as_they_are_wired(name):
    edges = [
        edge for edge in Pipeline().graph(name).get_graph().edges if "__" not in edge.source + edge.target
    ]
    lines = sorted(f"  {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}" for edge in edges)
    drawing = "\n".join(["```mermaid", "---", f"title: {name}", "---", "flowchart LR", *lines, "```"])
    assert drawing in (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), drawing


def test_the_map_of_the_papers_names_real_files():
    paths = re.findall(r"`(\w+/[\w/.]*)`", prose(ROOT / "docs/papers.md").partition("\n## ")[2])
    assert paths
    assert [path for path in paths if not (ROOT / "src/chartproof" / path).exists()] == []
