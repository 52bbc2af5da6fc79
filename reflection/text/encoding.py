"""Where text comes in: from bytes, and made safe to store and to print."""

import re
from pathlib import Path
from typing import NamedTuple

from reflection.errors import BadInput
from reflection.text.phrases import shorten

ENCODINGS = (
    *("utf-8", "utf-16", "windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254"),
    *("windows-1255", "windows-1256", "windows-1257", "windows-1258", "iso-8859-2", "koi8-r", "mac-roman"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp874"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The text, with plain line ends. `encoding` overrules the guess; `name` is the file's, for errors."""
    import chardet

    guess = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1, prefer_superset=True
    )
    if not (used := encoding or guess["encoding"]):
        raise BadInput(f"{name} is not a text file that can be read; save it as UTF-8 text and try again.")
    try:
        text = data.decode(used, "strict" if encoding else "replace")
    except UnicodeError:
        raise BadInput(f"{name} is not in {used}; it looks like {guess['encoding'] or 'no text'}.") from None
    except (LookupError, ValueError):
        raise BadInput(
            f"There is no encoding “{shorten(used, 40)}”; name one like utf-8 or cp1250."
        ) from None
    return Decoded(storable(text).removeprefix("\ufeff").replace("\r\n", "\n"), used)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """One byte more if the file is over the limit, and never the rest."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path} can't be read ({error.strerror}); check the path.") from None


def read_file(path: Path, most_bytes: int) -> str:
    if len(data := read_bytes(path, most_bytes)) > most_bytes:
        raise BadInput(f"{path} is over {most_bytes:,} bytes; give a smaller file.")
    return decode(data, str(path)).text


def storable(text: str) -> str:
    """Databases refuse NUL and half a surrogate pair, which JSON's escapes and Python's strings can hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def printable(text: str) -> str:
    """Without the control characters by which text could drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))
