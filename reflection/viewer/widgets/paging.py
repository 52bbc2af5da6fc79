"""Long lists, a page at a time."""

import math

import streamlit as st


def page_of(total: int, size: int, key: str) -> slice:
    """Draws the pager if one is needed. Another `key` or number of pages starts again at the first."""
    pages = math.ceil(total / size)
    page = st.pagination(pages, key=f"{key}-of-{pages}") if pages > 1 else 1
    return slice((page - 1) * size, page * size)
