"""Which column plays which role."""

import re
from dataclasses import dataclass

from reflection.tables import column_names
from reflection.tables.table import Table

_PREFIXED = re.compile(r"(input|output|reference)s?_(.+)")  # as LangSmith writes a CSV
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_SCORE = re.compile(r"[3-9]|\d{2,}|\d+[.,/]\d*[1-9]\d*|[3-9]\.0")
_OF_A_CHAT = {"user": "input", "assistant": "answer"}
_ANSWER_ENDINGS = ("answer", "reply", "response", "draft", "output", "답변", "回答", "antwort")
_AFTER_THE_TIERS = 9


@dataclass(frozen=True)
class Columns:
    """A column's name for each role; None where it is absent or ambiguous."""

    question: str | None = None
    expected: str | None = None
    context: str | None = None
    checks: str | None = None
    draft: str | None = None
    label: str | None = None
    history: str | None = None
    reason: str | None = None  # for the label


def candidates(table: Table, role: str) -> list[str]:
    """The columns with the best claim to a role. More than one is a question for the user."""
    ranks = {c: rank for c in table.columns if (rank := _rank(table, c, role)) is not None}
    filled = [column for column in ranks if any(row[column] for row in table.rows)]
    if role == "context" and filled:  # DeepEval writes two columns for it, and fills either
        ranks = {column: ranks[column] for column in filled}
    if best := [column for column, rank in ranks.items() if rank == min(ranks.values())]:
        best = [column for column in best if column in filled] or best
        return best[:1] if all(column.startswith(column_names.ASSERTIONS) for column in best) else best
    own = [column for column in table.columns if not column.startswith("__")]
    return own if role == "question" and len(own) == 1 and not column_names.is_known(own[0]) else []


def guess_columns(table: Table) -> Columns:
    found = {role: candidates(table, role) for role in column_names.TIERS}
    return Columns(**{role: columns[0] for role, columns in found.items() if len(columns) == 1})


def _rank(table: Table, column: str, role: str) -> int | None:
    name = _counts_as(table, column)
    rank = column_names.rank(name, role)
    if role == "label" and rank and any(_SCORE.fullmatch(row[column]) for row in table.rows):
        return None  # stars out of five are not good or bad
    if rank is not None or column_names.is_known(name):
        return rank
    # “Existing answer” and “Agent reply” are answers; “Answer length” and “Expected reply” are not drafts.
    *first, last = [column_names.plain(word) for word in _WORDS.findall(name.partition("(")[0])] or [""]
    is_its_text = last == "text" and any(word in _ANSWER_ENDINGS for word in first[:1])
    if not (last.endswith(_ANSWER_ENDINGS) or is_its_text):
        return None
    is_expected = any(column_names.rank(word, "expected") in (0, 1) for word in first)
    return _AFTER_THE_TIERS if role == ("expected" if is_expected else "draft") else None


def _counts_as(table: Table, column: str) -> str:
    """The usual name for a column that another tool has wrapped or prefixed."""
    if column.startswith(column_names.ASSERTIONS):
        return "expected"
    if column == "outputs" and any(other.startswith("inputs") for other in table.columns):
        return "answer"
    if column_names.is_known(column):
        return column
    *parents, leaf = column.split(".")
    if len(parents) == 1 and leaf in ("responses", "annotations") and not column_names.may_nest(parents[0]):
        return parents[0] if column_names.is_known(parents[0]) else "verdict"  # annotators' answers
    prefixed = _PREFIXED.fullmatch(column)
    if prefixed and column_names.is_known(prefixed[2]) and len(prefixed[2]) > 1:
        parents, leaf = [prefixed[1]], prefixed[2]
    wraps_all = parents and all(other.startswith(f"{parents[0]}.") for other in table.columns)
    if not parents or not (wraps_all or column_names.may_nest(parents[0])):
        return column
    prefix = ".".join(parents) + "."
    siblings = [other.removeprefix(prefix) for other in table.columns if other.startswith(prefix)]
    alone = not prefixed and len(siblings) == 1
    if holder := next(filter(column_names.is_answer, parents), None):
        if not (alone or column_names.is_answer(leaf) or leaf in ("text", "messages")):
            return ""
        return holder if column_names.rank(holder, "expected") is not None else "answer"
    if not any(map(column_names.is_question, siblings)):  # beside `inputs.question`, `inputs.user` is a name
        leaf = _OF_A_CHAT.get(leaf, leaf)
    return parents[-1] if alone and not column_names.is_known(leaf) else leaf
