"""Lessons across runs. Code puts one together from a run's findings or its review; no model is asked."""

from reflection.core.events import Lesson
from reflection.core.verdict import Passage
from reflection.errors import BadInput
from reflection.evidence.documents.index import Library
from reflection.runs.run import Run
from reflection.store import lessons
from reflection.store.database import database
from reflection.text.encoding import storable
from reflection.text.phrases import excerpt

MAX_LESSON_CHARS = 500
_GIVEN, _CONSIDERED = 3, 1000


def learn(run: Run) -> None:
    """Leave this run's lesson, if its recipe has lessons on and it has one to leave."""
    if run.recipe.lessons and (text := _lesson(run)):
        question = storable(excerpt(run.question, 300))
        lessons.put(database(), lessons.StoredLesson(run.id, run.recipe.name, question, storable(text)))


def relearn(run: Run) -> None:
    """After a decision or an undo: what the run taught before goes, unless a person has edited it."""
    if run.recipe.lessons:
        lessons.delete(database(), run.id, edited=False)
        learn(run)


def _lesson(run: Run) -> str | None:
    about, review = f"For “{excerpt(run.question, 100)}”,", run.review
    if review and review.decision in ("overridden", "rejected"):
        why = f" Their note: {excerpt(run.review_note, 150)}" if run.review_note else ""
        did = "wrote this instead:" if review.decision == "overridden" else "rejected:"
        return f"{about} a reviewer {did} “{excerpt(review.text, 180)}”.{why}"
    findings = run.best_draft.open_findings if run.best_draft and not (review or run.withdrawn) else []
    advice = " ".join(dict.fromkeys(finding.fix or finding.problem for _, finding in findings))
    return f"{about} no draft passed. {excerpt(advice, 350)}" if advice else None


def relevant(recipe: str, question: str) -> tuple[Lesson, ...]:
    """The few that match the question best; the newest fill up."""
    known = lessons.newest(database(), recipe, _CONSIDERED)
    library = Library(
        Passage(file="", number=n, text=f"{one.question} {one.text}") for n, one in enumerate(known)
    )
    matches = [passage.number for passage in library.search(question, _GIVEN)]
    order = list(dict.fromkeys([*matches, *range(len(known))]))[:_GIVEN]
    return tuple(Lesson(run_id=known[index].run_id, text=known[index].text) for index in order)


def recipes_with_lessons() -> list[str]:
    return lessons.recipes(database())


def list_lessons(recipe: str) -> list[lessons.StoredLesson]:
    return lessons.newest(database(), recipe, _CONSIDERED)


def edit_lesson(run_id: str, text: str) -> None:
    if not 0 < len(text.strip()) <= MAX_LESSON_CHARS:
        raise BadInput(f"A lesson has 1 to {MAX_LESSON_CHARS} characters; shorten it, or delete it.")
    lessons.edit(database(), run_id, storable(text).strip())


def delete_lesson(run_id: str) -> None:
    lessons.delete(database(), run_id)
