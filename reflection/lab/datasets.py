"""A table's rows as questions to run."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from reflection.errors import BadInput
from reflection.lab.grading import expected
from reflection.tables import column_names, conversations, usage
from reflection.tables.columns import Columns, candidates, guess_columns
from reflection.tables.records import as_cell, structure
from reflection.tables.table import Table
from reflection.text.phrases import quoted, shorten

_PASSAGE_TEXTS = ("page_content", "text", "content")
_HOLDS_MORE = re.compile(
    r"""\A\[\s*\{\s*["']|(?:\n|### )(?:Assistant|Response):\s*\S|<\|im_start\|>assistant\s+\S"""
)
_NEXT_CHECK = re.compile(r"\n|;(?=\s*(?:[A-Za-z_-]+\s*=|(?:json|arithmetic)\s*(?:;|$)))|;\s*$")


@dataclass(frozen=True)
class Row:
    question: str
    expected: str | None = None
    context: str | None = None
    checks: str | None = None
    history: str | None = None  # the turns before the question
    any_of: Sequence[str] = ()  # the right answers, where `expected` is only the first
    assertions: Sequence[str] = ()

    @property
    def answers(self) -> Sequence[str]:
        return self.any_of or ([self.expected] if self.expected and not self.assertions else [])

    @property
    def wanted(self) -> str:
        return " and ".join(filter(None, [" or ".join(self.answers), *self.assertions]))

    @property
    def task(self) -> str:
        """All that the writer and the critics are told."""
        before = f"The conversation so far:\n{self.history}\n\nUser: " if self.history else ""
        return before + self.question + (f"\n\nContext:\n{self.context}" if self.context else "")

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
    hidden = expected.columns_of(table, columns.expected)
    if {columns.question, columns.context, columns.checks, columns.history} & set(hidden):
        raise BadInput("The expected answer must stay hidden from the loop; give it a column of its own.")
    rows = [
        _graded(asked(row, columns), expected.read(row, hidden))
        for row in table.rows
        if row[columns.question]
    ]
    if not rows:
        raise BadInput(
            f"The column “{shorten(columns.question, 60)}” of {name} is empty; choose the one with the questions."
        )
    return rows


def asked(row: dict[str, str], columns: Columns) -> Row:
    """The row without its expected answer."""
    question, context, checks, history = (
        row.get(column, "") if column else ""
        for column in (columns.question, columns.context, columns.checks, columns.history)
    )
    return Row(question, None, _passages(context) or None, checks or None, _passages(history) or None)


def describe(table: Table, columns: Columns) -> usage.ColumnUse:
    used = usage.roles_of(columns, "question", "history", "expected", "context", "checks")
    used |= dict.fromkeys(expected.columns_of(table, columns.expected), "expected answer")
    roles, remarks = usage.describe(table, used, [columns.question])
    asks = (row[columns.question or ""] for row in table.rows)
    if raw := [number for number, text in enumerate(asks, 1) if _HOLDS_MORE.search(text)]:
        remarks.append(
            f"Rows whose question is sent whole, though it may hold an answer: {usage.which_rows(raw)}."
        )
    return usage.ColumnUse(roles, remarks + expected.remarks(table, columns.expected))


def _graded(row: Row, wanted: expected.Expected) -> Row:
    written = [one.written for one in wanted.assertions]
    terms = [one.value for one in wanted.assertions if one.kind.endswith("contains") and not one.negated]
    any_of = wanted.answers if written or len(wanted.answers) > 1 else ()
    return replace(
        row,
        expected=next(iter((*wanted.answers, *terms, *written)), None),
        any_of=any_of,
        assertions=tuple(written),
    )


def _passages(cell: str) -> str:
    """A list of passages or of messages, as text."""
    if not isinstance(listed := structure(cell), list):
        return cell
    if chat := conversations.turns(listed):
        return conversations.transcript(chat)
    texts = (
        next((one[key] for key in _PASSAGE_TEXTS if key in one), one) if isinstance(one, dict) else one
        for one in listed
    )
    return "\n\n".join(filter(None, map(as_cell, texts)))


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
                f"{name} has more than one {role} column ({quoted(rivals)}); choose with --{role}-column NAME."
            )
    if not columns.question:
        sheets = f" Its sheets are {quoted(table.sheets)}; choose one with --sheet NAME." * (
            len(table.sheets) > 1
        )
        garbled = not all(map(str.isascii, table.columns)) and table.encoding
        raise BadInput(
            f"{name} has no column named question, prompt or input (it has {quoted(table.columns)}); "
            f"rename one, or choose with --question-column NAME.{sheets}"
            + (f" It was read as {table.encoding}; --encoding sets another." if garbled else "")
        )
    return columns


def _find(table: Table, column: str, name: str) -> str:
    near = [known for known in table.columns if column_names.plain(known) == column_names.plain(column)]
    near = near or [known for known in table.columns if known.count(".") == 1 and column in known.split(".")]
    if column not in table.columns and len(near) != 1:
        raise BadInput(f"{name} has no column “{shorten(column, 60)}”; choose from {quoted(table.columns)}.")
    return column if column in table.columns else near[0]
