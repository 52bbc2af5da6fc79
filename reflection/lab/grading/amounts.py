"""Expected answers such as 25 kg or 2024-02-01, read as the figures check reads them."""

import re
from typing import TYPE_CHECKING

from reflection.lab.grading import final, numbers

if TYPE_CHECKING:
    from reflection.checks.quantities.amounts import Figure


def amount(wanted: str) -> "Figure | None":
    """The expected answer, if it is one date, time or number with a unit."""
    text = wanted.rstrip(". ")
    found = _figures(text) if len(text) < 60 and re.search(r"\d", text) else []
    whole = len(found) == 1 and (found[0].start, found[0].end) == (0, len(_for_figures(text)))
    return found[0] if whole and found[0].family not in ("", "code") else None


def has(answer: str, wanted: "Figure") -> bool:
    """In any spelling or unit, or as the bare number if that is all the answer gives."""
    found = _figures(next(final.stated(answer), "")) or _figures(answer)
    if len(found) == 1 and not (found[0].family or found[0].counts):
        return bool(found[0].numbers & wanted.numbers)
    return any((one.meanings | one.implies) & wanted.meanings and one.per == wanted.per for one in found)


def _figures(text: str) -> "list[Figure]":
    from reflection.checks.quantities.reader import figures
    from reflection.checks.quantities.style import NumberStyle, style_of

    return figures(_for_figures(text), style_of(text, NumberStyle("en", usual_decimal=".")))


def _for_figures(text: str) -> str:
    return re.sub(
        r"(?<=[a-z]) ?\^([23])\b", lambda power: "²³"[power[1] == "3"], numbers.plain(text).replace("**", "")
    )
