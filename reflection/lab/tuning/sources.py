"""Where the answers of a trial come from: stored runs, people's labels, and files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from reflection.core.draft import EDITED_CRITIQUE, REVIEWER, Draft
from reflection.core.verdict import Finding, Verdict
from reflection.errors import BadInput
from reflection.lab import datasets
from reflection.lab.experiments import blind_labels as blind
from reflection.lab.tuning.trials import Sample
from reflection.service.review.review_labels import review_labels
from reflection.service.runs import history
from reflection.store.listing import Filter
from reflection.tables import Columns, Table, column_names, usage
from reflection.text.phrases import shorten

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


class Labelled(NamedTuple):
    sample: Sample
    good: bool


class Pair(NamedTuple):
    better: Sample
    worse: Sample


@dataclass(frozen=True)
class Labels:
    """Answers marked good or bad, or else pairs."""

    marked: Sequence[Labelled] = ()
    pairs: Sequence[Pair] = ()
    skipped: int = 0  # rows with an empty cell, or whose label is a tie

    def __len__(self) -> int:
        return len(self.marked) + len(self.pairs)

    @property
    def rows(self) -> list[Labelled]:
        """Of a pair, the better answer counts as good and the other as bad."""
        paired = (Labelled(sample, sample is pair.better) for pair in self.pairs for sample in pair)
        return [*self.marked, *paired]

    def first(self, count: int | None) -> "Labels":
        return replace(self, marked=self.marked[:count], pairs=self.pairs[:count])


def from_reviews() -> Labels:
    return Labels([Labelled(Sample(label.question, label.answer), label.good) for label in review_labels()])


def from_blind_labels() -> Labels:
    return Labels(
        [Labelled(Sample(question, answer), good) for question, answer, good in blind.blind_labels()]
    )


def from_blind_pairs() -> Labels:
    return Labels(pairs=[Pair(Sample(asked, a), Sample(asked, b)) for asked, a, b in blind.blind_pairs()])


def stored_drafts(limit: int, *, passed: bool | None = None) -> list[Sample]:
    """Distinct drafts with their verdicts, from the newest runs."""

    def distinct() -> Iterator[Sample]:
        seen = set()
        for run in history.whole_runs(_RUNS_SEARCHED, Filter(experiments=True)):
            for draft in run.drafts:
                sample = Sample(run.question, draft.text, run.started.messages, draft)
                wanted = passed is None or (draft.passed if passed else bool(draft.failing))
                if draft.critiqued and wanted and sample not in seen:
                    seen.add(sample)
                    yield sample

    return list(islice(distinct(), limit))


def typed(question: str, answer: str, critique: str = "") -> Sample:
    if not critique.strip():
        return Sample(question, answer)
    verdict = Verdict(
        critic=REVIEWER,
        aspect=EDITED_CRITIQUE,
        score=0,
        shown="not approved",
        findings=(Finding(problem=critique),),
        source="person",
    )
    return Sample(question, answer, judged=Draft(1, answer, verdicts=[verdict], critiqued=True))


def read_answers(table: Table, columns: Columns, name: str) -> list[Sample]:
    """With their critiques, if a column is named so."""
    answer = _answer_column(columns, name)
    critique = _critique_column(table)
    return [
        typed(_question(row, columns), row[answer], row.get(critique, ""))
        for row in table.rows
        if row[answer] and row[columns.question or ""]
    ]


def read_good_answers(table: Table, columns: Columns, name: str) -> list[Sample]:
    """Where there are labels, only the good ones, or the better of each pair."""
    if columns.label:
        return [row.sample for row in read_labels(table, columns, name).rows if row.good]
    if columns.draft or not columns.expected:
        return read_answers(table, columns, name)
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
        samples = [Sample(_question(row, columns), row[column]) for column in answers]
        word = row[label].casefold().removesuffix(".0").rstrip("\ufe0f")
        given.add(word)
        if both and (place := _PLACE.get(word.replace("_", "").replace(" ", ""))) is not None:
            pairs.append(Pair(samples[place], samples[1 - place]))
        elif not both and word in _IS_GOOD:
            marked.append(Labelled(samples[0], _IS_GOOD[word]))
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
    labelled = columns.label and read is not read_answers
    answer = columns.draft or (columns.expected if read is read_good_answers and not labelled else None)
    answers = (labelled and _pair_columns(table)) or ([answer] if answer else [])
    used = usage.roles_of(columns, "question", "history", "context", *(["label"] if labelled else []))
    used |= dict.fromkeys(answers, "answer")
    if read is read_answers and (critique := _critique_column(table)):
        used[critique] = "critique"
    return usage.describe(table, used, [columns.question, *answers, columns.label if labelled else None])


def _pair_columns(table: Table) -> list[str] | None:
    known = {column_names.plain(column): column for column in table.columns}
    return next(([known[a], known[b]] for a, b in _PAIRS if a in known and b in known), None)


def _critique_column(table: Table) -> str:
    return next((c for c in table.columns if column_names.plain(c) in ("critique", "feedback")), "")


def _answer_column(columns: Columns, name: str) -> str:
    if not columns.draft:
        raise BadInput(f"{name} needs exactly one column of answers; name it “response”.")
    return columns.draft


def _question(row: dict[str, str], columns: Columns) -> str:
    return datasets.asked(row, columns).task
