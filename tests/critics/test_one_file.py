"""What docs/design.md and docs/development.md add in a few lines works, and its critic is found everywhere."""

import re
from types import SimpleNamespace

import pytest
import yaml

from reflection import Recipe, critics, reflect
from reflection.core.task import say
from reflection.critics import registry
from reflection.critics.critic import METHODS
from reflection.critics.judging.criteria import library
from reflection.critics.judging.reading import read_scored
from reflection.critics.judging.reply_format import Scale
from reflection.models import profiles
from reflection.models.request import Request
from reflection.service import recipes
from reflection.service.runs.history import get_run
from tests.support.app import ROOT
from tests.support.screen import Screen


@pytest.fixture(autouse=True)
def tone(tmp_path, monkeypatch):
    page = (ROOT / "docs/design.md").read_text(encoding="utf-8")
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


def test_a_new_criterion_method_and_profile(endpoint, monkeypatch):
    page = (ROOT / "docs/development.md").read_text(encoding="utf-8")
    _, criterion, method, profile = re.findall(r"^```\w+\n(.*?)^```", page, re.S | re.M)
    names = {"Request": Request, "say": say, "read_scored": read_scored, "Scale": Scale}
    exec(method, names)
    fields = yaml.safe_load(profile)
    base = dict(profiles.profiles()[fields.pop("extends")])
    monkeypatch.setitem(library(), "warmth", yaml.safe_load(criterion)["warmth"])
    monkeypatch.setitem(METHODS, "percent", SimpleNamespace(**names))
    monkeypatch.setitem(profiles.profiles(), "tiny", profiles.Profile(**base | fields))
    endpoint.models, endpoint.judge = (
        ["acme/tiny-3b"],
        lambda seen: "40%" if "friendly" in seen.text else "90%",
    )
    run = reflect("Why?", model="acme/tiny-3b", max_iterations=1)
    assert [(verdict.aspect, verdict.score) for verdict in run.drafts[0].failing] == [("warmth", 40)]


def test_in_the_commands(endpoint, cli):
    assert "tone" in cli("ask", "--help")[1]
    assert '"critic": "tone"' in cli("ask", "Why?", "--critics", "tone", "--json")[1]


def test_in_the_form(endpoint):
    page = Screen("reflect")
    page.set("Critics", ["tone"])
    page["Audience"].set_value("a judge")
    page["Save these settings as"].set_value("mine")
    page.click("Save recipe")
    assert recipes.named_recipe("mine").critics[0].audience == "a judge"


def test_on_the_prompts_page(endpoint):
    page = Screen("prompts").unfold("settings").set("Critics", ["tone"])
    assert "{aspect}" in page["Tone prompt"].placeholder
    page.click("Keep this version")
    assert [critic.name for critic in recipes.named_recipe("my-critic").critics] == ["tone"]
