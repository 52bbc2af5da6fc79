"""A browser that has not yet heard of a redraw asks for the next one with its old address and values."""

import pytest
from streamlit.testing.v1 import AppTest

from reflection import Recipe, reflect
from tests.support.app import ROOT


def framed(path):
    from unittest.mock import patch

    import streamlit as st

    from reflection.viewer.shell import frame

    with patch.object(st, "page_link"):  # the other pages are not there
        frame.show({"": [st.Page(path)]})


def opened(name, **address):
    page = AppTest.from_function(framed, args=(ROOT / f"pages/{name}.py",), default_timeout=60)
    page.query_params.update(address)
    return page.run()


def late_request(page):
    """Sends what is on the page now, whenever it is called."""
    values, address = page._tree.get_widget_states(), dict(page.query_params)

    def send(*, with_address=False):
        if with_address:
            page.query_params.update(address)
        assert not page._run(values).exception

    return send


def named(elements, label):
    return next(element for element in elements if element.label.startswith(label))


@pytest.mark.parametrize("with_address", [False, True])
def test_the_playground_stays_on_the_version_just_kept(endpoint, with_address):
    page = opened("prompts", settings="true")
    named(page.number_input, "Max iterations").set_value(5)
    page.session_state["settings"] = True
    send_late = late_request(page.run())
    named(page.button, "Keep this version").click().run()
    send_late(with_address=with_address)
    assert "my-critic@1" in page.query_params["recipe"]


def test_the_form_keeps_the_recipe_just_picked(endpoint):
    page = opened("reflect")
    send_late = late_request(page)
    named(page.selectbox, "Recipe").select("panel").run()
    send_late()
    assert page.session_state["form"].recipe.name == "panel"


def test_an_approved_answer_is_not_selected_again(endpoint):
    reflect("Why?", recipe=Recipe(review="all"))
    page = opened("review", view="List")
    send_late = late_request(named(page.checkbox, "Select").check().run())
    named(page.button, "Approve 1 selected").click().run()
    send_late()
    assert not page.session_state["review-desk"].selected
