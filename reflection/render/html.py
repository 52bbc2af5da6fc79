"""Small HTML parts. An argument named `text` is escaped here; one named `inner` is HTML already."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

Tone = Literal["good", "bad", "warn", "info", "plain", "error"]
_SIGNS = {"good": "✓", "bad": "✗", "warn": "!", "info": "i", "plain": "·", "error": "✗"}
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


@cache
def stylesheet() -> str:
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("style.css", "viewer.css"))


def escape(text: str) -> str:
    """Text as HTML on one line, because `st.html` dedents and strips what it is given."""
    return html.escape(_UNSENDABLE.sub("\ufffd", text)).replace("\n", "&#10;").replace("\r", "&#13;")


def tag(name: str, inner: str, classes: str = "") -> str:
    attributes = f' class="{classes}"' if classes else ""
    return f"<{name}{attributes}>{inner}</{name}>"


def plain(text: str, classes: str = "") -> str:
    return block(escape(text), classes)


def block(inner: str, classes: str = "") -> str:
    return f'<div class="{f"rs-text {classes}".strip()}" dir="auto">{inner}</div>'


def label(text: str) -> str:
    return tag("p", escape(text), "rs-label")


def small(text: str, element: str = "span") -> str:
    return tag(element, escape(text), "rs-small") if text else ""


def bold(text: str) -> str:
    return tag("b", escape(text))


def chip(text: str, tone: Tone = "plain") -> str:
    return tag("span", escape(text), f"rs-chip rs-{tone}")


def row(*inner: str) -> str:
    return tag("div", " ".join(part for part in inner if part), "rs-row")


def passage(source: str, text: str) -> str:
    return tag("blockquote", small(source, "cite") + plain(text), "rs-passage")


def card(inner: str, classes: str = "") -> str:
    return tag("div", inner, f"rs-card {classes}".strip())


def pair(left: str, right: str) -> str:
    return tag("div", tag("div", tag("div", left)) + tag("div", right), "rs-pair")


def folded(summary: str, inner: str, classes: str = "") -> str:
    """`summary` is HTML too."""
    return tag("details", tag("summary", summary) + inner, classes)


def notice(text: str, tone: Tone = "info") -> str:
    role = "alert" if tone == "error" else "note"
    sign = f'<b aria-hidden="true">{_SIGNS[tone]}</b>'
    return f'<div class="rs-notice rs-{tone}" role="{role}">{sign}{escape(text)}</div>'


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Headings are text, and cells are HTML."""
    head = tag("tr", "".join(tag("th", escape(heading)) for heading in headings))
    body = "".join(tag("tr", "".join(tag("td", cell) for cell in cells)) for cells in rows)
    return tag("table", head + body, "rs-table")
