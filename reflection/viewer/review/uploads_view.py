"""Uploading a file for review, following it, and getting it back."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from reflection.lab import deleting, uploads
from reflection.lab.uploads import Progress, Upload
from reflection.recipes.recipe import Recipe
from reflection.render import html, story
from reflection.service import permissions, recipes
from reflection.service.runs.estimate import estimate
from reflection.tables import spreadsheets
from reflection.text.phrases import counted
from reflection.viewer.review.desk_state import go_to_queue
from reflection.viewer.shell import frame, identity
from reflection.viewer.widgets import dataset_picker
from reflection.viewer.widgets.paging import page_of
from reflection.viewer.widgets.run_list import local_time

_PAGE_SIZE, _PROBLEMS_SHOWN, _POLL_SECONDS = 5, 5, 1
_FORMATS: dict[str, Callable[[list[str], list[dict[str, str]]], bytes]] = {
    "CSV": spreadsheets.to_csv,
    "XLSX": spreadsheets.to_xlsx,
    "JSONL": lambda _, rows: spreadsheets.to_jsonl(rows),
}


def show() -> None:
    with st.container(), frame.errors_shown():
        _new()
    if not (total := uploads.count()):
        return
    st.subheader("Uploads", anchor=False)
    cards = st.container()
    page = page_of(total, _PAGE_SIZE, "uploads")
    with cards:
        for upload in uploads.newest(_PAGE_SIZE, page.start):
            _card(upload)


def _new() -> None:
    started = st.session_state.setdefault("uploads-started", 0)
    label, roles = "A file of questions, with or without answers", ("question", "draft", "context")
    picked = dataset_picker.upload(label, f"review-file-{started}", roles, uploads.describe)
    if picked is None:
        frame.small(f"Up to {uploads.MAX_ROWS:,} rows. Every row joins the queue, and keeps its own columns.")
        return
    table, columns, name = picked
    if columns.question is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = recipes.recipe_names()
        recipe = recipes.named_recipe(st.selectbox("Recipe", names, names.index(recipes.DEFAULT), width=280))
        judge_only = columns.draft is not None and st.checkbox(
            "Only judge the existing answers", help="Nothing is revised. A row with no answer gets one draft."
        )
    with frame.row():
        clicked = st.button(f"Run {counted(len(table.rows), 'row')}", type="primary")
        first = table.rows[0].get(columns.question, "") if table.rows else ""
        frame.small(_price(first, recipe.replace(max_iterations=1 if judge_only else None), len(table.rows)))
    if clicked:
        uploads.start(
            table,
            name,
            recipe,
            question=columns.question,
            draft=columns.draft,
            context=columns.context,
            history=columns.history,
            judge_only=judge_only,
            rights=identity.rights(),
        )
        st.session_state["uploads-started"] += 1
        st.rerun()


def _price(question: str, recipe: Recipe, rows: int) -> str:
    recipe = permissions.complete(recipe, identity.rights())
    guess = estimate(question, recipe)
    price = story.price(guess.cost and guess.cost * rows)
    model = story.model_name(recipe.writer.model or "the default model")
    return f"With {model}, at most about {guess.calls * rows:,} calls, {price}. It goes on if you leave."


def _card(upload: Upload) -> None:
    progress = uploads.progress(upload.id)
    with st.container(border=True):
        facts = [upload.tag, counted(upload.row_count, "row"), upload.recipe, local_time(upload.created_at)]
        st.html(html.row(html.bold(upload.name), html.small(" · ".join(facts))))
        with st.container():
            if progress.running:
                _live(upload.id)
            else:
                st.html(_counts(progress))
        if left_out := uploads.left_out(upload.id):
            told = " ".join(f"Row {row.number}: {row.problem}" for row in left_out[:_PROBLEMS_SHOWN])
            frame.notice(f"{counted(len(left_out), 'row')} not run, but kept in the export. {told}", "warn")
        with frame.row(key=f"upload-{upload.id}"):
            _actions(upload, progress)


@st.fragment(run_every=_POLL_SECONDS)
def _live(upload_id: str) -> None:
    with frame.errors_shown():
        if not (progress := uploads.progress(upload_id)).running:
            st.rerun()
        st.html(_counts(progress))


def _counts(progress: Progress) -> str:
    counts: list[tuple[int, str, html.Tone]] = [
        (progress.running, "to run", "info"),
        (progress.waiting, "waiting", "warn"),
        (progress.failed, "of them failed", "bad"),
        (progress.decided, "decided", "good"),
    ]
    return html.row(*(html.chip(f"{count:,} {word}", tone) for count, word, tone in counts if count))


def _actions(upload: Upload, progress: Progress) -> None:
    if progress.running or progress.waiting:
        st.button("Review these", f"review-{upload.id}", on_click=go_to_queue, args=(upload.id,))
    if progress.failed and st.button("Try failed rows again", key=f"again-{upload.id}"):
        uploads.try_failed_again(upload.id)
        st.rerun()
    for kind in _FORMATS:
        st.download_button(
            f"Export {kind}",
            partial(_export, upload.id, kind),
            f"{PurePath(upload.name).stem}-reviewed.{kind.lower()}",
            key=f"export-{kind}-{upload.id}",
            icon=":material/download:",
            on_click="ignore",
        )
    st.space("stretch")
    with st.popover("Delete", type="tertiary", key=f"delete-box-{upload.id}"):
        frame.small("This stops and deletes its runs and their decisions, for good.")
        if st.button("Delete this upload", key=f"delete-{upload.id}"):
            deleting.delete_upload(upload.id)
            st.rerun()


def _export(upload_id: str, kind: str) -> bytes:
    table = uploads.export(upload_id)
    return _FORMATS[kind](table.columns, table.rows)
