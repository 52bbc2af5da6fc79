"""A Word document as it reads with its tracked changes accepted."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from reflection.evidence.documents.formats import grid, superscripts, symbols
from reflection.evidence.documents.formats.numerals import whole
from reflection.evidence.documents.formats.word.lists import Lists
from reflection.evidence.documents.formats.word.styles import (
    Element,
    Properties,
    Styles,
    attribute,
    is_on,
    kind,
    own,
)
from reflection.evidence.documents.passages import Block
from reflection.evidence.documents.unread import Unread

# Fallback repeats a drawing for old versions of Word; moveFrom is a tracked change's old place.
_SKIPPED = {"Fallback", "moveFrom", "del", "pPr", "rPr", "sdtPr", "rt"}
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWN = {"pic": "image", "imagedata": "image", "chart": "chart", "relIds": "diagram"}
_SCRIPTS = {"superscript": superscripts.raised, "subscript": superscripts.lowered}
_ICON = 64 * 9525  # 64 pixels, in a drawing's units

Stretch = tuple[str, str]  # how the text is aligned, as Word names it, and the text


class Reader:
    def __init__(self, parts: dict[str, Element], unread: Unread) -> None:
        self._parts = parts
        self._unread = unread
        self._styles = Styles(parts.get("styles"))
        self._lists = Lists(parts.get("numbering"))
        self._notes = {
            (f"{kind(note)}Reference", attribute(note, "id")): note
            for name in ("footnotes", "endnotes")
            for note in (parts[name].iterchildren("{*}*") if name in parts else ())
        }
        self._note_count = 0
        self._due: list[tuple[str, Element]] = []  # notes and text boxes, which follow their paragraph
        self._all_bold = True

    def document(self, body: Element) -> Iterator[Block]:
        margins = [
            block.text
            for name, part in sorted(self._parts.items())
            if name.startswith(("header", "footer"))
            for block in self._with_notes(_without_page_numbers(part))
        ]
        yield from map(Block, dict.fromkeys(margins))
        yield from self._with_notes(body)
        if "comments" in self._parts:
            self._unread.add("comment", len(self._parts["comments"]))

    def _with_notes(self, parent: Element) -> Iterator[Block]:
        for block in self._blocks(parent):
            yield block
            while self._due:
                mark, aside = self._due.pop(0)
                for inner in self._blocks(aside):
                    yield Block(f"{mark} {inner.text}".strip())
                    mark = ""

    def _blocks(self, parent: Element) -> Iterator[Block]:
        carried = ""
        for element in _children(parent, "p", "tbl", "altChunk"):
            if kind(element) == "altChunk":
                self._unread.add("embedded object")
            elif kind(element) == "tbl":
                yield Block(carried)
                carried = ""
                yield from self._table(element)
            else:
                properties = own(element, "pPr")
                style = attribute(properties.get("pStyle"))
                inherited = self._styles.properties(style, "rPr")
                text = carried + self._text(element, inherited)
                ending = inherited | (own(element[0], "rPr") if properties else {})
                if "del" in ending or "moveFrom" in ending or is_on(ending.get("vanish")):
                    carried = text  # with its mark gone, a paragraph runs on into the next
                    continue
                carried, label = "", self._label(properties, style)
                yield Block(
                    f"{label} {text}".strip() if text.strip() else "", self._styles.heading_level(style)
                )
        yield Block(carried)

    def _label(self, properties: Properties, style: str) -> str:
        listed: Properties = {}
        for source in (self._styles.properties(style, "pPr"), properties):
            listed |= (
                {kind(one): one for one in source["numPr"].iterchildren("{*}*")} if "numPr" in source else {}
            )
        depth = whole(attribute(listed["ilvl"]), 0) if "ilvl" in listed else None
        return self._lists.next_label(attribute(listed.get("numId")), depth, style) if listed else ""

    def _text(self, parent: Element, inherited: Properties) -> str:
        """Word cuts text into runs anywhere, even within an exponent."""
        stretches = (stretch for stretch in self._stretches(parent, inherited) if stretch[1])
        return "".join(
            _SCRIPTS.get(alignment, str)("".join(text for _, text in group))
            for alignment, group in groupby(stretches, lambda stretch: stretch[0])
        )

    def _stretches(self, parent: Element, inherited: Properties) -> Iterator[Stretch]:
        for element in _children(parent, "r", "sSup", "sSub", "sSubSup", "f", "rad", "d", "nary", "mr"):
            if kind(element) == "r":
                yield from self._run(element, inherited)
            else:
                yield "", self._formula(element, inherited)

    def _run(self, run: Element, inherited: Properties) -> Iterator[Stretch]:
        direct = own(run, "rPr")
        look = inherited | self._styles.properties(attribute(direct.get("rStyle")), "rPr") | direct
        if any(is_on(look.get(name)) for name in ("vanish", "strike", "dstrike")):
            return
        alignment = attribute(look.get("vertAlign"))
        font = attribute(look.get("rFonts"), "ascii")
        for element in run.iterchildren("{*}*"):
            name = kind(element)
            if name == "t":
                text = element.text or ""
                if (font and symbols.is_symbolic(font)) or symbols.PRIVATE.search(text):
                    text = _in_font(text, font)
                self._all_bold &= is_on(look.get("b")) or not text.strip()
                lift = whole(attribute(look.get("position")), 0) if len(text) < 4 else 0
                yield "superscript" if lift > 3 else "subscript" if lift < -1 else alignment, text
            elif name == "sym":
                code = attribute(element, "char")
                sign = chr(int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{2,4}", code) else "\ufffd"
                yield alignment, _in_font(sign, attribute(element, "font"))
            elif (note := self._notes.pop((name, attribute(element, "id")), None)) is not None:
                self._note_count += 1
                self._due.append((f"[{self._note_count}]", note))
                yield "", f"[{self._note_count}]"
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                self._drawing(element)
            elif name == "ruby":
                yield from self._stretches(element, inherited)
            elif name != "rPr":
                yield "", _SIGNS.get(name) or _form_field(element)

    def _drawing(self, drawing: Element) -> None:
        if kind(drawing) == "object":
            self._unread.add("embedded object")
            return
        extent = drawing.find(".//{*}extent")
        is_icon = extent is not None and max(whole(extent.get(side), 0) for side in ("cx", "cy")) <= _ICON
        for element in _children(drawing, "txbxContent", *_DRAWN):
            if kind(element) == "txbxContent":
                self._due.append(("", element))
            elif not is_icon:
                self._unread.add(_DRAWN[kind(element)])

    def _formula(self, formula: Element, inherited: Properties) -> str:
        parts = [(kind(part), self._text(part, inherited)) for part in formula.iterchildren("{*}*")]
        terms, named = ", ".join(text for name, text in parts if name == "e"), dict(parts)
        scripts = superscripts.index(named.get("sub", "")) + superscripts.power(named.get("sup", ""))

        def sign(name: str, usual: str) -> str:
            return attribute(formula.find(f"*/{{*}}{name}")) or usual

        match kind(formula):
            case "f":
                return " " + "/".join(superscripts.grouped(named.get(name, "")) for name in ("num", "den"))
            case "rad":
                return f" {superscripts.power(named.get('deg', ''))}√{superscripts.grouped(terms)}"
            case "d" | "mr":
                return sign("begChr", "(") + terms + sign("endChr", ")")
            case "nary":
                return f"{sign('chr', '∫')}{scripts} {terms}"
        return terms + scripts

    def _table(self, table: Element) -> Iterator[Block]:
        rows: list[grid.Row] = []
        above: dict[int, grid.TableCell] = {}
        for row in _children(table, "tr"):
            if "del" not in (properties := own(row, "trPr")):
                rows.append(self._row(row, properties, above))
        properties = own(table, "tblPr")
        look = properties.get("tblLook")
        shows_style = attribute(look, "firstRow") in ("1", "true") or re.search(
            "[2367ABEF].$", attribute(look)
        )
        styled = self._styles.sets_first_row_apart(attribute(properties.get("tblStyle")))
        yield from grid.rows(rows, styled=styled and bool(shows_style))

    def _row(self, row: Element, properties: Properties, above: dict[int, grid.TableCell]) -> grid.Row:
        at = whole(attribute(properties.get("gridBefore")), 0)
        cells = [grid.TableCell("", across=at)] if at > 0 else []
        for element in _children(row, "tc"):
            layout = own(element, "tcPr")
            across = whole(attribute(layout.get("gridSpan")), 1)
            goes_on = {
                name
                for name in ("vMerge", "hMerge")
                if name in layout and attribute(layout[name]) != "restart"
            }
            if "vMerge" in goes_on and at in above:
                above[at].down += 1
            elif "hMerge" in goes_on and cells:
                cells[-1].across += across
            else:
                self._all_bold = True
                text = "" if "cellDel" in layout else " ".join(block.text for block in self._blocks(element))
                is_header = is_on(properties.get("tblHeader"))
                above[at] = grid.TableCell(" ".join(text.split()), across, 1, is_header, self._all_bold)
                cells.append(above[at])
            at += across
        return cells


def _children(parent: Element, *kinds: str) -> Iterator[Element]:
    """Those of these kinds, also within a link, an insertion or a content control."""
    for element in parent.iterchildren("{*}*"):
        name = kind(element)
        if name in kinds:
            yield element
        elif name not in _SKIPPED and not (
            name == "sdt" and "showingPlcHdr" in own(element, "sdtPr") and "r" in kinds
        ):
            yield from _children(element, *kinds)


def _in_font(text: str, font: str) -> str:
    return symbols.translate(text, font) if symbols.is_symbolic(font) else symbols.PRIVATE.sub("\ufffd", text)


def _form_field(element: Element) -> str:
    """The state of a tick box or a drop-down list, which is not among the text."""
    if (box := element.find("*/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return "☑ " if is_on(box.find("{*}default") if state is None else state) else "☐ "
    entries = dict(enumerate(element.iterfind("*/*/{*}listEntry")))
    return attribute(entries.get(whole(attribute(element.find("*/*/{*}result")), 0)))


def _without_page_numbers(margin: Element) -> Element:
    for field in list(margin.iter("{*}instrText", "{*}fldSimple")):
        if "PAGE" in (field.text or attribute(field, "instr")):
            for paragraph in field.iterancestors("{*}p"):
                if len("".join(text.text or "" for text in paragraph.iter("{*}t"))) < 20:
                    etree.strip_elements(paragraph, "{*}t")
    return margin
