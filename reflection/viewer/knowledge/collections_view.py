"""Collections of documents: make one, fill it, and try a search in it."""

import streamlit as st
from rich import filesize

from reflection.render import html
from reflection.service.knowledge import collections
from reflection.service.knowledge.collections import Entry
from reflection.text.encoding import ENCODINGS
from reflection.text.phrases import counted
from reflection.viewer.shell import frame
from reflection.viewer.widgets.paging import page_of

PAGE_SIZE = 10
_PICKED = "collection"
_JUST_MADE = "collection-just-made"
_UPLOADS = "collection-uploads"
_OUTCOME = "collection-outcome"


def show() -> None:
    names = collections.collection_names()
    if not names:
        _first_collection()
        return
    collection = _pick(names)
    entries = collections.list_files(collection)
    files, search = st.columns(2, gap="large")
    with files:
        _upload(collection)
        _list(collection, entries)
    with search:
        _try_search(collection, entries)


def _first_collection() -> None:
    with st.container(border=True, width=620):
        st.subheader("Check answers against your own files", anchor=False)
        st.write(
            "A collection is a set of policies, manuals or reports. Pick one for the grounding critic on the "
            "Reflect page, and each claim is checked against a cited passage. Name your first one, then add files."
        )
        _name_form()


def _name_form() -> None:
    with st.form("new-collection", border=False):
        name = st.text_input("Collection name", placeholder="Shop policy", max_chars=collections.MAX_NAME)
        if st.form_submit_button("Create", type="primary"):
            with frame.errors_shown():
                st.session_state[_JUST_MADE] = collections.create_collection(name)
                st.rerun()


def _pick(names: list[str]) -> str:
    wanted = st.session_state.pop(_JUST_MADE, None) or st.session_state.get(_PICKED)
    st.session_state[_PICKED] = wanted if wanted in names else names[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        collection = st.selectbox("Collection", names, key=_PICKED, width=360)
        # Keys that change close a popover once its work is done.
        with st.popover("New collection", icon=":material/add:", key=f"new-beside-{len(names)}"):
            _name_form()
        with st.popover("Delete", icon=":material/delete:", key=f"delete-{collection}"):
            frame.small(f"Delete “{collection}” and its files? Runs that used them keep their own copy.")
            if st.button("Delete collection", type="primary"):
                collections.delete_collection(collection)
                st.rerun()
    return collection


def _upload(collection: str) -> None:
    batch = st.session_state.setdefault(_UPLOADS, 0)
    uploads = st.file_uploader("Files", accept_multiple_files=True, key=f"files-{batch}-{collection}")
    frame.small(
        f"txt, md, html, pdf and docx to search; csv, tsv, xlsx and SQLite for the SQL tool. {collections.LIMITS}"
    )
    if uploads:
        bar, caption = st.progress(0.0), st.empty()

        def report(share: float, name: str) -> None:
            bar.progress(share)
            caption.html(html.small(f"Reading {name}…"))

        files = [(file.name, file.getvalue()) for file in uploads]
        problems = collections.add_files(collection, files, report)
        st.session_state[_OUTCOME] = (collection, len(uploads) - len(problems), problems)
        st.session_state[_UPLOADS] += 1  # a new key empties the uploader
        st.rerun()
    about, added, problems = st.session_state.get(_OUTCOME, (None, 0, []))
    if about == collection:
        done = html.notice(f"Added {counted(added, 'file')}.", "good") if added else ""
        st.html(done + "".join(html.notice(problem, "warn") for problem in problems))
    else:
        st.session_state.pop(_OUTCOME, None)


def _list(collection: str, entries: list[Entry]) -> None:
    rows = st.container(gap="xsmall")
    shown = entries[page_of(len(entries), PAGE_SIZE, "files")]
    for entry, reading in zip(shown, collections.readings(shown), strict=True):
        card = rows.container(border=True, gap="xsmall")
        with card.container(horizontal=True, vertical_alignment="center"):
            holds, size = entry.passage_count, filesize.decimal(entry.size)
            about = f"{counted(holds, 'passage') if holds else 'data for the SQL tool'} · {size}"
            st.html(html.row(html.bold(entry.name), html.small(about)))
            if reading.encoding:
                _encoding(collection, entry, reading.encoding)
            if st.button(
                "Remove", type="tertiary", icon=":material/close:", key=f"remove-{collection}/{entry.name}"
            ):
                collections.remove_file(collection, entry.name)
                st.session_state.pop(_OUTCOME, None)
                st.rerun()
        if reading.warning:
            card.html(html.notice(reading.warning, "warn"))


def _encoding(collection: str, entry: Entry, used: str) -> None:
    key = f"{collection}/{entry.name}/{entry.digest}"
    with st.popover(f"Read as {used}", type="tertiary", key=f"encoding-{key}", on_change="rerun") as popover:
        if not popover.open:
            return
        st.html(html.plain(collections.sample(entry)))
        form = st.form(f"encoding-form-{key}", border=False)
        with form.container(horizontal=True, vertical_alignment="bottom"):
            encoding = st.selectbox(
                "Wrong letters? Set the file's encoding",
                ENCODINGS,
                index=None,
                accept_new_options=True,
                width=260,
            )
            if st.form_submit_button("Read again"):
                with frame.errors_shown():
                    collections.set_encoding(collection, entry.name, encoding or used)
                    st.rerun()


def _try_search(collection: str, entries: list[Entry]) -> None:
    total = sum(entry.passage_count for entry in entries)
    query = st.text_input(
        "Try a search",
        placeholder="Can I return opened headphones?",
        icon=":material/search:",
        disabled=not total,
    )
    if not total:
        frame.small("Add a document, then see here which passages a question finds.")
    elif not query.strip():
        frame.small(f"See which of the {counted(total, 'passage')} a question finds.")
    else:
        with st.spinner("Indexing…"):
            found = collections.open_collection(collection).search(query)
        for passage in found:
            st.html(html.card(html.small(passage.citation, "p") + html.plain(passage.text), "rs-found"))
        if not found:
            frame.notice(
                "No passage has these words. Search goes by words, so try those that the documents use."
            )
