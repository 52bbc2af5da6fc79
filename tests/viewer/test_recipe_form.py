"""The recipe editor, without a browser."""

import pytest

from reflection import Recipe
from reflection.service import recipes
from tests.support.app import ROOT
from tests.support.widgets import labelled, open_page


def reflect_page(recipe):
    page = open_page("reflect")
    return labelled(page.selectbox, "Recipe").set_value(recipe).run()


def test_the_form_leaves_every_setting_as_it_was(endpoint):
    stored = Recipe.load(ROOT / "tests/formats/recipe-1.yaml").replace(writer={}, critic={})
    judges = Recipe(
        critics=["ensemble", "constitution", {"checklist": {"items": ["a", "b"]}}], review="sample"
    )
    for name, recipe in (("one", stored), ("two", judges)):
        page = reflect_page(recipes.save_recipe(recipe, "before").name)
        labelled(page.text_input, "Save these settings as").set_value(name)
        labelled(page.button, "Save recipe").click().run()
        assert recipes.named_recipe(name).to_yaml() == recipe.replace(name=name).to_yaml()


@pytest.mark.parametrize("edited", [False, True])
def test_a_picked_recipe_follows_its_latest_version_unless_that_loses_an_edit(endpoint, edited):
    page = reflect_page(recipes.save_recipe(Recipe(pass_mark=50), "mine").name)
    labelled(page.text_area, "Start from my answer").set_value("My text.")
    labelled(page.number_input, "Patience").set_value(2 if edited else None)
    recipes.save_recipe(Recipe(pass_mark=100), "mine")
    page.run()
    if edited:
        assert labelled(page.number_input, "Pass mark of the recipe").value == 50
        labelled(page.button, "Discard the edit and use version 2").click().run()
    assert labelled(page.number_input, "Pass mark of the recipe").value == 100
    assert labelled(page.text_area, "Start from my answer").value == "My text."


def test_unpicking_an_example_keeps_a_rewritten_question(endpoint):
    page = open_page("reflect")
    labelled(page.pills, "Examples").set_value("guide").run()
    labelled(page.text_area, "Question").set_value("My own words?").run()
    labelled(page.pills, "Examples").set_value(None).run()
    assert labelled(page.text_area, "Question").value == "My own words?"


def test_an_example_can_be_taken_back(endpoint):
    page = open_page("reflect")
    labelled(page.text_area, "Question").set_value("My own words?").run()
    for name in ("guide", "rules"):
        labelled(page.pills, "Examples").set_value(name).run()
    labelled(page.button, "Back to what I typed").click().run()
    assert labelled(page.text_area, "Question").value == "My own words?"


def test_errors_speak_of_the_form_and_not_of_its_yaml(endpoint):
    def alert():
        return next(part.proto.body for part in page.get("html") if 'role="alert"' in part.proto.body)

    page = open_page("reflect")
    labelled(page.pills, "Critics").set_value(["grounding"]).run()
    labelled(page.button, "Reflect").click().run()
    assert "pick a collection above, or add files" in alert()
    labelled(page.pills, "Critics").set_value(["critique"]).run()
    labelled(page.text_area, "Critique prompt").set_value("Is it good?").run()
    assert "</b>A critic&#x27;s prompt needs {response}" in alert()


def test_another_recipes_name_takes_a_second_click(endpoint):
    recipes.save_recipe(Recipe(pass_mark=50), "theirs")
    page = open_page("reflect")
    labelled(page.text_input, "Save these settings as").set_value("theirs")
    labelled(page.button, "Save recipe").click().run()
    assert len(recipes.versions("theirs")) == 1
    labelled(page.button, "Save recipe, as its version 2").click().run()
    assert len(recipes.versions("theirs")) == 2


def test_a_reworded_rule_loses_its_mark_and_an_emptied_one_is_gone(endpoint):
    rules = [{"name": name, "question": f"{name}?", "marks": {"m": 1}} for name in "abc"]
    page = reflect_page(recipes.save_recipe(Recipe(critics=[{"rules": rules}]), "mine").name)
    for number, text in ((1, ""), (2, "Other?"), (4, "New?")):
        labelled(page.text_area, f"Rule {number}").set_value(text)
    labelled(page.text_input, "Save these settings as").set_value("mine")
    labelled(page.button, "Save recipe").click().run()
    kept = recipes.named_recipe("mine").critics[0].rules
    assert [(rule.name, rule.question, rule.thresholds) for rule in kept] == [
        ("b", "Other?", {}),
        ("c", "c?", {"m": 1}),
        ("rule 4", "New?", {}),
    ]
