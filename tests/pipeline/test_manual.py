import re

from chartproof.settings import Settings


def page(pytestconfig):
    return (pytestconfig.rootpath / "docs/python.md").read_text(encoding="utf-8")


def test_the_examples_run(pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath)
    examples = re.findall(r"```python\n(.*?)```", page(pytestconfig), re.DOTALL)
    assert examples
    exec("\n".join(examples), {"__name__": "__main__"})


def test_every_setting_is_listed(pytestconfig):
    section = page(pytestconfig).partition("## Settings")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)`", section, re.MULTILINE)) == set(Settings.model_fields)
