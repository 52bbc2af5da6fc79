"""HTML, and Markdown by way of it."""

import re
from collections.abc import Iterator

from lxml import etree
from markdown_it import MarkdownIt

from reflection.documents.passages import Block, table_rows
from reflection.errors import BadInput

_UNSEEN = ("head", "script", "style", "template", "svg", "nav", "noscript")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "details", "div", "dt"),
    *("figcaption", "footer", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "th", "tr", "ul"),
}
_LONGEST_CELL = 600


def markdown_blocks(name: str, text: str) -> Iterator[Block]:
    # Only real HTML tags are markup: "<order number>" is something that the writer wants read.
    known = "|".join(
        (*_BLOCKS, "a|b|i|u|em|strong|span|img|code|kbd|sub|sup|thead|tbody|center|script|style")
    )
    has_html = re.search(rf"<(?:!--|(?:{known})(?:/?>|\s+[\w-]+=|\s+/>))", text) is not None
    return html_blocks(name, MarkdownIt("js-default", {"html": has_html}).render(text))


def html_blocks(name: str, text: str) -> Iterator[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode() or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log) and root is not None:
        raise BadInput(f"{name} is too broken or deeply nested to read; save it as plain text and add that.")
    if root is not None:
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        yield from _walk(root)


def _walk(root: etree._Element) -> Iterator[Block]:
    held: list[str] = []
    level = 0
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in _BLOCKS and (text := " ".join("".join(held).split())) not in ("", "-"):
            yield Block(text, level)
            held = []
        if event == "end":
            level = 0 if element.tag in _HEADINGS else level
            held.append(element.tail or "")
        elif element.tag == "pre":
            yield Block("".join(map(str, element.itertext())))
            walker.skip_subtree()
        elif element.tag == "table" and (rows := _table(element)):
            yield from rows
            walker.skip_subtree()
        else:
            level = _HEADINGS.get(element.tag, level)
            held = ["- "] if element.tag == "li" else held
            held.append(element.text or "")


def _table(table: etree._Element) -> list[Block]:
    """Nothing for a table that only lays out a page."""
    if next(table.iterdescendants("table", *_HEADINGS), None) is not None:
        return []
    rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
    texts = [[_cell_text(cell) for cell in row] for row in rows]
    if not rows or any(len(text) > _LONGEST_CELL for row in texts for text in row):
        return []
    # With merged cells, a cell's place in its row doesn't say which column it is in.
    regular = len({len(row) for row in rows}) == 1
    headed = regular and all(cell.tag == "th" for cell in rows[0][1:] or rows[0])
    return [*(Block(_cell_text(title)) for title in table.iter("caption")), *table_rows(texts, headed=headed)]


def _cell_text(cell: etree._Element) -> str:
    for inner in cell.iterdescendants(*_BLOCKS):
        inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return "".join(map(str, cell.itertext()))
