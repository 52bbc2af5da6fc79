"""Where rows come from: reviews, blind labels, stored runs, planted faults and files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from reflection.errors import BadInput
from reflection.lab import datasets
from reflection.lab.experiments import blind_labels as blind
from reflection.lab.tuning import planted_faults
from reflection.lab.tuning.planting import KINDS
from reflection.lab.tuning.rows import Labelled, Labels, Pair, Sample, lowest_score
from reflection.runs.run import Run
from reflection.service.review.review_labels import Label, review_labels
from reflection.service.runs import history
from reflection.store.listing import Filter
from reflection.tables import Columns, Table, column_names, usage
from reflection.text.phrases import shorten

NEWEST_DECISIONS = 2000
_RUNS_SEARCHED = 500
_GOOD = (
    "good,yes,y,true,1,pass,passed,ok,correct,approve,approved,accept,accepted,✓,✔,✅,👍,o,○,"
    "좋음,합격,승인,통과,예,良い,合格,好,gut,ja,bon,oui,bueno,sí"
)
_BAD = (
    "bad,no,n,false,0,-1,fail,failed,wrong,incorrect,reject,rejected,overridden,✗,✘,❌,👎,x,×,"
    "나쁨,불합격,거절,반려,아니오,悪い,不合格,差,schlecht,nein,mauvais,non,malo"
)
_IS_GOOD = {**dict.fromkeys(_GOOD.split(","), True), **dict.fromkeys(_BAD.split(","), False)}
_PAIRS = [(f"{stem}{a}", f"{stem}{b}") for stem in ("output", "response", "answer") for a, b in ("12", "ab")]
_PLACE = {name: place for pair in [("1", "2"), ("a", "b"), *_PAIRS] for place, name in enumerate(pair)}
_TIES = ("tie", "0", "equal", "same", "both", "neither")


def from_reviews() -> list[Labelled]:
    return list(map(_reviewed, review_labels(NEWEST_DECISIONS)))


def _reviewed(label: Label) -> Labelled:
    run = label.run
    draft = run.best_draft if label.answer == run.output else None
    return Labelled(
        _of_run(run, label.answer),
        label.good,
        ""
        if label.good and not draft
        else run.review_note,  # an override's note is about the text that it replaced
        by_reviewer=draft is None,
        cleared=lowest_score(draft) if draft else None,
    )


def _of_run(run: Run, answer: str) -> Sample:
    started = run.started
    results = (turn["content"] for turn in started.tool_turns if turn["role"] == "tool")
    return Sample(run.question, answer, started.messages, "\n\n".join([*started.context, *results]))


def from_blind_labels() -> list[Labelled]:
    marked = [Labelled(Sample(question, answer), good) for question, answer, good in blind.blind_labels()]
    return Labels(
        marked, [Pair(Sample(asked, a), Sample(asked, b)) for asked, a, b in blind.blind_pairs()]
    ).rows


def stored_drafts(limit: int, *, passed: bool = False) -> list[Sample]:
    """Distinct drafts of the newest runs; with `passed`, only those that did."""

    def distinct() -> Iterator[Sample]:
        seen = set()
        for run in history.whole_runs(_RUNS_SEARCHED, Filter(experiments=True)):
            for draft in run.drafts:
                sample = _of_run(run, draft.text)
                if (draft.passed or not passed) and sample not in seen:
                    seen.add(sample)
                    yield sample

    return list(islice(distinct(), limit))


def with_planted_faults(answers: Sequence[Sample]) -> list[Labelled]:
    return [
        row
        for one in planted_faults.plant_all(answers)
        for row in (
            Labelled(one.original, True),
            *(Labelled(broken, False, KINDS[kind][0], fault=kind) for kind, broken in one.broken.items()),
        )
    ]


def read_rows(table: Table, columns: Columns, name: str) -> list[Labelled]:
    """An answer with no label is kept, for somebody to mark."""
    has_labels = columns.label and any(row[columns.label] for row in table.rows)
    labelled = read_labels(table, columns, name).rows if has_labels else []
    if labelled and _pair_columns(table):
        return labelled
    bare = replace(table, rows=[row for row in table.rows if not row.get(columns.label or "")])
    if rows := [*labelled, *(Labelled(sample, None) for sample in _read_answers(bare, columns, name))]:
        return rows
    raise BadInput(f"No row of {name} has a question and an answer; fill in at least one.")


def _read_answers(table: Table, columns: Columns, name: str) -> list[Sample]:
    answer = _answer_column(columns, name)
    return [
        _sample(row, columns, answer) for row in table.rows if row[answer] and row[columns.question or ""]
    ]


def read_good_answers(table: Table, columns: Columns, name: str) -> list[Sample]:
    """Where there are labels, only the good ones, or the better of each pair."""
    if columns.label:
        return [row.sample for row in read_labels(table, columns, name).rows if row.good]
    if columns.draft or not columns.expected:
        return _read_answers(table, columns, name)
    rows = datasets.questions(table, replace(columns, checks=None), name)
    return [Sample(row.task, row.answers[0]) for row in rows if row.answers]


def read_labels(table: Table, columns: Columns, name: str) -> Labels:
    if not (label := columns.label):
        raise BadInput(
            f"{name} has no label column; name one “label”, with good or bad, or 1 or 2 for pairs."
        )
    both = _pair_columns(table)
    answers = both or [_answer_column(columns, name)]
    marked, pairs, given = [], [], set()
    for number, row in enumerate(table.rows, 1):
        if not all(row[column] for column in (columns.question or "", label, *answers)):
            continue
        samples = [_sample(row, columns, column) for column in answers]
        word = row[label].casefold().removesuffix(".0").rstrip("\ufe0f")
        given.add(word)
        if both and (place := _PLACE.get(word.replace("_", "").replace(" ", ""))) is not None:
            pairs.append(Pair(samples[place], samples[1 - place]))
        elif not both and word in _IS_GOOD:
            marked.append(Labelled(samples[0], _IS_GOOD[word], row.get(columns.reason or "", "")))
        elif not (both and word in _TIES):
            cure = "1 or 2 for the better output, or tie" if both else "good or bad"
            raise BadInput(f"Row {number} of {name} has the label “{shorten(row[label], 40)}”; write {cure}.")
    if both and "0" in given and "2" not in given:
        raise BadInput(
            f"{name} has the label 0 but no 2, so 1 could mean either output; write 1 or 2, or tie."
        )
    if not (marked or pairs):
        raise BadInput(f"No row of {name} has a question, an answer and a label; fill in at least one.")
    return Labels(marked, pairs, len(table.rows) - len(marked) - len(pairs))


def describe(read: Callable[[Table, Columns, str], object], table: Table, columns: Columns) -> usage.Usage:
    """What one of the three readers above makes of a table."""
    labelled = columns.label
    answer = columns.draft or (columns.expected if read is read_good_answers and not labelled else None)
    answers = (labelled and _pair_columns(table)) or ([answer] if answer else [])
    used = usage.roles_of(columns, "question", "history", "context", *(["label"] if labelled else []))
    used |= dict.fromkeys(answers, "answer")
    if labelled and read is not read_good_answers and len(answers) == 1:
        used |= usage.roles_of(columns, "reason")
    return usage.describe(table, used, [columns.question, *answers, None if read is read_rows else labelled])


def _pair_columns(table: Table) -> list[str] | None:
    known = {column_names.plain(column): column for column in table.columns}
    return next(([known[a], known[b]] for a, b in _PAIRS if a in known and b in known), None)


def _answer_column(columns: Columns, name: str) -> str:
    if not columns.draft:
        raise BadInput(f"{name} needs exactly one column of answers; name it “response”.")
    return columns.draft


def _sample(row: dict[str, str], columns: Columns, answer: str) -> Sample:
    asked = datasets.asked(row, columns)
    return Sample(replace(asked, context=None).task, row[answer], context=asked.context or "")
