"""A recipe's versions: their scores, history, diffs and runs, and YAML."""

from functools import partial

import streamlit as st

from reflection.lab.tuning import prompts_in_use
from reflection.lab.tuning.labels.label_sets import LabelSet
from reflection.recipes.recipe import Recipe
from reflection.render import html
from reflection.service import recipes
from reflection.service.recipes import Saved
from reflection.service.runs import history
from reflection.service.runs.history import Filter
from reflection.text.phrases import counted
from reflection.viewer.experiments import setup_view
from reflection.viewer.prompts import bench, grid, scores_view
from reflection.viewer.recipe_form import saved as saving
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import run_list


def picker(recipe: Recipe) -> None:
    bench.picker("Recipe", {name: name for name in recipes.recipe_names()}, recipe.name, bench.open_version)
    if titles := _titles(recipe.name):
        bench.picker("Version", titles, recipe.label, bench.open_version)


def _titles(name: str) -> dict[str, str]:
    """By label, newest first."""
    live = [promotion.version for promotion in recipes.promotions(name)[:1]]
    return {
        f"{name}@{saved.version}": f"Version {saved.version}"
        + (" (live)" if saved.version in live else "")
        + (f": {saved.note[:60]}" if saved.note else "")
        for saved in recipes.versions(name)
    }


def show(recipe: Recipe, labels: LabelSet) -> None:
    versions = recipes.versions(recipe.name)
    with st.container(horizontal=True):
        if versions and recipe.version != versions[0].version:
            _restore(recipe)
        file, icon = f"{recipe.name.replace('/', '-')}.yaml", ":material/download:"
        st.download_button("Export YAML", recipe.to_yaml(), file, on_click="ignore", icon=icon)
        with st.popover("Import YAML", icon=":material/upload:"), frame.errors_shown():
            _import(recipe)
    if not versions:
        frame.notice("A preset has no versions. Keep it under a name of your own, and they are listed here.")
        return
    scores_view.by_version(recipe.name, labels)
    _compare(recipe, versions)
    st.subheader("History", anchor=False)
    rows = [_row(saved, saved.version == recipe.version) for saved in versions]
    st.html(html.tag("div", html.table(["Version", "Note", "Saved", "Runs"], rows), "rs-wide"))
    st.subheader(f"Runs of version {recipe.version}", anchor=False)
    only = Filter(recipe=recipe.label, experiments=True)
    if total := history.count_runs(only):
        run_list.show(total, partial(history.list_runs, only=only), recipe.label)
    else:
        frame.small(
            f"None yet. Pick the recipe on Reflect, or pass --recipe {recipe.label}, and change nothing else."
        )


def _restore(recipe: Recipe) -> None:
    if st.button(f"Restore version {recipe.version}", f"restore-{recipe.label}", icon=":material/history:"):
        new = recipes.restore(recipe.label, identity.reviewer(), identity.rights())
        bench.open_version(new.label, f"Version {recipe.version} is the latest again, as {new.label}.")
        st.rerun()


def _import(opened: Recipe) -> None:
    file = st.file_uploader("A recipe file", ["yaml", "yml"], key=f"{opened.label}-yaml", max_upload_size=4)
    if not file:
        return
    recipe = Recipe.from_upload(file.getvalue(), file.name)
    name = st.text_input("Save it under", recipe.name, key=f"import-{file.file_id}")
    saving.warn_if_taken(name, opened)
    if saving.save_button("Import", name, opened, f"{opened.label}-import", type="primary"):
        note = f"Imported from {file.name[:200]}"
        new = recipes.save_recipe(recipe, name, note, identity.reviewer(), identity.rights())
        bench.open_version(new.label, f"Imported as {new.label}.")
        st.rerun()


def _compare(recipe: Recipe, versions: list[Saved]) -> None:
    if len(versions) < 2:
        frame.notice("Save a second version, to see what changed and compare the two on a file of questions.")
        return
    titles = _titles(recipe.name)
    labels = list(titles)
    later = min(labels.index(recipe.label), len(labels) - 2)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sides = [
            st.selectbox(side, labels, place, titles.__getitem__, f"diff-{side}-{recipe.label}", width=280)
            for side, place in (("From", later + 1), ("To", later))
        ]
        old, new = map(recipes.named_recipe, sides)
        if st.button("Compare on questions", type="primary", icon=":material/science:", disabled=old == new):
            setup_view.compare([old, new])
    changed = grid.changes(prompts_in_use.changes(old, new))
    st.html(html.card(changed or html.small("These two have the same settings.")))


def _row(saved: Saved, is_open: bool) -> list[str]:
    runs = history.count_runs(Filter(recipe=f"{saved.name}@{saved.version}", experiments=True))
    return [
        html.row(html.bold(str(saved.version)), html.chip("open", "info") if is_open else ""),
        html.plain(saved.note),
        html.small(" · ".join(filter(None, [run_list.local_time(saved.saved_at), saved.author]))),
        html.small(counted(runs, "run")),
    ]
