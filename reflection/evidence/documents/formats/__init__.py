"""One reader for each kind of document. Each gives blocks, and counts what it could not read."""

from collections import Counter, defaultdict
from typing import NamedTuple

from reflection.text.phrases import counted

MAX_PAGES = 5000
_PAGES_SHOWN = 8


class Block(NamedTuple):
    """A paragraph, a table row, or with a `level` (1 is the highest) a heading."""

    text: str
    level: int = 0
    page: int | None = None


class Unread:
    """What a file has that could not be read, to be named to the user."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._pages: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, noun: str, count: int = 1, page: int | None = None) -> None:
        if count:
            self._counts[noun] += count
            self._pages[noun].update([page] if page else [])

    def __str__(self) -> str:
        return ", ".join(counted(count, noun) + self._where(noun) for noun, count in self._counts.items())

    def _where(self, noun: str) -> str:
        pages = sorted(self._pages[noun])
        shown = ", ".join(map(str, pages[:_PAGES_SHOWN])) + (", …" if len(pages) > _PAGES_SHOWN else "")
        return f" (page{'s' if len(pages) > 1 else ''} {shown})" if pages else ""
