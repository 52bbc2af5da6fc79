"""How a command reads a table and says what it made of it, and how it writes one."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reflection import tables
from reflection.cli.options import tell
from reflection.errors import BadInput
from reflection.lab import datasets
from reflection.lab.tuning.labels import label_files
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.tables.usage import ColumnUse


class TableFile:
    """`named` has each role that the command has a flag for, with the column that was given."""

    def __init__(self, path: Path, encoding: str | None, sheet: str | None, **named: str | None) -> None:
        self.name, self.sheet = path.name, sheet
        self.table = tables.read_path(path, encoding=encoding, sheet=sheet)
        self.columns = datasets.named_columns(self.table, self.name, **named)

    def questions(self, limit: int | None = None) -> list[datasets.Row]:
        rows = datasets.questions(self.table, self.columns, self.name)
        self._describe(datasets.describe(self.table, self.columns), len(rows), limit)
        return rows[:limit]

    def labels(self, good: Sequence[str] | None, limit: int | None = None) -> tuple[list[Labelled], int]:
        """With the number of rows that were skipped, for an empty cell or a tie."""
        answers = label_files.read_labels(self.table, self.columns, self.name, good or ())
        in_a_row = 1 if answers[0].pair is None else 2
        usable = len(answers) // in_a_row
        self._describe(label_files.describe(self.table, self.columns), usable, limit)
        for side, question, answer in label_files.examples(answers):
            tell(f"{side}, such as “{answer}” for “{question}”")
        return answers[: (limit or usable) * in_a_row], len(self.table.rows) - usable

    def good_answers(self, good: Sequence[str] | None, limit: int | None) -> list[Sample]:
        answers = label_files.read_good_answers(self.table, self.columns, self.name, good or ())
        self._describe(label_files.describe(self.table, self.columns, only_good=True), len(answers), limit)
        return answers[:limit]

    def _describe(self, use: ColumnUse, count: int, limit: int | None) -> None:
        roles, remarks = use
        tell(f"{self.name}, read as {self.table.encoding or 'a workbook'}. {roles}", *remarks)
        if len(self.table.sheets) > 1 and self.sheet is None:
            tell("Choose another sheet with --sheet NAME.")
        if limit and limit < count:
            tell(f"Not used: all but the first {limit:,} of {count:,} rows.")


def refuse_to_overwrite(csv: Path | None, *inputs: Path | str | None) -> None:
    """Checked before any call, so that neither an input nor the results are lost."""
    if csv is None:
        return
    if csv.is_dir() or not csv.parent.is_dir():
        raise BadInput(f"{csv} can't be written; give --csv a file in a folder that exists.")
    for path in map(Path, filter(None, inputs)):
        with suppress(OSError):
            if csv.samefile(path):
                raise BadInput(f"--csv would overwrite {path}, which is an input; name another file.")
