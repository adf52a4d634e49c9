import re

import pytest

from chartproof import inflect, render


def page(pytestconfig, name):
    return (pytestconfig.rootpath / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("error::chartproof.GrammarWarning")
@pytest.mark.parametrize("name", ["inflection", "templates"])
def test_the_examples_run(pytestconfig, name):
    examples = re.findall(r"```python\n(.*?)```", page(pytestconfig, name), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_table_of_formats_is_true(pytestconfig):
    rows = re.findall(r"^\| `(.+)` \| (\w\w) \| (.+) \|$", page(pytestconfig, "templates"), re.MULTILINE)
    assert rows
    for expression, language, expected in rows:
        assert render("{{ " + expression.replace("\\", "") + " }}", language).split() == expected.split()


def test_the_example_lexicon_works(pytestconfig, tmp_path):
    [text] = re.findall(r"```toml\n(.*?)```", page(pytestconfig, "lexicons"), re.DOTALL)
    path = tmp_path / "names.toml"
    path.write_text(text, encoding="utf-8")
    assert inflect("Maroni", "fr", preposition="de", lexicon=path) == "du Maroni"
    assert inflect("Maroni", "fr", preposition="de", semantic_type="Person", lexicon=path) == "de Maroni"
    assert inflect("Ольхон", "ru", relation="from", lexicon=path) == "с Ольхона"
