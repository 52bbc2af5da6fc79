"""What a reviewer reads. With `scores` off, nothing here tells how the critics scored."""

from collections.abc import Mapping

from reflection.core.draft import REVIEWER, SENT_BACK, Draft
from reflection.core.verdict import Finding, Verdict
from reflection.render import diff_html, html, story
from reflection.render.diff import diff
from reflection.render.run import evidence, task, verdicts
from reflection.runs.run import Run
from reflection.text.phrases import excerpt

TONES: dict[str, html.Tone] = {
    "approved": "good",
    "overridden": "info",
    "override approved": "good",
    "rejected": "bad",
    "sent back": "warn",
}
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


def answer(run: Run, source: str) -> str:
    title = html.row(html.label("Conversation" if run.started.messages else "Question"), html.small(source))
    question = (
        title
        + task.metadata(run)
        + task.conversation(run, in_view=True)
        + html.plain(run.question, "rs-question")
    )
    draft, review = run.best_draft, run.review
    state = html.chip(review.outcome.capitalize(), TONES[review.outcome]) if review else ""
    if run.answer != run.output:
        which, body = "the reviewer's text", html.plain(run.answer or "", "rs-scroll")
    elif draft:
        which = "as given" if draft.given else f"draft {draft.iteration} of {len(run.drafts)}"
        if not draft.given and run.started.draft:
            which += ", revised from the given answer"
        body = verdicts.highlighted(draft)
    else:
        which, body = "", html.small("No answer was written.", "p")
    text = html.row(html.label("Answer"), html.small(which), state) + html.tag("div", body, "rs-answer")
    return html.card(question + html.tag("div", text, "rs-divided"))


def _from_the_first(run: Run) -> str:
    """Only where that was the caller's own answer."""
    first = run.drafts[0] if run.drafts else None
    if not first or not (first.given or run.started.own_writer) or run.answer in (None, first.text):
        return ""
    return diff_html.inline(diff(first.text, run.answer or ""))


def in_list(run: Run, *, scores: bool, is_open: bool) -> str:
    """With the whole answer, as it may be approved from here."""
    chips = [html.chip("Somebody has this open", "warn") * is_open]
    if scores and run.confidence:
        chips.append(html.chip(f"{run.confidence.capitalize()} confidence", _CONFIDENCE[run.confidence]))
    asked = (
        task.metadata(run) + task.conversation(run, in_view=False) + html.plain(run.question, "rs-question")
    )
    problems = dict.fromkeys(
        found.problem for _, found in (run.best_draft.open_findings if run.best_draft else ())
    )
    said = html.plain(run.answer, "rs-scroll") if run.answer else html.small("No answer was written.", "p")
    found = html.small(excerpt(" ".join(problems), 240), "p")
    return html.tag("div", html.pair(asked + html.row(*chips), said + found), "rs-trial rs-listed")


def changes(run: Run, text: str) -> str:
    """What an override does to the model's answer."""
    if text == run.output:
        return html.small(f"No changes from draft {run.best} yet.", "p")
    marked = diff_html.inline(diff(run.output or "", text))
    return html.card(html.label(f"Changes from draft {run.best}") + marked, "rs-changes")


def grounds(run: Run, *, scores: bool) -> str:
    """Why the run is here, its open findings and its evidence."""
    parts = [
        ("Why it is here", _why(run, scores)),
        ("Changed from the bot's own answer", _from_the_first(run)),
    ]
    if draft := run.best_draft:
        none = html.small("None.", "p")
        parts += [
            ("Open findings", _findings(run, draft, scores) or none),
            ("Evidence", _evidence(run, draft)),
        ]
    parts.append(("Context", task.context(run, in_view=True)))
    sections = (html.tag("div", html.label(title) + inner) for title, inner in parts if inner)
    return html.card("".join(sections), "rs-stack rs-grounds")


def _why(run: Run, scores: bool) -> str:
    notes = [
        f"It was sent back with the note “{verdict.findings[0].problem}”"
        for draft in run.drafts
        for verdict in draft.verdicts
        if (verdict.critic, verdict.aspect) == (REVIEWER, SENT_BACK) and verdict.findings
    ]
    reason = {
        "needs_help": story.why_doubt(run),
        "did_not_pass": story.headline(run),
        "all": "It passed, and comes back to you."
        if notes
        else "It passed, and every run of this kind is reviewed.",
        "sample": "It passed, and was drawn for the random sample.",
        "no_draft": "Its run ended with no answer. Try it again, write the answer, or reject it.",
        None: "You opened it; it did not wait for a review.",
    }[run.review_reason]
    error = html.notice(run.error, "error") if run.error else ""
    sent = "".join(html.plain(note) for note in notes[-1:])
    if not scores and run.drafts:
        return html.small("Hidden with the scores.", "p") + sent + error
    chips = [
        html.chip(f"{run.confidence.capitalize()} confidence", _CONFIDENCE[run.confidence])
        if run.confidence
        else "",
        "" if run.self_score is None else html.chip(f"Score {story.score(run.self_score)}"),
        html.chip("Unverified pass", "warn") if run.unverified else "",
    ]
    return html.row(*chips) + html.plain(reason or "") + sent + error


def _findings(run: Run, draft: Draft, scores: bool) -> str:
    """A finding that several aspects share is said once."""
    aspects: dict[Finding, list[str]] = {}
    for verdict, found in draft.open_findings:
        told = (
            found if scores or verdict.findings or verdict.reason else Finding(problem="No reason was given.")
        )
        aspects.setdefault(told, []).append(story.aspect_name(run, verdict))
    numbers = verdicts.quote_numbers(draft)
    return "".join(
        html.tag(
            "div",
            html.small(", ".join(names), "p") + verdicts.finding(found, number=numbers.get(found.quote)),
            "rs-open",
        )
        for found, names in aspects.items()
    )


def _evidence(run: Run, draft: Draft) -> str:
    told = {found.quote for _, found in draft.open_findings}
    claims = (claim for verdict in draft.verdicts for claim in verdict.claims if claim.quote not in told)
    return (
        "".join(evidence.claim(claim, "") for claim in claims)
        + evidence.tool_calls(run, draft.iteration, writer=True)
        + evidence.tool_calls(run, draft.iteration, writer=False)
        + evidence.briefing(run)
    )


def verdict(run: Run, judged: Verdict, *, scores: bool) -> str:
    sign, _ = story.standing(judged)
    tone: html.Tone = "warn" if judged.score is None else "good" if judged.passed else "bad"
    chip = html.chip(f"{sign} {story.shown(judged)}", tone) if scores else ""
    said = " ".join(filter(None, [story.reason(judged), *(found.problem for found in judged.findings)]))
    return html.row(html.bold(story.aspect_name(run, judged)), chip) + html.small(said, "p")
