"""Real PDF and Word files, made on the spot."""

import io
import re
import zipfile
from collections.abc import Sequence

import docx
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from reflection.evidence.documents import extract


def pdf(pages: Sequence[str], **encryption: str) -> bytes:
    """A page for each text, which may have no brackets or backslashes."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(font[key]) for key in font})}
    for text in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        lines = "".join(f"({line}) Tj T* " for line in text.splitlines())
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F 10 Tf 13 TL 50 750 Td {lines}ET".encode())
        page.replace_contents(stream)
    if encryption:
        writer.encrypt(encryption["user_password"], encryption.get("owner_password"))
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()


def word(heading: str, paragraph: str, rows: Sequence[Sequence[str]] = ()) -> bytes:
    document = docx.Document()
    document.add_heading(heading)
    document.add_paragraph(paragraph)
    if rows:
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def drawn_pdf(*pages: str, annotations: Sequence[dict] = (), form: bool = True) -> bytes:
    """Each page is PDF instructions. /F is Helvetica, /S is Symbol, /X has no map to Unicode, /I is a picture."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1"}
    unmapped = {
        **{"/Type": "/Font", "/Subtype": "/Type0", "/BaseFont": "/Unknown", "/Encoding": "/Identity-H"},
        "/DescendantFonts": [{"/Type": "/Font", "/Subtype": "/CIDFontType2", "/BaseFont": "/Unknown"}],
    }
    fonts = {"/F": font | {"/BaseFont": "/Helvetica"}, "/S": font | {"/BaseFont": "/Symbol"}, "/X": unmapped}
    for instructions in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = _pdf_object({"/Font": fonts})
        stream = DecodedStreamObject()
        picture = "BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"
        stream.set_data(instructions.replace("/I Do", picture).encode("latin-1"))
        page.replace_contents(stream)
    added = [writer.add_annotation(0, _pdf_object({"/Type": "/Annot"} | one)) for one in annotations]
    if form and (fields := [one.indirect_reference for one in added if one["/Subtype"] == "/Widget"]):
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject(
            {NameObject("/Fields"): ArrayObject(fields)}
        )
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()


def _pdf_object(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject(key): _pdf_object(one) for key, one in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_pdf_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value)


def word_xml(body: str, **parts: str) -> bytes:
    """From Word's XML with the prefix w: left out. The parts are such as styles, numbering and footnotes."""
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:x="urn:drawing"'
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<body>{body}</body>", **parts}.items():
            prefixed = re.sub(r'</?(?=\w+[ />])| (?=\w+=")', r"\g<0>w:", xml)
            archive.writestr(f"word/{name}.xml", f"<w:{name} {spaces}>{prefixed}</w:{name}>")
    return out.getvalue()


def read_lines(name: str, data: bytes) -> tuple[list[str], str]:
    """The lines of a document's passages, and what was not read."""
    kept, _ = extract.extract(name, data, lambda share: None)
    lines = [line for passage in extract.passages_of(name, kept) for line in passage.text.splitlines()]
    return lines, extract.unpack(kept).unread
