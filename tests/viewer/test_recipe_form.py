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
    for recipe in (stored, judges):
        page = reflect_page(recipes.save_recipe(recipe, "before").name)
        labelled(page.text_input, "Save these settings as").set_value("after")
        labelled(page.button, "Save recipe").click().run()
        assert recipes.named_recipe("after").to_yaml() == recipe.replace(name="after").to_yaml()


@pytest.mark.parametrize("edited", [False, True])
def test_a_picked_recipe_follows_its_latest_version_unless_that_loses_an_edit(endpoint, edited):
    page = reflect_page(recipes.save_recipe(Recipe(pass_mark=50), "mine").name)
    labelled(page.text_area, "Start from this draft").set_value("My text.")
    labelled(page.number_input, "Patience").set_value(2 if edited else None)
    recipes.save_recipe(Recipe(pass_mark=100), "mine")
    page.run()
    if edited:
        assert labelled(page.number_input, "Pass mark of the recipe").value == 50
        labelled(page.button, "Discard the edit and use version 2").click().run()
    assert labelled(page.number_input, "Pass mark of the recipe").value == 100
    assert labelled(page.text_area, "Start from this draft").value == "My text."
