"""Where rows come from: reviews, stored runs, planted faults and the sample."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reflection import tables
from reflection.lab.tuning.labels import label_files
from reflection.lab.tuning.labels.planting import KINDS, plant
from reflection.lab.tuning.labels.rows import Labelled, Sample, lowest_score
from reflection.runs.run import Run
from reflection.service.review.decision_record import Label, review_labels
from reflection.service.runs import history
from reflection.store.listing import Filter

NEWEST_DECISIONS = 2000
SAMPLE_NAME = "Shop support"
_RUNS_SEARCHED = 500


def from_reviews() -> list[Labelled]:
    return list(map(_reviewed, review_labels(NEWEST_DECISIONS)))


def _reviewed(label: Label) -> Labelled:
    run = label.run
    draft = run.best_draft if label.answer == run.output else None
    # An override's note is about the text that it replaced.
    reason = "" if label.good and not draft else run.review_note
    cleared = lowest_score(draft) if draft else None
    return Labelled(of_run(run, label.answer), label.good, reason, by_reviewer=not draft, cleared=cleared)


def of_run(run: Run, answer: str) -> Sample:
    started = run.started
    results = (turn["content"] for turn in started.tool_turns if turn["role"] == "tool")
    return Sample(run.question, answer, started.messages, "\n\n".join([*started.context, *results]), run.id)


def stored_drafts(limit: int, *, passed: bool = False) -> list[Sample]:
    """Distinct drafts of the newest runs; with `passed`, only those that did."""
    found: dict[Sample, None] = {}
    for run in history.whole_runs(_RUNS_SEARCHED, Filter(experiments=True)):
        found |= dict.fromkeys(of_run(run, draft.text) for draft in run.drafts if draft.passed or not passed)
        if len(found) >= limit:
            break
    return list(found)[:limit]


def with_planted_faults(answers: Sequence[Sample]) -> list[Labelled]:
    """Each answer, followed by its broken copies."""
    rows = []
    for sample in dict.fromkeys(answers):
        rows.append(Labelled(sample, True))
        for kind, (title, _) in KINDS.items():
            if broken := plant(sample.answer, kind):
                rows.append(Labelled(replace(sample, answer=broken), False, title, fault=kind))
    return rows


def sample_set() -> list[Labelled]:
    """To try the Prompts page with: model-written and model-labelled."""
    table = tables.read_path(Path(__file__).with_name("shop-support.csv"))
    return label_files.read_rows(table, tables.guess_columns(table), SAMPLE_NAME)
