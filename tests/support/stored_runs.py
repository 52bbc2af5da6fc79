"""Finished runs, put straight into the database."""

from reflection import Recipe
from reflection.core.events import Critiqued, Drafted, Judged, Reviewed, Stopped
from reflection.core.verdict import Verdict
from reflection.runs.events import Started
from reflection.runs.run import Run
from reflection.store import runs
from reflection.store.database import database


def store(run_id, question, answer="Yes.", *, at=1, score=100, origin="app", recipe=None, review=None):
    verdict = Verdict(critic="critique", aspect="logic", score=score, passed=score >= 75)
    events = [
        Started(question=question, recipe=recipe or Recipe(), at=at),
        Drafted(iteration=1, text=answer),
        Judged(iteration=1, critic="critique", aspect="logic", verdict=verdict),
        Critiqued(iteration=1),
        Stopped(reason="approved" if verdict.passed else "max_iterations"),
        *([Reviewed(text=answer, **review)] if review else []),
    ]
    runs.create(database(), Run(run_id, events), origin, None)
