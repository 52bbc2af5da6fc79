"""A .docx file. Only its text parts are unpacked, and only up to a limit, so a zip bomb does no harm."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from reflection.documents.passages import Block, table_rows
from reflection.errors import BadInput

MAX_UNPACKED = 50 * 2**20
_OLE_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in
_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def blocks(name: str, data: bytes) -> Iterator[Block]:
    if data.startswith(_OLE_FILE):
        raise BadInput(f"{name} is encrypted or in Word's old format; save it as .docx with no password.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = _parts(name, archive)
        body = parts.pop("document")
    except (
        *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError),
        *(KeyError, EOFError, RuntimeError, OSError, UnicodeError),
    ):
        raise BadInput(
            f"{name} is damaged or is not a Word file; save it again and add the new copy."
        ) from None
    levels = _heading_levels(parts.pop("styles")) if "styles" in parts else {}
    for part in (body, *parts.values()):
        # Fallback repeats a text box for old versions of Word; moveFrom is a tracked change's old place.
        etree.strip_elements(part, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}tabs")
        yield from _walk(part, levels)


def _parts(name: str, archive: zipfile.ZipFile) -> dict[str, etree._Element]:
    wanted = {
        match[1]: entry
        for entry in archive.infolist()
        if (match := re.fullmatch(r"word/(document|styles|footnotes|endnotes)\d?\.xml", entry.filename))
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


def _heading_levels(styles: etree._Element) -> dict[str, int]:
    """By style id. Ids are in the author's language, but the built-in names are always English."""
    levels = {}
    for style in styles.iter("{*}style"):
        if match := re.fullmatch(r"title|heading (\d)", _attribute(style.find("{*}name"), "val").lower()):
            levels[_attribute(style, "styleId")] = int(match[1] or 0) + 1
    return levels


def _walk(parent: etree._Element, levels: dict[str, int]) -> Iterator[Block]:
    for element in parent.iterchildren("{*}*"):
        if _kind(element) == "p":
            style = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
            yield Block(_text(element), levels.get(style, 0))
        elif _kind(element) == "tbl":
            rows = [[_text(cell) for cell in _own(row, "tc", "tr")] for row in _own(element, "tr", "tbl")]
            # Word seldom marks a header row. Two columns are as often names and values, with no header.
            widths = {len(row) for row in rows}
            marked = element.find("{*}tr/{*}trPr/{*}tblHeader") is not None
            yield from table_rows(rows, headed=len(widths) == 1 and (marked or min(widths) > 2))
        else:
            yield from _walk(element, levels)


def _own(parent: etree._Element, kind: str, parent_kind: str) -> Iterator[etree._Element]:
    """Rows or cells, perhaps wrapped in a content control, but not those of a nested table."""
    for element in parent.iter(f"{{*}}{kind}"):
        if next(element.iterancestors(f"{{*}}{parent_kind}")) is parent:
            yield element


def _text(element: etree._Element) -> str:
    return "".join(
        inner.text or "" if _kind(inner) == "t" else _SIGNS.get(_kind(inner), " ")
        for inner in element.iter(*(f"{{*}}{kind}" for kind in ("t", "p", *_SIGNS)))
    )


def _kind(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: etree._Element | None, name: str) -> str:
    if element is None:
        return ""
    return element.get(element.tag.removesuffix(_kind(element)) + name, "")
