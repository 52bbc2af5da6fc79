"""From a file's bytes to what is kept of it: a document's passages, or a data file as it is."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from reflection.core.verdict import Passage
from reflection.errors import BadInput
from reflection.evidence.documents import passages
from reflection.evidence.documents.formats import Block, Unread, plain, superscripts
from reflection.text.encoding import decode

MAX_BYTES = 50 * 2**20
MAX_CHARACTERS = 20_000_000
HEADING_BYTES = 2000  # a body's heading lies within these, so that a list of files needn't load the rest
_KINDS = {
    **{"txt": "text", "md": "markdown", "markdown": "markdown", "html": "html", "htm": "html"},
    **{"pdf": "pdf", "docx": "word", "xlsx": "workbook"},
    **{"csv": "table", "tsv": "table", "sqlite": "database", "sqlite3": "database", "db": "database"},
}
_TEXT_KINDS = ("text", "markdown", "html", "table")
_EDITION = 2  # raise it when extraction changes, so that files are read anew
_SIGNATURE = b"\0reflection content 2"


class Body(NamedTuple):
    """What is stored of a file: a line each for a signature, a heading and the passages, then its own bytes."""

    passages: bytes  # as JSON
    original: bytes
    encoding: str | None = None
    chosen: bool = False  # the encoding is the user's, and not a guess
    unread: str = ""
    outdated: bool = False


def unpack(kept: bytes) -> Body:
    """The first edition had no heading: a document was its passages, and a data file was itself."""
    if not kept.startswith(_SIGNATURE + b"\n"):
        return Body(kept, kept, outdated=True)
    _, heading, found, original, *_ = [*kept.split(b"\n", 3), b""]  # this may be only its beginning
    return Body(found, original, **json.loads(heading))


def is_data(name: str) -> bool:
    return _kind(name) in ("table", "workbook", "database")


def check(name: str, size: int) -> None:
    """Refuses what can be refused without reading it."""
    if _kind(name) is None:
        raise BadInput(
            f"{name} is not a supported kind of file; use txt, md, html, pdf, docx, csv, tsv, xlsx or SQLite."
        )
    if size > MAX_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_BYTES >> 20} MB; split it up.")
    if size == 0:
        raise BadInput(f"{name} is empty; add a copy that has its content.")


def digest(name: str, data: bytes, encoding: str | None = None) -> str:
    """The kind counts too: the same bytes give other passages as HTML than as text."""
    hashed = hashlib.sha256(f"{_kind(name)} {_EDITION} {encoding}\n".encode())
    hashed.update(data)
    return hashed.hexdigest()


def extract(
    name: str, data: bytes, on_progress: Callable[[float], None], encoding: str | None = None
) -> tuple[bytes, int]:
    """What to keep, and how many passages are in it. A text file is kept too, to be read in another encoding."""
    if _kind(name) == "database" and not data.startswith(b"SQLite format 3\0"):
        raise BadInput(f"{name} is encrypted, damaged or not a SQLite database; add a plain SQLite file.")
    text, used = decode(data, name, encoding) if _kind(name) in _TEXT_KINDS else ("", None)
    unread = Unread()
    found = [] if is_data(name) else _passages(name, _blocks(name, data, text, unread, on_progress), unread)
    heading = json.dumps({"encoding": used, "chosen": bool(encoding), "unread": str(unread)}).encode()
    original = data if used or is_data(name) else b""
    lines = (_SIGNATURE, heading, json.dumps(found, ensure_ascii=False).encode(), original)
    return b"\n".join(lines), len(found)


def passages_of(name: str, kept: bytes) -> list[Passage]:
    return [
        Passage(file=name, number=number, page=page, text=text)
        for number, (page, text) in enumerate(json.loads(unpack(kept).passages), 1)
    ]


def data_of(name: str, kept: bytes) -> bytes:
    """A data file. Where the user chose its encoding, it comes in one that can't be mistaken."""
    body = unpack(kept)
    if body.chosen:
        return decode(body.original, name, body.encoding).text.encode("utf-8-sig")
    return body.original


def _kind(name: str) -> str | None:
    return _KINDS.get(PurePosixPath(name).suffix[1:].lower())


def _passages(name: str, blocks: Iterator[Block], unread: Unread) -> list[passages.PageText]:
    read, characters = [], 0
    for block in blocks:
        read.append(block)
        _check_length(name, characters := characters + len(block.text))
    texts = superscripts.settled([block.text for block in read])
    found = passages.split(Block(text, old.level, old.page) for text, old in zip(texts, read, strict=True))
    for page, text in found:
        unread.add("undecodable character", text.count("\ufffd"), page)
    if not any(text.strip("\ufffd \n") for _, text in found):
        only = f" that can be read, only {unread}" if str(unread) else ""
        advice = "if it is scanned, run OCR on it" if _kind(name) == "pdf" else "add its content as text"
        raise BadInput(f"{name} has no text{only}; {advice}.")
    return found


def _blocks(
    name: str, data: bytes, text: str, unread: Unread, on_progress: Callable[[float], None]
) -> Iterator[Block]:
    _check_length(name, len(text))
    if (kind := _kind(name)) == "text":
        return plain.blocks(text)
    if kind == "pdf":
        from reflection.evidence.documents.formats import pdf

        return pdf.blocks(name, data, unread, on_progress)
    from reflection.evidence.documents.formats import markup, word

    if kind == "word":
        return word.blocks(name, data, unread)
    return markup.blocks(name, text if kind == "html" else markup.from_markdown(text), unread)


def _check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInput(f"{name} is over the limit of {MAX_CHARACTERS:,} characters; split it up.")
