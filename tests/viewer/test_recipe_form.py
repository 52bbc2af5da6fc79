"""The recipe editor, without a browser."""

import pytest

from reflection import Recipe
from reflection.service import recipes
from tests.support.app import ROOT
from tests.support.screen import Screen


def reflect_page(recipe):
    page = Screen("reflect")
    return page.set("Recipe", recipe)


def test_the_form_leaves_every_setting_as_it_was(endpoint):
    stored = Recipe.load(ROOT / "tests/formats/recipe-1.yaml").replace(writer={}, critic={})
    judges = Recipe(
        critics=["ensemble", "constitution", {"checklist": {"items": ["a", "b"]}}], review="sample"
    )
    for name, recipe in (("one", stored), ("two", judges)):
        page = reflect_page(recipes.save_recipe(recipe, "before").name)
        page["Save these settings as"].set_value(name)
        page.click("Save recipe")
        assert recipes.named_recipe(name).to_yaml() == recipe.replace(name=name).to_yaml()


@pytest.mark.parametrize("edited", [False, True])
def test_a_picked_recipe_follows_its_latest_version_unless_that_loses_an_edit(endpoint, edited):
    page = reflect_page(recipes.save_recipe(Recipe(pass_mark=50), "mine").name)
    page["Start from my answer"].set_value("My text.")
    page["Patience"].set_value(2 if edited else None)
    recipes.save_recipe(Recipe(pass_mark=100), "mine")
    page.run()
    if edited:
        assert page["Pass mark of the recipe"].value == 50
        page.click("Discard the edit and use version 2")
    assert page["Pass mark of the recipe"].value == 100
    assert page["Start from my answer"].value == "My text."


def test_unpicking_an_example_keeps_a_rewritten_question(endpoint):
    page = Screen("reflect")
    page.set("Examples", "guide")
    page.set("Question", "My own words?")
    page.set("Examples", None)
    assert page["Question"].value == "My own words?"


def test_an_example_can_be_taken_back(endpoint):
    page = Screen("reflect")
    page.set("Question", "My own words?")
    for name in ("guide", "rules"):
        page.set("Examples", name)
    page.click("Back to what I typed")
    assert page["Question"].value == "My own words?"


def test_errors_speak_of_the_form_and_not_of_its_yaml(endpoint):
    def alert():
        return next(part.proto.body for part in page.app.html if 'role="alert"' in part.proto.body)

    page = Screen("reflect")
    page.set("Critics", ["grounding"])
    page.click("Reflect")
    assert "pick a collection above, or add files" in alert()
    page.set("Critics", ["critique"])
    page.set("Critique prompt", "Is it good?")
    assert "</b>A critic&#x27;s prompt needs {response}" in alert()


def test_another_recipes_name_takes_a_second_click(endpoint):
    recipes.save_recipe(Recipe(pass_mark=50), "theirs")
    page = Screen("reflect")
    page["Save these settings as"].set_value("theirs")
    page.click("Save recipe")
    assert len(recipes.versions("theirs")) == 1
    page.click("Save recipe, as its version 2")
    assert len(recipes.versions("theirs")) == 2


def test_a_reworded_rule_loses_its_mark_and_an_emptied_one_is_gone(endpoint):
    rules = [{"name": name, "question": f"{name}?", "marks": {"m": 1}} for name in "abc"]
    page = reflect_page(recipes.save_recipe(Recipe(critics=[{"rules": rules}]), "mine").name)
    for number, text in ((1, ""), (2, "Other?"), (4, "New?")):
        page[f"Rule {number}"].set_value(text)
    page["Save these settings as"].set_value("mine")
    page.click("Save recipe")
    kept = recipes.named_recipe("mine").critics[0].rules
    assert [(rule.name, rule.question, rule.thresholds) for rule in kept] == [
        ("b", "Other?", {}),
        ("c", "c?", {"m": 1}),
        ("rule 4", "New?", {}),
    ]


def test_an_unknown_recording_offers_the_others_and_one_fills_the_form():
    page = Screen("reflect", recording="nope").follow("Support reply").click("Run it yourself")
    assert "pinch" in page["Start from my answer"].value
