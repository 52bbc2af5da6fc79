"""A table's rows as labelled answers, or as pairs."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reflection.errors import BadInput
from reflection.lab import datasets
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.tables import Columns, Table, column_names, nested, usage
from reflection.text.phrases import quoted, shorten

# “good” and “bad” speak for themselves. “yes” may as well answer “Is it a hallucination?”
_SPELLINGS = {
    "good": "pass,passed,ok,correct,approve,approved,accept,accepted,👍,thumbs up,"
    "좋음,합격,승인,통과,良い,合格,好,gut,bon,bueno",
    "bad": "fail,failed,wrong,incorrect,reject,rejected,overridden,override approved,sent back,👎,thumbs down,"
    "나쁨,불합격,거절,반려,悪い,不合格,差,schlecht,mauvais,malo",
    "yes": "y,true,1,✓,✔,✅,o,○,예,ja,oui,sí,wahr,vrai,verdadero",
    "no": "n,false,0,-1,✗,✘,❌,x,×,아니오,nein,non,falsch,faux,falso",
    "": "ignore,skip,skipped,n/a",
}
_MEANING = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split(",")}
_PAIRS = [(f"{stem}{a}", f"{stem}{b}") for stem in ("output", "response", "answer") for a, b in ("12", "ab")]
_PLACE = {
    name: place
    for pair in [("1", "2"), ("a", "b"), ("modela", "modelb"), *_PAIRS]
    for place, name in enumerate(pair)
}
_TIES = ("tie", "tie(bothbad)", "0", "equal", "same", "both", "neither")


def read_rows(table: Table, columns: Columns, name: str, good: Sequence[str] = ()) -> list[Labelled]:
    """`good` has the label values that mean good. An answer with no label is kept, for somebody to label."""
    if both := _pair_columns(table, columns):
        rows = _read_pairs(table, columns, name, both)
    elif answer := columns.draft:
        is_good, rows = _sides(table, columns, name, good), []
        for row in table.rows:
            if row[answer] and row[columns.question or ""]:
                label = _majority([is_good[_meaning(cell)] for cell in _cells(row, columns)])
                reason = "\n".join(nested.answers(row, columns.reason)) if columns.reason else ""
                rows.append(Labelled(_sample(row, columns, answer), label, reason))
    else:
        raise BadInput(f"{name} needs exactly one column of answers; name it “response”.")
    if not rows:
        raise BadInput(f"No row of {name} has a question and an answer, or a better one of two; add one.")
    return rows


def read_labels(table: Table, columns: Columns, name: str, good: Sequence[str] = ()) -> list[Labelled]:
    """Only the answers that have a label."""
    if not (columns.label or _pair_columns(table, columns)):
        raise BadInput(
            f"{name} has no label column (it has {quoted(table.columns)}); "
            "name one “label”, or choose with --label-column NAME."
        )
    if not (rows := [row for row in read_rows(table, columns, name, good) if row.good is not None]):
        raise BadInput(f"No row of {name} has a question, an answer and a label; fill in at least one.")
    return rows


def read_good_answers(table: Table, columns: Columns, name: str, good: Sequence[str] = ()) -> list[Sample]:
    """Where there are labels, only the good ones, or the better of each pair."""
    if columns.label or _pair_columns(table, columns):
        return [row.sample for row in read_labels(table, columns, name, good) if row.good]
    if columns.draft or not columns.expected:
        return [row.sample for row in read_rows(table, columns, name)]
    rows = datasets.questions(table, replace(columns, checks=None), name)
    return [Sample(row.task, row.answers[0]) for row in rows if row.answers]


def unclear_values(table: Table, columns: Columns) -> list[str]:
    """The label column's values, if they leave open which is good."""
    if not columns.label or _pair_columns(table, columns):
        return []
    values = _values(table, columns)
    return [] if set(values) <= _clear_meanings(columns.label) else list(values.values())


def describe(table: Table, columns: Columns, *, only_good: bool = False) -> usage.ColumnUse:
    """`only_good` is for `read_good_answers`."""
    both = _pair_columns(table, columns)
    answer = columns.draft or (columns.expected if only_good and not columns.label else None)
    answers = both or ([answer] if answer else [])
    used = usage.roles_of(columns, "question", "history", "context")
    if both and _is_ordered(both):
        used |= dict(zip(both, ("better answer", "worse answer"), strict=True))
    else:
        used |= usage.roles_of(columns, "label") | dict.fromkeys(answers, "answer")
    if not (both or only_good):
        used |= usage.roles_of(columns, "reason")
    if (status := f"{columns.label}.status") in table.columns:
        used[status] = "status of the label"
    roles, remarks = usage.describe(table, used, [columns.question, *answers])
    if columns.label in used and (bare := [n for n, r in enumerate(table.rows, 1) if not _cells(r, columns)]):
        remarks.append(f"Rows with no label: {usage.which_rows(bare)}.")
    return usage.ColumnUse(roles, remarks)


