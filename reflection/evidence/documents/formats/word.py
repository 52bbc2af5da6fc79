"""A .docx file, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from reflection.errors import BadInput
from reflection.evidence.documents.formats import Block, Unread, grid, superscripts, symbols, word_styles
from reflection.evidence.documents.formats.numerals import whole
from reflection.evidence.documents.formats.word_styles import Element, Properties, attribute, is_on, kind, own

MAX_UNPACKED = 50 * 2**20
_OLE_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in
_PART = re.compile(
    r"word/(?:(document)\d?|(styles|numbering|(?:foot|end)notes|comments|(?:head|foot)er\d*))\.xml"
)
# Fallback repeats a drawing for old versions of Word; moveFrom is a tracked change's old place.
_SKIPPED = {"Fallback", "moveFrom", "del", "pPr", "rPr", "sdtPr", "rt"}
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWN = {"pic": "image", "imagedata": "image", "chart": "chart", "relIds": "diagram"}
_SCRIPTS = {"superscript": superscripts.RAISE, "subscript": superscripts.LOWER}
_FIRST_ROW_BIT = re.compile("[2367ABEF].$")
_ICON = 64 * 9525  # 64 pixels, in a drawing's units

Stretch = tuple[str, str]  # how the text is aligned, as Word names it, and the text


def blocks(name: str, data: bytes, unread: Unread) -> Iterator[Block]:
    if data.startswith(_OLE_FILE):
        raise BadInput(f"{name} is encrypted or in Word's old format; save it as .docx with no password.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = _parts(name, archive)
        body = parts.pop("document")
    except BadInput:
        raise
    except Exception:  # a damaged file fails in the zip or XML reader, each in its own way
        raise BadInput(f"{name} is damaged or is not a Word file; save it again and add that.") from None
    return _Reader(parts, unread).document(body)


def _parts(name: str, archive: zipfile.ZipFile) -> dict[str, Element]:
    """Only the text parts are unpacked, and only up to a limit, so a zip bomb does no harm."""
    wanted = {
        match[1] or match[2]: entry
        for entry in archive.infolist()
        if (match := _PART.fullmatch(entry.filename))
        and entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    }
    if sum(entry.file_size for entry in wanted.values()) > MAX_UNPACKED:
        raise BadInput(f"{name} unpacks to over the limit of {MAX_UNPACKED >> 20} MB; split it up.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    parts = {}
    for part, entry in wanted.items():
        with archive.open(entry) as packed:  # reading by size holds even if the stated size is false
            parts[part] = etree.fromstring(packed.read(entry.file_size), parser)
    return parts


class _Reader:
    def __init__(self, parts: dict[str, Element], unread: Unread) -> None:
        self._parts = parts
        self._unread = unread
        self._styles = word_styles.Styles(parts.get("styles"))
        self._lists = word_styles.Lists(parts.get("numbering"))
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
                labelled = f"{label} {text}".strip() if text.strip() else ""
                yield Block(labelled, self._styles.heading_level(style))
        yield Block(carried)

    def _label(self, properties: Properties, style: str) -> str:
        inherited = self._styles.properties(style, "pPr")
        sources = [one["numPr"] for one in (inherited, properties) if "numPr" in one]
        listed = {kind(one): one for source in sources for one in source.iterchildren("{*}*")}
        depth = whole(attribute(listed["ilvl"]), 0) if "ilvl" in listed else None
        return self._lists.next_label(attribute(listed.get("numId")), depth, style) if listed else ""

    def _text(self, parent: Element, inherited: Properties) -> str:
        """Word cuts text into runs anywhere, even within an exponent."""
        stretches = (stretch for stretch in self._stretches(parent, inherited) if stretch[1])
        parts = []
        for alignment, group in groupby(stretches, lambda stretch: stretch[0]):
            text = "".join(text for _, text in group)
            parts.append(_SCRIPTS[alignment] + text + superscripts.END if alignment in _SCRIPTS else text)
        return "".join(parts)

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
                if (font and symbols.signs_of(font)) or symbols.PRIVATE.search(text):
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
        shows_style = attribute(look, "firstRow") in ("1", "true") or _FIRST_ROW_BIT.search(attribute(look))
        styled = self._styles.sets_first_row_apart(attribute(properties.get("tblStyle")))
        yield from grid.rows(rows, styled=styled and bool(shows_style))

    def _row(self, row: Element, properties: Properties, above: dict[int, grid.TableCell]) -> grid.Row:
        at = whole(attribute(properties.get("gridBefore")), 0)
        cells = [grid.TableCell("", across=at)] if at > 0 else []
        for element in _children(row, "tc"):
            layout = own(element, "tcPr")
            across = whole(attribute(layout.get("gridSpan")), 1)
            goes_on = {name for name, one in layout.items() if attribute(one) != "restart"}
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
    return symbols.translate(text, font) if symbols.signs_of(font) else symbols.PRIVATE.sub("\ufffd", text)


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
