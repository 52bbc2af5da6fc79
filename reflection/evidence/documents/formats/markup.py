"""HTML, and Markdown by way of HTML."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html.defs import tags
from markdown_it import MarkdownIt

from reflection.errors import BadInput
from reflection.evidence.documents.formats import Block, Unread, grid
from reflection.evidence.documents.formats.numerals import whole
from reflection.evidence.documents.formats.superscripts import END, LOWER, RAISE
from reflection.evidence.documents.formats.visible import keep_visible, text_of

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "details", "div", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "ol"),
    *("p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul"),
}
_SCRIPTS = {"sup": RAISE, "sub": LOWER}
_LONGEST_CELL = 600
_ONLY_A_MARK = re.compile(rf"{RAISE}\w+{END}")
_TABLE_PARTS = "|".join(f"self::{tag}" for tag in ("tr", "td", "th", "thead", "tbody", "tfoot", "caption"))
_OUTSIDE_CELLS = etree.XPath(
    f"(.|tr|thead|tbody|tfoot|thead/tr|tbody/tr)/node()[not({_TABLE_PARTS})][normalize-space()]"
)
_NOTE_MARK = re.compile(r"\[?(\w{1,3})\]?")

_PARSER = MarkdownIt("js-default", {"html": True, "tasklists": True})
_FOOTNOTE = re.compile(r"^\[\^([^\s\]]+)\]:", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\s\]]+)\]")
_NEVER_CLOSED = {"br", "hr", "img", "input", "li", "p", "td", "th", "tr"}
_TAG = re.compile(r"(?<!\\)<(?=/?([A-Za-z][\w-]*+)(?![:@.])|\?)")
_TIMES = re.compile(r"(?<=[0-9A-Za-z])\*(?=[0-9A-Za-z])")
# Control characters stand in for these while the parser is at work.
_STAND_INS = {"<": "\x04", "*": "\x05"}


def from_markdown(text: str) -> str:
    """As HTML. What only looks like markup, such as “<order number>” or “2*3*4”, stays text."""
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


def blocks(name: str, text: str, unread: Unread) -> Iterator[Block]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(text.encode() or b" ", parser)
    if root is None:
        return
    try:
        if any(error.level_name == "FATAL" for error in parser.error_log):
            raise RecursionError
        keep_visible(root, unread)
    except RecursionError:
        raise BadInput(f"{name} is too broken or deeply nested to read; save it as plain text.") from None
    yield from _walk(root, tables=True)


def _walk(root: etree._Element, *, tables: bool) -> Iterator[Block]:
    held: list[str] = []
    marker, level = "", 0
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag in _BLOCKS and held:
            text, held = " ".join("".join(held).split()), []
            if event == "start" and _ONLY_A_MARK.fullmatch(text):  # of the footnote that follows
                marker = f"{text} "
            elif text:
                yield Block(marker + text, level)
                marker = ""
        if event == "end":
            level = 0 if tag in _HEADINGS else level
            marker = "" if tag == "li" else marker
            if tag in _SCRIPTS and not _note_mark(element):
                held.append(END)
            if element.tail:
                held.append(element.tail)
        elif tag == "pre" and next(element.iter(*_SCRIPTS), None) is None:
            yield Block(marker + "".join(map(str, element.itertext())))
            marker = ""
            walker.skip_subtree()
        elif tag == "table" and tables and (table := _table(element)):
            yield from (Block(_cell_text(title)) for title in element.iterchildren("caption"))
            yield from grid.rows(table)
            walker.skip_subtree()
        elif tag in ("sup", "sub", "a") and (mark := _note_mark(element)):
            held.append(f"[{mark}]")
            walker.skip_subtree()
        else:
            level = _HEADINGS.get(tag, level)
            if tag == "li":
                marker += f"{number}. " if (number := element.get("data-number")) else "- "
            if opening := _SCRIPTS.get(tag, "") + (element.text or ""):
                held.append(opening)


def _note_mark(element: etree._Element) -> str:
    """Raised text that is a link leads to a note, whatever it follows."""
    if element.tag == "a":
        says_so = re.search("footnote|noteref|fnref", " ".join(map(str, element.values())))
        is_mark = bool(says_so) or element.find("sup") is not None
    else:
        is_mark = element.tag == "sup" and element.find(".//a[@href]") is not None
    mark = _NOTE_MARK.fullmatch(text_of(element)) if is_mark else None
    return mark[1] if mark else ""


def _table(table: etree._Element) -> list[grid.Row]:
    """Nothing for a table that only lays out a page, or has text outside its cells."""
    if _OUTSIDE_CELLS(table):
        return []
    has_header = any(table.find(path) is not None for path in ("tr/th", "*/tr/th", "thead"))
    if not has_header and next(table.iterdescendants("table", *_HEADINGS), None) is not None:
        return []
    rows = []
    for group in (table, *table.iterchildren("thead", "tbody"), *table.iterchildren("tfoot")):
        own = group.findall("tr")
        for at, row in enumerate(own):
            in_head = group.tag == "thead"
            rows.append([_cell(cell, len(own) - at, in_head) for cell in row.iterchildren("td", "th")])
    if not has_header and any(len(cell.text) > _LONGEST_CELL for row in rows for cell in row):
        return []
    return rows if any(rows) else []


def _cell(cell: etree._Element, rows_left: int, in_head: bool) -> grid.TableCell:
    text = _cell_text(cell)
    bold = "".join(str(part) for inner in cell.iter("b", "strong") for part in inner.itertext())
    return grid.TableCell(
        text,
        across=whole(cell.get("colspan"), 1),
        down=min(whole(cell.get("rowspan"), 1) or rows_left, rows_left),
        header=in_head or cell.tag == "th",
        stressed=bold.split() == text.split(),
    )


def _cell_text(cell: etree._Element) -> str:
    parts = (block.text for block in _walk(cell, tables=False)) if len(cell) else [cell.text or ""]
    return " ".join(" ".join(parts).split())
