"""A .docx file. Only its text parts are unpacked, and only up to a limit, so a zip bomb does no harm."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from reflection.errors import BadInput
from reflection.evidence.documents.formats.word.reader import Reader
from reflection.evidence.documents.passages import Block
from reflection.evidence.documents.unread import Unread

MAX_UNPACKED = 50 * 2**20
_OLE_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in
_PART = re.compile(
    r"word/(?:(document)\d?|(styles|numbering|(?:foot|end)notes|comments|(?:head|foot)er\d*))\.xml"
)


def blocks(name: str, data: bytes, unread: Unread) -> Iterator[Block]:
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
    yield from Reader(parts, unread).document(body)


def _parts(name: str, archive: zipfile.ZipFile) -> dict[str, etree._Element]:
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
