"""The folded part of the Reflect form."""

from typing import Any

import streamlit as st

from reflection.errors import ReflectionError
from reflection.models import endpoints
from reflection.recipes.critic_settings import ModelChoice
from reflection.recipes.recipe import Recipe
from reflection.service import recipes
from reflection.viewer.recipe_form import form_state as forms
from reflection.viewer.recipe_form.critic_picker import prompt_box
from reflection.viewer.recipe_form.form_state import Form
from reflection.viewer.shell import frame, identity

_REVIEW = {
    "doubtful": "Those that need help or did not pass",
    "sample": "Those, and a random sample of the rest",
    "all": "All",
}
_METHODS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "revise": (
        "Revision",
        "Editing keeps what was right. Redraft if the model only copies its draft.",
        {"edit": "Edit the best draft", "redraft": "Redraft from the findings"},
    ),
    "patch": (
        "When a check fails",
        "A patch adds or rewrites single sentences, and is kept only if the checks score it higher. "
        "The built-in model tries one first.",
        {True: "Try a patch first", False: "Revise the whole answer"},
    ),
    "yes_no": (
        "Judges answer",
        "A small judge gives 5 of 5 to nearly everything, so the built-in model is asked yes or no, "
        "and scored by its odds of yes.",
        {False: "From 1 to 5", True: "Yes or no"},
    ),
}


def show(form: Form) -> tuple[dict[str, Any], str | None]:
    """The recipe's changed settings, and the draft to start from."""
    recipe = form.recipe
    _recipe_picker(form)
    changes: dict[str, Any] = {}
    for column, role, label in zip(st.columns(2), ("writer", "critic"), ("Writer", "Critic"), strict=True):
        with column:
            changes[role] = model_boxes(form, label, getattr(recipe, role))
    changes |= method_boxes(form)
    mark, patience = st.columns(2)
    changes["pass_mark"] = mark.number_input(
        "Pass mark of the recipe", 0.0, 100.0, float(recipe.pass_mark), 25.0, "%g", **form.widget("mark")
    )
    changes["patience"] = patience.number_input(
        "Patience",
        1,
        None,
        recipe.patience,
        placeholder="off",
        help="Stop after this many drafts with no gain.",
        **form.widget("patience"),
    )
    tokens, cost, seconds = st.columns(3)
    changes["budget"] = {
        "tokens": tokens.number_input(
            "Token budget", 1, None, recipe.budget.tokens, 1000, **form.widget("tokens")
        ),
        "cost": cost.number_input(
            "Cost budget, $", 0.0, None, recipe.budget.cost, 0.01, "%g", **form.widget("cost")
        ),
        "seconds": seconds.number_input(
            "Time budget, s", 0.0, None, recipe.budget.seconds, 10.0, "%g", **form.widget("time")
        ),
    }
    with st.container(horizontal=True):
        changes["writer_tools"] = st.toggle(
            "Let the writer use tools", recipe.writer_tools, **form.widget("writer-tools")
        )
        changes["lessons"] = st.toggle("Learn lessons across runs", recipe.lessons, **form.widget("lessons"))
    who, share = st.columns([3, 1])
    changes["review"] = who.selectbox(
        "Runs that wait for a person",
        list(_REVIEW),
        list(_REVIEW).index(recipe.review),
        format_func=_REVIEW.__getitem__,
        **form.widget("review"),
    )
    if changes["review"] == "sample":
        changes["review_sample"] = share.number_input(
            "Share, 0 to 1", 0.0, 1.0, float(recipe.review_sample), 0.05, **form.widget("sample")
        )
    changes["writer_prompt"] = prompt_box(
        form,
        "writer",
        "Your own writer prompt",
        recipe.writer_prompt,
        "{question}; without it, this is the system message",
    )
    changes["refine_prompt"] = prompt_box(
        form, "refine", "Your own refine prompt", recipe.refine_prompt, "{question}, {response}, {critique}"
    )
    draft = st.text_area(
        "Start from this draft", placeholder="Optional: a text to improve.", **form.widget("draft")
    )
    return changes, draft if draft.strip() else None


def _recipe_picker(form: Form) -> None:
    names, key = recipes.recipe_names(), f"{form.token}-recipe"

    def pick() -> None:
        if name := st.session_state[key]:
            forms.load(recipes.named_recipe(name))

    index = names.index(form.recipe.name) if form.recipe.name in names else None
    st.selectbox(
        "Recipe", names, index, key=key, on_change=pick, placeholder="A preset, or one that you saved"
    )
    if form.recipe.description:
        frame.small(form.recipe.description)


def method_boxes(form: Form) -> dict[str, Any]:
    chosen = {}
    with st.container(horizontal=True):
        for name, (label, about, choices) in _METHODS.items():
            named = {None: "Automatic", **choices}
            index = list(named).index(getattr(form.recipe, name))
            chosen[name] = st.selectbox(
                label,
                list(named),
                index,
                named.__getitem__,
                placeholder=named[None],
                help=about,
                **form.widget(name),
            )
    return chosen


def model_boxes(form: Form, label: str, choice: ModelChoice) -> dict[str, Any]:
    names = list(dict.fromkeys([*endpoints.available(), *filter(None, [choice.endpoint])]))
    default = "the one in use" if label == "Writer" else "the writer's"
    index = names.index(choice.endpoint) if choice.endpoint else None
    endpoint = st.selectbox(
        f"{label} endpoint", names, index, placeholder=default, **form.widget(f"{label}-endpoint")
    )
    model = st.text_input(
        f"{label} model", choice.model or "", placeholder=default, **form.widget(f"{label}-model")
    )
    heat, length = st.columns(2)
    return {
        "endpoint": endpoint,
        "model": model.strip() or None,
        "temperature": heat.number_input(
            f"{label} temperature",
            0.0,
            2.0,
            choice.temperature,
            0.1,
            placeholder="0.7" if label == "Writer" else "0",
            **form.widget(f"{label}-heat"),
        ),
        "max_tokens": length.number_input(
            f"{label} max_tokens", 1, None, choice.max_tokens, 256, **form.widget(f"{label}-length")
        ),
    }


def keep(recipe: Recipe) -> None:
    """Saving the form as a recipe, and loading one from a file."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Save these settings as", placeholder="a name")
        save = st.button("Save recipe")
        st.download_button(
            "Download YAML", recipe.to_yaml(), "recipe.yaml", "application/yaml", on_click="ignore"
        )
    if save:
        with frame.errors_shown():
            saved = recipes.save_recipe(recipe, name, author=identity.reviewer(), asker=identity.asker())
            frame.notice(f"Saved as {saved.label}. Pick it under Recipe, or pass it to --recipe.", "good")
    upload = st.file_uploader(
        "Load a recipe from YAML", ["yaml", "yml"], key=f"{forms.current().token}-upload", max_upload_size=4
    )
    if upload:
        try:
            forms.load(Recipe.from_upload(upload.getvalue(), upload.name))
        except ReflectionError as error:
            frame.notice(str(error), "error")
        else:
            st.rerun()
