"""A table's rows as questions to run."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from reflection.errors import BadInput
from reflection.tables import column_names
from reflection.tables.columns import Columns, candidates, guess_columns
from reflection.tables.table import Table
from reflection.text.phrases import shorten

_NEXT_CHECK = re.compile(r"\n|;(?=\s*(?:[A-Za-z_-]+\s*=|(?:json|arithmetic)\s*(?:;|$)))|;\s*$")


@dataclass(frozen=True)
class Row:
    question: str
    expected: str | None = None
    context: str | None = None
    checks: str | None = None

    @property
    def task(self) -> str:
        """All that the writer and the critics are told."""
        return f"{self.question}\n\nContext:\n{self.context}" if self.context else self.question

    def own_checks(self) -> list[Any]:
        """From `max_words=60; include=refund`, or from JSON."""
        from reflection.critics.checks import read_checks

        text = self.checks or ""
        try:
            given = json.loads(text) if text.startswith(("{", "[")) else _NEXT_CHECK.split(text)
            listed = given if isinstance(given, list) else [given]
            checks = read_checks([item.strip() if isinstance(item, str) else item for item in listed if item])
        except BadInput:
            raise
        except (ValueError, RecursionError):
            raise BadInput("Its checks can't be read; write them as max_words=60; include=refund.") from None
        if any(check.kind == "python" for check in checks):
            raise BadInput("A file can't hold a Python check; remove it.")
        return checks


def questions(table: Table, columns: Columns, name: str) -> list[Row]:
    """The rows that have a question."""
    assert columns.question
    optional = (columns.expected, columns.context, columns.checks)
    if columns.expected in (columns.question, columns.context, columns.checks) and columns.expected:
        raise BadInput("The expected answer must stay hidden from the loop; give it a column of its own.")
    rows = [
        Row(row[columns.question], *((row[column] or None) if column else None for column in optional))
        for row in table.rows
        if row[columns.question]
    ]
    if not rows:
        raise BadInput(
            f"The column “{shorten(columns.question, 60)}” of {name} is empty; choose the one with the questions."
        )
    return rows


def named_columns(table: Table, name: str, **given: str | None) -> Columns:
    """The guess, with the command line's choices over it. What stays ambiguous is refused."""
    chosen = {
        role: _find(table, column, name) if column else None
        for role, column in given.items()
        if column is not None
    }
    columns = replace(guess_columns(table), **chosen)
    for role in given:
        if role not in chosen and len(rivals := candidates(table, role)) > 1:
            raise BadInput(
                f"{name} has more than one {role} column ({_listed(rivals)}); choose with --{role}-column NAME."
            )
    if not columns.question:
        raise BadInput(
            f"{name} has no column named question, prompt or input (it has {_listed(table.columns)}); "
            "rename one, or choose with --question-column NAME."
        )
    return columns


def _find(table: Table, column: str, name: str) -> str:
    near = [known for known in table.columns if column_names.plain(known) == column_names.plain(column)]
    if column not in table.columns and len(near) != 1:
        raise BadInput(f"{name} has no column “{shorten(column, 60)}”; choose from {_listed(table.columns)}.")
    return column if column in table.columns else near[0]


def _listed(columns: list[str]) -> str:
    return ", ".join(f"“{shorten(column, 40)}”" for column in columns[:12]) + (
        ", …" if len(columns) > 12 else ""
    )
