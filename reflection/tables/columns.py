"""Which column plays which role."""

from dataclasses import dataclass

from reflection.tables import column_names
from reflection.tables.table import Table


@dataclass(frozen=True)
class Columns:
    """A column's name for each role; None where it is absent or ambiguous."""

    question: str | None = None
    expected: str | None = None
    context: str | None = None
    checks: str | None = None
    draft: str | None = None
    label: str | None = None


def candidates(table: Table, role: str) -> list[str]:
    """The columns with the best claim to a role. More than one is a question for the user."""
    for tier in column_names.TIERS[role]:
        if found := [column for column in table.columns if column_names.plain(column) in tier]:
            return [column for column in found if any(row[column] for row in table.rows)] or found
    alone = role == "question" and len(table.columns) == 1 and not column_names.is_known(table.columns[0])
    return list(table.columns) if alone else []


def guess_columns(table: Table) -> Columns:
    found = {role: candidates(table, role) for role in column_names.TIERS}
    return Columns(**{role: columns[0] for role, columns in found.items() if len(columns) == 1})
