"""From a file's bytes to what is kept of it: a document's passages, or a data file as it is."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from reflection.core.verdict import Passage
from reflection.documents import passages
from reflection.documents.formats import pdf, plain
from reflection.documents.passages import Block
from reflection.errors import BadInput
from reflection.text.encoding import decode

MAX_BYTES = 50 * 2**20
MAX_CHARACTERS = 20_000_000
MAX_PAGES = pdf.MAX_PAGES
_KINDS = {
    **{"txt": "text", "md": "markdown", "markdown": "markdown", "html": "html", "htm": "html"},
    **{"pdf": "pdf", "docx": "word"},
    **{"csv": "table", "tsv": "table", "sqlite": "database", "sqlite3": "database", "db": "database"},
}
_EDITION = 1  # raise it when extraction changes, so that files are read anew


def is_data(name: str) -> bool:
    return _kind(name) in ("table", "database")


def check(name: str, size: int) -> None:
    """Refuses what can be refused without reading it."""
    if _kind(name) is None:
        raise BadInput(
            f"{name} is not a supported kind of file; use txt, md, html, pdf, docx, csv, tsv or SQLite."
        )
    if size > MAX_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_BYTES >> 20} MB; split it up.")
    if size == 0:
        raise BadInput(f"{name} is empty; add a copy that has its content.")


def digest(name: str, data: bytes) -> str:
    """The kind counts too: the same bytes give other passages as HTML than as text."""
    hashed = hashlib.sha256(f"{_kind(name)} {_EDITION}\n".encode())
    hashed.update(data)
    return hashed.hexdigest()


def extract(name: str, data: bytes, on_progress: Callable[[float], None]) -> tuple[bytes, int]:
    """What to keep, and how many passages are in it."""
    if _kind(name) == "table":
        decode(data, name)
    elif _kind(name) == "database" and not data.startswith(b"SQLite format 3\0"):
        raise BadInput(f"{name} is encrypted, damaged or not a SQLite database; add a plain SQLite file.")
    if is_data(name):
        return data, 0
    found = passages.split(_limited(name, _blocks(name, data, on_progress)))
    if not found:
        raise BadInput(f"{name} has no text; add a copy that has its content as text.")
    return json.dumps(found, ensure_ascii=False).encode(), len(found)


def passages_of(name: str, body: bytes) -> list[Passage]:
    return [
        Passage(file=name, number=number, page=page, text=text)
        for number, (page, text) in enumerate(json.loads(body), 1)
    ]


def _kind(name: str) -> str | None:
    return _KINDS.get(PurePosixPath(name).suffix[1:].lower())


def _blocks(name: str, data: bytes, on_progress: Callable[[float], None]) -> Iterator[Block]:
    kind = _kind(name)
    if kind == "pdf":
        return pdf.blocks(name, data, on_progress)
    from reflection.documents.formats import markup, word

    if kind == "word":
        return word.blocks(name, data)
    text = decode(data, name).text
    _check_length(name, len(text))
    if kind == "text":
        return plain.blocks(text)
    return markup.html_blocks(name, text) if kind == "html" else markup.markdown_blocks(name, text)


def _limited(name: str, blocks: Iterator[Block]) -> Iterator[Block]:
    characters = 0
    for block in blocks:
        characters += len(block.text)
        _check_length(name, characters)
        yield block


def _check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInput(f"{name} is over the limit of {MAX_CHARACTERS:,} characters; split it up.")
