"""Real PDF and Word files, made on the spot."""

import io
from collections.abc import Sequence

import docx
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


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
