"""Counts and excerpts, as messages and pages show them."""

from collections.abc import Collection
from itertools import islice


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shorten(text: str, limit: int, *, keep_end: bool = False) -> str:
    """At most `limit` characters, with an ellipsis where some are left out."""
    if len(text) <= limit:
        return text
    end = (limit - 1) // 2 if keep_end else 0
    return f"{text[: limit - 1 - end]}…{text[len(text) - end :]}"


def excerpt(text: str, limit: int, *, keep_end: bool = False) -> str:
    """Shortened, and on one line."""
    return shorten(" ".join(text.split()), limit, keep_end=keep_end)


def quoted(names: Collection[str], most: int = 12) -> str:
    """The first few names, each in quotation marks."""
    shown = ", ".join(f"“{excerpt(name, 40)}”" for name in islice(names, most))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
