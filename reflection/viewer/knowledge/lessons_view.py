"""Reading, editing and deleting lessons."""

import streamlit as st

from reflection.service.knowledge import lessons
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

_PAGE_SIZE = 10


def show() -> None:
    recipes = lessons.recipes_with_lessons()
    if not recipes:
        frame.notice(
            "No lessons yet. Switch them on under More settings on the Reflect page. A run that does not pass, or "
            "that a reviewer overrides or rejects, then leaves one, and later runs of its recipe are given the best three."
        )
        return
    found = lessons.list_lessons(st.selectbox("Lessons of the recipe", recipes))
    rows = st.container()
    for lesson in found[page_of(len(found), _PAGE_SIZE, "lessons")]:
        with rows.form(f"lesson-{lesson.run_id}"), frame.errors_shown():
            text = st.text_area("Lesson", lesson.text, height="content", key=f"lesson-text-{lesson.run_id}")
            with st.container(horizontal=True, vertical_alignment="center"):
                save, delete = st.form_submit_button("Save"), st.form_submit_button("Delete")
                st.page_link(frame.REFLECT_PAGE, label="Its run", query_params={"run": lesson.run_id})
            if save:
                lessons.edit_lesson(lesson.run_id, text)
                st.toast("Saved.")
            if delete:
                lessons.delete_lesson(lesson.run_id)
                st.rerun()
