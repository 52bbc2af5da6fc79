"""A figure, in the form in which two are compared."""

from collections.abc import Hashable
from typing import NamedTuple

from reflection.checks.quantities.units import Unit

Meaning = tuple[str, Hashable]  # a dimension, and the value in its base unit; a bare number has ""


class Figure(NamedTuple):
    start: int
    end: int
    family: str  # "money", "time", "date", "clock", "code"…, or "" for a bare number
    meanings: frozenset[Meaning]  # all that its unit may mean: $5 is 5 USD, 5 CAD…
    sure: bool = True  # False if its digits can be read in two ways
    implies: frozenset[Meaning] = frozenset()  # 14 March 2025 bears out March 2025
    numbers: frozenset[Hashable] = frozenset()  # as written, without the unit
    per: frozenset[Unit] = frozenset()
    counts: tuple[str, ...] = ()  # the words after a bare number: 650 loyalty points
    passing: bool = False  # may be only a turn of phrase or a name: two options, X500
