"""Markdown as HTML. What only looks like markup, such as “<order number>” or “2*3*4”, stays text."""

import re

import pyromark
from lxml.html.defs import tags

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
)
_NEVER_CLOSED = {"br", "hr", "img", "input", "li", "p", "td", "th", "tr"}
_TAG = re.compile(r"(?<!\\)<(?=/?([A-Za-z][\w-]*+)(?![:@.])|\?)")
_TIMES_OR_RANGE = re.compile(r"[*~](?:(?<=[0-9A-Za-z]\*)(?=[0-9A-Za-z])|(?<=[^~\\]~)(?!~)|(?<=^~)(?!~))")
# Control characters stand in for these while the parser is at work.
_STAND_INS = {"<": "\x04", "*": "\x05", "~": "\x06"}


def as_html(text: str) -> str:
    closed = {name.lower() for name in re.findall(r"</(\w+)>", text)}
    real = (closed & (tags | {"details", "summary", "template"})) | _NEVER_CLOSED
    text = _TAG.sub(lambda match: "<" if (match[1] or "").lower() in real else _STAND_INS["<"], text)
    text = _TIMES_OR_RANGE.sub(lambda match: _STAND_INS[match[0]], text)
    # In Markdown an image with no description is no ornament, as it is in HTML.
    html = pyromark.html(text, options=_OPTIONS).replace(' alt="" ', " ")
    for sign, stand_in in _STAND_INS.items():
        html = html.replace(stand_in, f"&#{ord(sign)};")
    return html
