"""How a file's content is stored: a short heading, its passages, then its own bytes where they are kept.

The first edition had no heading: a document was its passages as JSON, and a data file was itself.
"""

import json
from typing import NamedTuple

_SIGNATURE = b"\0reflection content 2\n"
HEADING_BYTES = 2000  # the heading lies within these, so that a list of files needn't load their bodies


class ContentInfo(NamedTuple):
    encoding: str | None = None
    chosen: bool = False  # the encoding is the user's, and not a guess
    unread: str = ""


def pack(about: ContentInfo, passages: bytes, original: bytes) -> bytes:
    return b"".join((_SIGNATURE, json.dumps(about._asdict()).encode(), b"\n", passages, b"\n", original))


def about(body: bytes) -> ContentInfo | None:
    if not body.startswith(_SIGNATURE):
        return None
    return ContentInfo(**json.loads(body[:HEADING_BYTES].split(b"\n", 2)[1]))


def passages(body: bytes) -> bytes:
    return body.split(b"\n", 3)[2] if body.startswith(_SIGNATURE) else body


def original(body: bytes) -> bytes:
    return body.split(b"\n", 3)[3] if body.startswith(_SIGNATURE) else body
