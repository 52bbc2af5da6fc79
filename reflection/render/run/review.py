"""What a reviewer reads. With `scores` off, nothing here tells how the critics scored."""

from collections.abc import Mapping

from reflection.core.draft import REVIEWER, SENT_BACK
from reflection.render import html, story
from reflection.render.document import views
from reflection.render.run import overview, task
from reflection.runs.run import Run
from reflection.text.phrases import excerpt

_CONFIDENCE: dict[str, html.Tone] = {"high": "good", "medium": "warn", "low": "bad"}
_CELLS_SHOWN, _CELL_CHARS = 5, 60


def origin(run: Run, file: str, number: int, cells: Mapping[str, str]) -> str:
    """With the row's short cells, such as a ticket id, for a run from before they became its metadata."""
    shown = {run.question, *(draft.text for draft in run.drafts)}
    own = [
        f"{name}: {cell}"
        for name, cell in cells.items()
        if 0 < len(cell) <= _CELL_CHARS and cell not in shown and not (run.metadata or run.context)
    ]
    return " · ".join([f"{file}, row {number}", *own[:_CELLS_SHOWN]])


def question(run: Run, source: str) -> str:
    title = html.row(html.label("Conversation" if run.started.messages else "Question"), html.small(source))
    context = html.tag("div", task.context(run, in_view=True), "rs-context")
    return title + task.metadata(run) + task.question(run, in_view=True) + context


def in_list(run: Run, *, scores: bool, is_open: bool, is_edited: bool) -> str:
    """With the whole answer, as it may be approved from here."""
    chips = html.row(
        html.chip("Somebody has this open", "warn") * is_open,
        html.chip("You have an unsaved override", "warn") * is_edited,
        _confidence(run) * scores,
    )
    asked = task.metadata(run) + task.question(run, in_view=False) + chips
    findings = run.best_draft.open_findings if run.best_draft else []
    problems = dict.fromkeys(finding.problem for _, finding in findings)
    said = views.clean(run.answer) if run.answer else html.small("No answer was written.", "p")
    found = html.small(excerpt(" ".join(problems), 240), "p")
    return html.tag("div", html.pair(asked, said + found), "rs-trial rs-listed")


def doubt(run: Run, *, scores: bool) -> str:
    """Why the run is before a reviewer: first of all, what may be wrong with its answer."""
    sent_back = [
        finding.problem
        for draft in run.drafts
        for verdict in draft.verdicts
        if (verdict.critic, verdict.aspect) == (REVIEWER, SENT_BACK)
        for finding in verdict.findings
    ]
    reason = {
        "needs_help": story.why_doubt(run),
        "did_not_pass": story.headline(run),
        "all": f"It passed, and {'comes back to you' if sent_back else 'every run of this kind is reviewed'}.",
        "sample": "It passed, and was drawn for the random sample.",
        "no_draft": "Its run ended with no answer. Try it again, write the answer, or reject it.",
        None: "You opened it; it did not wait for a review.",
    }[run.review_reason]
    said = [
        _confidence(run),
        "" if run.self_score is None else html.chip(f"Score {story.score(run.self_score)}"),
        html.chip("Unverified pass", "warn") if run.unverified else "",
        html.bold(story.in_doubt(run) or reason or ""),
    ]
    said = said if scores or not run.drafts else [html.small("Why it is here is hidden with the scores.")]
    note = html.small(f"It was sent back with the note “{sent_back[-1]}”") if sent_back else ""
    error = html.notice(run.error, "error") if run.error else ""
    decided = overview.state(run) if run.review else ""
    return html.tag("div", html.row(*said, note, decided) + error, "rs-doubt")


def _confidence(run: Run) -> str:
    level = run.confidence
    return html.chip(f"{level.capitalize()} confidence", _CONFIDENCE[level]) if level else ""