def examples(rows: Sequence[Labelled]) -> list[tuple[str, str, str]]:
    """The first row of each side, by which a person sees that the labels were read the right way round."""
    sides = {"Good": [r.sample for r in rows if r.good], "Bad": [r.sample for r in rows if r.good is False]}
    return [
        (f"{side} ({len(found):,})", shorten(found[0].question, 100), shorten(found[0].answer, 160))
        for side, found in sides.items()
        if found
    ]


def _sides(table: Table, columns: Columns, name: str, good: Sequence[str]) -> dict[str, bool]:
    """Whether each meaning in the label column is good."""
    values, chosen = _values(table, columns), set(map(_meaning, good))
    column, listed = columns.label or "label", quoted(values.values()) or "none"
    if chosen - set(values) and not chosen | set(values) <= {"yes", "no"}:
        raise BadInput(f"Give --good-label one of the labels of {name} ({listed}).")
    if chosen:
        return {value: value in chosen or (value == "good" and "bad" not in chosen) for value in values}
    clear = _clear_meanings(column)
    for number, row in enumerate(table.rows, 1):
        if odd := [cell for cell in _cells(row, columns) if _meaning(cell) not in clear]:
            raise BadInput(
                f"Row {number} of {name} has the label {quoted(odd[:1])}, which could be good or bad. Write good or "
                f"bad, or say with --good-label VALUE which values of {quoted([column])} ({listed}) are good."
            )
    return {value: value in ("good", "yes") for value in values}


def _clear_meanings(column: str) -> set[str]:
    return {"good", "bad", "yes", "no"} if column_names.is_plain_label(column) else {"good", "bad"}


def _values(table: Table, columns: Columns) -> dict[str, str]:
    """Each meaning in the label column, with one of its spellings there."""
    return {_meaning(cell): cell for row in table.rows for cell in _cells(row, columns)}


def _cells(row: dict[str, str], columns: Columns) -> list[str]:
    if not columns.label or (columns.label == "decision" and row.get("standing") == "no"):
        return []  # Review's export also lists the decisions that were undone or replaced
    return [cell for cell in nested.answers(row, columns.label) if _meaning(cell)]


def _word(cell: str) -> str:
    word = unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").rstrip("\ufe0f")
    return word.removesuffix(".0").removesuffix(",0").removesuffix(".00")


def _meaning(cell: str) -> str:
    return _MEANING.get(_word(cell), _word(cell))


def _majority(votes: list[bool]) -> bool | None:
    counts = Counter(votes)
    return None if counts[True] == counts[False] else counts[True] > counts[False]


def _pair_columns(table: Table, columns: Columns) -> list[str] | None:
    known = {column_names.plain(column): column for column in table.columns}
    ordered = [(column_names.plain(a), column_names.plain(b)) for a, b in nested.PREFERENCES]
    names = [*(_PAIRS if columns.label else ()), *ordered]
    return next(([known[a], known[b]] for a, b in names if a in known and b in known), None)


def _is_ordered(both: list[str]) -> bool:
    """Whether the columns' names say which answer is better."""
    return column_names.plain(both[0]) not in _PLACE


def _read_pairs(table: Table, columns: Columns, name: str, both: list[str]) -> list[Labelled]:
    """The better answer of each pair counts as good, and the other as bad."""
    rows, given = [], set()
    for number, row in enumerate(table.rows, 1):
        if not all(row[column] for column in (columns.question or "", *both)):
            continue
        cells = ["1"] if _is_ordered(both) else _cells(row, columns)
        words = [_word(cell).replace(" ", "") for cell in cells]
        given.update(words)
        if odd := [cell for cell, word in zip(cells, words, strict=True) if word not in (*_PLACE, *_TIES)]:
            raise BadInput(
                f"Row {number} of {name} has the label {quoted(odd)}; write 1 or 2 for the better output, or tie."
            )
        if (second := _majority([bool(_PLACE[word]) for word in words if word in _PLACE])) is not None:
            rows.append(Labelled(_sample(row, columns, both[second]), True, pair=number))
            rows.append(Labelled(_sample(row, columns, both[not second]), False, pair=number))
    if "0" in given and "2" not in given:
        raise BadInput(f"{name} has the label 0 but no 2, so 1 could mean either output; write 1, 2 or tie.")
    return rows


def _sample(row: dict[str, str], columns: Columns, answer: str) -> Sample:
    asked = datasets.asked(row, columns)
    return Sample(replace(asked, context=None).task, row[answer], context=asked.context or "")
