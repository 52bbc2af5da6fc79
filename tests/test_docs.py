"""The examples in the README and docs/ work, and their links lead somewhere."""

import re

import pytest

from reflection import Recipe
from tests.support.app import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, *names):
    texts = (page.read_text(encoding="utf-8") for page in PAGES if page.stem in names)
    return [block for text in texts for block in re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)]


@pytest.mark.parametrize("code", blocks("python", "README", "library"), ids=lambda code: code[23:50])
def test_python_examples_run(endpoint, code, capsys):
    exec(code, {})
    assert "None" not in capsys.readouterr().out


@pytest.mark.parametrize("text", blocks("yaml", "recipes", "evidence"), ids=lambda text: text[:20])
def test_recipes_load(text):
    assert Recipe.from_yaml(text) != Recipe()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
