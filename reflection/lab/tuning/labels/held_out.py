"""Which rows are held out. All of one question go to one side, and a question never changes sides."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reflection.lab.tuning.labels.rows import Labelled, digest

SHARE = 0.4
_INSTRUCTION_SHARE = 0.2  # a question with more of the rows is an instruction, and each context is a question
Sides = Mapping[str, bool]


def split(rows: Sequence[Labelled], sides: Sides | None = None) -> tuple[list[Labelled], dict[str, bool]]:
    """The rows with their sides, and each question's side. The order of the rows changes nothing."""
    sides = dict(sides or {})
    questions = _questions(rows, sides)
    labels: dict[str, Counter[bool]] = defaultdict(Counter)
    for row, question in zip(rows, questions, strict=True):
        if row.good is not None:
            labels[question][row.good] += 1
    seen, held = Counter[bool](), Counter[bool]()
    for question in sorted(labels, key=lambda question: (question not in sides, question)):
        own = labels[question]
        seen += own
        # Held out if that brings its labels nearer to their share.
        lack = sum(count * (SHARE * seen[good] - held[good] - count / 2) for good, count in own.items())
        if sides.setdefault(question, lack > 0):
            held += own
    pairs = zip(rows, questions, strict=True)
    return [replace(row, held_out=row.good is not None and sides[question]) for row, question in pairs], sides


def _questions(rows: Sequence[Labelled], sides: Sides) -> list[str]:
    bare = [digest(_plain(row.sample.question)) for row in rows]
    counts = Counter(bare)

    def known_as(row: Labelled, question: str) -> str:
        if question in sides or not (row.sample.context or row.sample.messages):
            return question
        whole = digest(question, _plain(row.sample.context), row.sample.messages)
        return whole if whole in sides or counts[question] > _INSTRUCTION_SHARE * len(rows) else question

    return list(map(known_as, rows, bare))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip("?？.!")
