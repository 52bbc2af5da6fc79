"""The top of a run's page: the question, what happened and what it cost."""

from reflection.core.events import Called, Noted
from reflection.models.request import Live
from reflection.render import html, story
from reflection.render.document import views
from reflection.render.run import task
from reflection.runs.run import Run
from reflection.text.phrases import counted

TONES: dict[str, html.Tone] = {
    "approved": "good",
    "overridden": "info",
    "override approved": "good",
    "rejected": "bad",
    "sent back": "warn",
}


def question(run: Run) -> str:
    version = html.small(f"Recipe {run.recipe.label}", "p") if run.recipe.version else ""
    asked = task.question(run, in_view=False) + task.context(run, in_view=False)
    return html.label("Question") + asked + task.metadata(run) + version


def headline(run: Run) -> str:
    if run.paused:
        sign, tone = "<b>❚❚</b>", "info"
    elif run.stop_reason is None:
        sign, tone = '<b class="rs-busy">●</b>', "info"
    else:
        sign, tone = ("<b>✓</b>", "good") if run.passed else ("<b>✗</b>", "bad" if run.error else "warn")
    return f'<p class="rs-headline rs-{tone}" role="status">{sign}{html.escape(story.headline(run))}</p>'


def figures(run: Run, seconds: float | None = None) -> str:
    scored = run.self_score is not None
    parts = [
        html.escape(story.strategy(run.recipe)),
        f"score {html.bold(story.score_change(run))} of 100" * scored,
        html.escape(story.blocking_change(run)),
        f"{html.bold(run.confidence)} confidence" if run.confidence and run.stop_reason else "",
        *spend(run, seconds),
    ]
    return html.row(html.tag("p", " · ".join(filter(None, parts)), "rs-facts"), decision(run))


def spend(run: Run, seconds: float | None = None) -> list[str]:
    usage = run.usage
    about = "about " if any(event.call.estimated for event in run.all(Called)) else ""
    return [
        html.bold(story.duration(seconds or run.seconds)),
        f"{about}{usage.tokens:,} tokens in {counted(usage.calls, 'call')}",
        f"cost {html.bold(story.cost(usage.cost))}",
    ]


def state(run: Run) -> str:
    if run.review:
        return html.chip(run.review.outcome.capitalize(), TONES[run.review.outcome])
    waits = {"awaiting_review": "Waits for your review", "paused": "Paused"}.get(run.state)
    return html.chip(waits, "warn") if waits else ""


def decision(run: Run) -> str:
    """With who made it, and why."""
    made = run.review
    signed = " ".join(filter(None, [made.reviewer and f"By {made.reviewer}.", made.note])) if made else ""
    return html.row(state(run), html.small(signed))


def ending(run: Run) -> str:
    """What a replay closes with."""
    price = html.tag("p", "The price of the whole run: " + " · ".join(spend(run)), "rs-facts")
    return decision(run) + price + html.small(story.why_unverified(run) if run.unverified else "", "p")


def notices(run: Run) -> str:
    found: list[tuple[str | None, html.Tone]] = [
        (run.error, "error"),
        (story.why_doubt(run) if run.stop_reason and not run.error else None, "warn"),
        *((note.text, "warn") for note in run.all(Noted)),
    ]
    caveat = html.small(story.why_unverified(run), "p") if run.unverified else ""
    return caveat + "".join(html.notice(text, tone) for text, tone in found if text)


def streaming(live: Live) -> str:
    bar = (
        "" if live.progress is None else f'<progress class="rs-progress" value="{live.progress}"></progress>'
    )
    waiting = html.small(f"{live.waiting.rstrip('.…')}…", "p") if live.waiting else ""
    cursor = "" if live.waiting else '<span class="rs-cursor"></span>'
    return waiting + bar + html.tag("div", html.tag("div", views.clean(live.text) + cursor), "rs-tail")
