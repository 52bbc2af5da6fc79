"""Markdown as HTML. What only looks like markup, such as “<order number>” or “2*3*4”, stays text."""

import re

from lxml.html.defs import tags
from markdown_it import MarkdownIt

_PARSER = MarkdownIt("js-default", {"html": True, "tasklists": True})
_FOOTNOTE = re.compile(r"^\[\^([^\s\]]+)\]:", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\s\]]+)\]")
_NEVER_CLOSED = {"br", "hr", "img", "input", "li", "p", "td", "th", "tr"}
_TAG = re.compile(r"(?<!\\)<(?=/?([A-Za-z][\w-]*+)(?![:@.])|\?)")
_TIMES = re.compile(r"(?<=[0-9A-Za-z])\*(?=[0-9A-Za-z])")
# Control characters stand in for these while the parser is at work.
_STAND_INS = {"<": "\x04", "*": "\x05"}


def as_html(text: str) -> str:
    closed = {name.lower() for name in re.findall(r"</(\w+)>", text)}
    real = (closed & (tags | {"details", "summary", "template"})) | _NEVER_CLOSED
    text = _TAG.sub(lambda match: "<" if (match[1] or "").lower() in real else _STAND_INS["<"], text)
    text = _with_footnotes(_TIMES.sub(_STAND_INS["*"], text))
    # In Markdown an image with no description is no ornament, as it is in HTML.
    html: str = _PARSER.render(text).replace(' alt=""', "")
    for sign, stand_in in _STAND_INS.items():
        html = html.replace(stand_in, f"&#{ord(sign)};")
    return html


def _with_footnotes(text: str) -> str:
    """Each as a paragraph, under the number that its marks have."""
    marks = {label: f"&#91;{number}]" for number, label in enumerate(_FOOTNOTE.findall(text), 1)}
    text = _FOOTNOTE.sub(lambda note: f"\n{marks[note[1]]}", text)
    return _FOOTNOTE_MARK.sub(lambda mark: marks.get(mark[1], mark[0]), text)
