"""A run told step by step, with a plain caption for each."""

from dataclasses import dataclass

from reflection.core.draft import Draft
from reflection.core.events import Critiqued, Drafted
from reflection.core.run import Run
from reflection.loop import feedback
from reflection.render import html, story
from reflection.render.diff import changed_words, diff, is_rewrite
from reflection.render.run import evidence, overview, timeline
from reflection.text.phrases import counted


@dataclass(frozen=True)
class Slide:
    caption: str
    body: str  # HTML
    so_far: Run


def slides(run: Run) -> list[Slide]:
    critics = _in_words([critic.name for critic in run.recipe.critics])
    cap = counted(run.recipe.max_iterations, "draft")
    opening = f"A question comes in. The writer gets up to {cap}, judged by {critics}."
    found = [
        Slide(opening, html.card(overview.question(run) + evidence.briefing(run), "rs-stack"), _up_to(run, 0))
    ]
    ends = {
        (event.iteration, event.kind): at
        for at, event in enumerate(run.events)
        if isinstance(event, Drafted | Critiqued)
    }
    for (iteration, kind), position in ends.items():
        then = _up_to(run, position)
        draft = then.drafts[iteration - 1]
        if kind == "drafted":
            found.append(Slide(_written(then, draft), timeline.last(timeline.draft_step(then, draft)), then))
        else:
            found.append(
                Slide(_judged(then, draft), timeline.last(timeline.critique_step(then, draft, {})), then)
            )
    closing = overview.answer(run, {}) + overview.figures(run) + overview.notices(run)
    return [*found, Slide(story.headline(run), html.tag("div", closing, "rs-stack"), run)]


def _up_to(run: Run, position: int) -> Run:
    return Run(run.id, run.events[: position + 1])


def _written(run: Run, draft: Draft) -> str:
    if not draft.revises:
        if draft.given:
            return "The run starts from a text that it was given."
        blind = run.started.passages and not run.recipe.writer_passages
        return f"The writer drafts a first answer{', without having seen the documents' if blind else ''}."
    pieces = diff(run.drafts[draft.revises - 1].text, draft.text)
    removed, added = changed_words(pieces)
    heard = len(
        {finding.fix or finding.problem for _, _, finding in feedback.answered_by(run, draft.iteration)}
    )
    did = f"takes out {counted(removed, 'word')} and puts in {added}"
    did = "writes the answer afresh" if is_rewrite(pieces) else did if removed or added else "changes no word"
    return f"Given {counted(heard, 'finding')}, the writer {did}."


def _judged(run: Run, draft: Draft) -> str:
    if draft.passed:
        return f"Every verdict passes, so draft {draft.iteration} is the answer."
    if not draft.failing:
        return f"A critic gave no usable verdict on draft {draft.iteration}, so it can't pass."
    problem = " ".join(draft.open_findings[0][1].problem.split())
    faults = _in_words([story.aspect_name(run, verdict) for verdict in draft.failing][:4])
    return f"Draft {draft.iteration} falls short on {faults}. {problem if len(problem) < 160 else ''}".strip()


def _in_words(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
