"""The documents and tools of a recipe, offered when a critic or the writer needs them."""

import streamlit as st

from reflection.core.settings import described
from reflection.critics import registry
from reflection.evidence.tools.registry import TOOLS
from reflection.recipes.recipe import Recipe
from reflection.service.knowledge import collections
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.recipe_form.special_boxes import Fields

SETTINGS = ("docs", "writer_passages", "tools")


def show(form: Form, critics: list[str], writer_tools: bool) -> Fields:
    recipe, changes = form.recipe, Fields()
    abouts, kinds = (
        described(Recipe),
        [registry.critics()[name].model_construct(name=name) for name in critics],
    )
    with_tools = writer_tools or any(kind.uses_tools for kind in kinds)
    if any(kind.needs_documents for kind in kinds) or with_tools or (recipe.docs and not form.example):
        options = list(dict.fromkeys([*recipe.docs, *collections.collection_names()]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            changes["docs"] = st.multiselect(
                abouts["docs"].label,
                options,
                list(recipe.docs),
                format_func=lambda ref: (
                    f"{ref.rsplit('/', 1)[-1]} (example)" if ref.startswith("example:") else ref
                ),
                placeholder="Pick a collection" if options else "No collections yet",
                **form.widget("docs"),
            )
            st.page_link("pages/knowledge.py", label="Add files", icon=":material/upload_file:")
        changes["writer_passages"] = st.toggle(
            abouts["writer_passages"].label,
            recipe.writer_passages,
            **form.widget("passages"),
        )
    else:
        changes["docs"] = ()
    if with_tools:
        chosen = [tool.name for tool in recipe.tools if tool.name in TOOLS]
        changes["tools"] = st.pills(
            abouts["tools"].label,
            list(TOOLS),
            selection_mode="multi",
            default=chosen,
            **form.widget("tools"),
        )
    return changes
