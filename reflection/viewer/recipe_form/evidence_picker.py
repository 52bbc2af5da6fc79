"""The parts of the Reflect form that bring in outside evidence."""

from typing import Any

import streamlit as st

from reflection.recipes.critic_settings import Checklist, Grounding, Tools
from reflection.service import connections
from reflection.service.knowledge import collections
from reflection.tools import TOOL_NAMES
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

Fields = dict[str, Any]


def sources(form: Form, critics: list[str], writer_tools: bool) -> Fields:
    """The documents and tools, for the critics that need them."""
    recipe, changes = form.recipe, dict[str, Any]()
    with_tools = "tools" in critics or writer_tools
    if "grounding" in critics or with_tools or (recipe.docs and not form.example):
        options = list(dict.fromkeys([*recipe.docs, *collections.collection_names()]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            changes["docs"] = st.multiselect(
                "Documents and data",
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
            "Give the writer the passages that match the question",
            recipe.writer_passages,
            **form.widget("passages"),
        )
    else:
        changes["docs"] = ()
    if with_tools:
        chosen = [tool.name for tool in recipe.tools if tool.name in TOOL_NAMES]
        changes["tools"] = st.pills(
            "Tools (with none picked, all that are set up)",
            TOOL_NAMES,
            selection_mode="multi",
            default=chosen,
            **form.widget("tools"),
        )
    return changes


def grounding(form: Form, critic: Grounding) -> Fields:
    frame.small(
        "A model judges each statement by the passages. Code flags every figure that they do not have."
    )
    return {}


def tools(form: Form, critic: Tools) -> Fields:
    asserts = st.text_area(
        "Asserts for the draft's Python code",
        critic.asserts or "",
        placeholder="Optional, such as: assert add(2, 3) == 5",
        height="content",
        **form.widget("asserts"),
    )
    if not asserts.strip():
        return {"asserts": None, "facts": None}
    return {
        "asserts": asserts,
        "facts": st.toggle("Verify facts with tools too", bool(critic.facts), **form.widget("facts")),
    }


def checklist(form: Form, critic: Checklist) -> Fields:
    place, widget = st.container(), form.widget("checklist")
    if st.button("Derive it from the question now"):
        with st.spinner("Asking the critics' model"), frame.errors_shown():
            items = connections.derive_checklist(
                st.session_state.get("question", ""), form.recipe, identity.asker()
            )
            st.session_state[widget["key"]] = "\n".join(items)
    st.session_state.setdefault(widget["key"], "\n".join(critic.items))
    hint = "Leave it empty, and the run derives them from the question."
    lines = place.text_area("Requirements, one a line", placeholder=hint, height="content", **widget)
    return {"items": [line.strip() for line in lines.splitlines() if line.strip()]}
