"""The text layer of a PDF."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing

import pypdfium2

from reflection.errors import BadInput
from reflection.evidence.documents.formats import MAX_PAGES, Block, Unread, plain, superscripts
from reflection.evidence.documents.formats.pdf.page import page_text

# U+FFFE is PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("(?<=[a-zß-ÿ])\ufffe(?=[a-zß-ÿ])")
# PDFium may not be used from two threads at once, even on different documents.
_pdfium = threading.Lock()


def blocks(name: str, data: bytes, unread: Unread, on_progress: Callable[[float], None]) -> Iterator[Block]:
    try:
        for number, text in enumerate(_pages(name, data, unread, on_progress), 1):
            yield from plain.blocks("\n".join(superscripts.settled(text.splitlines())), number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise BadInput(f"{name} is encrypted; save a copy without the password and add that.") from None
        raise BadInput(f"{name} is damaged or is not a PDF; export it again and add the new copy.") from None


def _pages(name: str, data: bytes, unread: Unread, on_progress: Callable[[float], None]) -> Iterator[str]:
    with _pdfium:
        document = pypdfium2.PdfDocument(data)
        count = len(document)
        unread.add("attached file", document.count_attachments())
        unread.add("XFA form", document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL)
        document.init_forms()
    try:
        if count > MAX_PAGES:
            raise BadInput(f"{name} has {count:,} pages, over the limit of {MAX_PAGES:,}; split it up.")
        for index in range(count):
            with _pdfium, closing(document[index]) as page, closing(page.get_textpage()) as layer:
                text = page_text(page, layer, unread, index + 1)
            yield _BROKEN_WORD.sub("", text).replace("\ufffe", "-")
            if index % 25 == 24:
                on_progress((index + 1) / count)
    finally:
        with _pdfium:
            document.close()
