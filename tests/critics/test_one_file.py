"""The critic that docs/development.md adds in one file is found everywhere."""

import re

import pytest

from reflection import Recipe, critics, reflect
from reflection.recipes import registry
from reflection.service import recipes
from reflection.service.runs.history import get_run
from tests.support.app import ROOT
from tests.support.widgets import labelled, open_page


@pytest.fixture(autouse=True)
def tone(tmp_path, monkeypatch):
    page = (ROOT / "docs/development.md").read_text(encoding="utf-8")
    (folder := tmp_path / "critics").mkdir()
    (folder / "tone.py").write_text(re.search(r"^```python\n(.*?)^```", page, re.S | re.M)[1])
    monkeypatch.setattr(critics, "__path__", [*critics.__path__, str(folder)])
    registry.critics.cache_clear()
    yield
    registry.critics.cache_clear()


def test_in_a_run(endpoint):
    run = get_run(reflect("Why?", critics=[{"tone": {"audience": "a child"}}]).id)
    assert [(v.critic, v.passed) for draft in run.drafts for v in draft.verdicts] == [
        ("tone", False),
        ("tone", True),
    ]
    assert "It suits a child." in endpoint.judged[0].text
    assert Recipe.from_yaml(run.recipe.to_yaml()).critics[0].audience == "a child"


def test_in_the_commands(endpoint, cli):
    assert "tone" in cli("ask", "--help")[1]
    assert '"critic": "tone"' in cli("ask", "Why?", "--critics", "tone", "--json")[1]


def test_in_the_form(endpoint):
    page = open_page("reflect")
    labelled(page.pills, "Mix critics").set_value(["tone"]).run()
    labelled(page.text_area, "Audience").set_value("a judge")
    labelled(page.text_input, "Save these settings as").set_value("mine")
    labelled(page.button, "Save recipe").click().run()
    assert recipes.named_recipe("mine").critics[0].audience == "a judge"


def test_on_the_prompts_page(endpoint):
    page = open_page("prompts")
    labelled(page.pills, "Critics").set_value(["tone"]).run()
    assert "{tone}" in labelled(page.text_area, "Tone prompt").placeholder
    page.session_state["preview"] = True
    labelled(page.text_area, "Tone template").set_value("Listen closely: {tone}").run()
    assert any("Listen closely: tone: It suits a customer." in part.proto.body for part in page.get("html"))
