import re

import pytest

from chartproof.settings import Settings


def page(pytestconfig, name="docs/python.md"):
    return (pytestconfig.rootpath / name).read_text(encoding="utf-8")


PAGES = ["python", "tables", "summaries", "languages", "checking", "inflection", "templates", "spending"]


@pytest.mark.parametrize("name", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_the_examples_run(pytestconfig, monkeypatch, name):
    monkeypatch.chdir(pytestconfig.rootpath)
    examples = re.findall(r"```python\n(.*?)```", page(pytestconfig, name), re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "__main__"})


def test_every_setting_is_listed(pytestconfig):
    section = page(pytestconfig).partition("## Settings")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)`", section, re.MULTILINE)) == set(Settings.model_fields)
