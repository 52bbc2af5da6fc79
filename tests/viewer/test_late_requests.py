"""A browser that has not yet heard of a redraw asks for the next one with its old address and values."""

import pytest

from reflection import Recipe, reflect
from tests.support.screen import Screen


@pytest.mark.parametrize("with_address", [False, True])
def test_the_playground_stays_on_the_version_just_kept(endpoint, with_address):
    page = Screen("prompts").unfold("settings").set("Max iterations", 5)
    send_late = page.late_request()
    page.click("Keep this version")
    send_late(with_address=with_address)
    assert "my-critic@1" in page.address["recipe"]


def test_the_form_keeps_the_recipe_just_picked(endpoint):
    page = Screen("reflect")
    send_late = page.late_request()
    page.set("Recipe", "panel")
    send_late()
    assert page.app.session_state["form"].recipe.name == "panel"


def test_an_approved_answer_is_not_selected_again(endpoint):
    reflect("Why?", recipe=Recipe(review="all"))
    page = Screen("review", view="List").set("Select", True)
    send_late = page.late_request()
    page.click("Approve 1 selected")
    send_late()
    assert not page.app.session_state["review-desk"].selected
