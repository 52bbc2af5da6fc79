"""What becomes of a file: which column plays which role, and what goes unused."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from reflection.tables.columns import Columns
from reflection.tables.table import Table
from reflection.text.phrases import counted, quoted

_WORDS = {"expected": "expected answer", "draft": "answer", "history": "earlier turns"}
_ROWS_NAMED = 8


class ColumnUse(NamedTuple):
    roles: str
    remarks: list[str]


def describe(
    table: Table, used: Mapping[str, str], needed: Collection[str | None], kept: Collection[str] = ()
) -> ColumnUse:
    """`used` gives the role of each column that has one, and those `kept` serve without one.

    A row needs a cell in each `needed` column.
    """
    roles = "; ".join(f"{quoted([column])} is the {role}" for column, role in used.items())
    remarks = [*table.notes]
    if others := [sheet for sheet in table.sheets if sheet != table.sheet]:
        remarks.append(f"Not used: {_the('sheet', others)}.")
    if idle := [c for c in table.columns if c not in (*used, *kept) and any(row[c] for row in table.rows)]:
        remarks.append(f"Not used: {_the('column', idle)}.")
    rows = dict(enumerate(table.rows, 1))
    for column in filter(None, needed):
        if empty := [number for number, row in rows.items() if not row[column]]:
            remarks.append(f"Rows left out because they have no {used[column]}: {which_rows(empty)}.")
            rows = {number: row for number, row in rows.items() if row[column]}
    where = f"In the sheet {quoted([table.sheet])}, " if table.sheet and others else ""
    return ColumnUse(f"{where}{roles}.", remarks)


def roles_of(columns: Columns, *roles: str) -> dict[str, str]:
    return {column: _WORDS.get(role, role) for role in roles if (column := getattr(columns, role))}


def which_rows(numbers: list[int]) -> str:
    """Counted from the first row under the header."""
    named = ", ".join(map(str, numbers[:_ROWS_NAMED])) + ", …" * (len(numbers) > _ROWS_NAMED)
    return f"{len(numbers):,} ({'row' if len(numbers) == 1 else 'rows'} {named})"


def _the(noun: str, names: list[str]) -> str:
    return f"the {noun if len(names) == 1 else counted(len(names), noun)} {quoted(names)}"
