"""The top of a run's page: what happened, the answer, and first against best."""

from collections.abc import Mapping

from reflection.core.events import Called, Noted, Slot
from reflection.core.journal import Live
from reflection.core.run import Run
from reflection.core.verdict import Verdict
from reflection.render import html, story
from reflection.text.phrases import counted

_DECISION_TONES: dict[str, html.Tone] = {"approved": "good", "overridden": "info", "rejected": "bad"}


def question(run: Run) -> str:
    version = html.small(f"Recipe {run.recipe.label}", "p") if run.recipe.version else ""
    return html.label("Question") + html.plain(run.question, "rs-question") + version


def headline(run: Run) -> str:
    if run.stop_reason is None:
        sign, tone = '<b class="rs-busy">●</b>', "info"
    else:
        sign, tone = ("<b>✓</b>", "good") if run.passed else ("<b>✗</b>", "bad" if run.error else "warn")
    return f'<p class="rs-headline rs-{tone}" role="status">{sign}{html.escape(story.headline(run))}</p>'


def figures(run: Run, seconds: float | None = None) -> str:
    usage = run.usage
    about = "about " if any(event.call.estimated for event in run.all(Called)) else ""
    scope = story.blocking_change(run) or ("first to best, of 100" if len(run.drafts) > 1 else "of 100")
    return html.figures(
        [
            ("Score", story.score_change(run), scope),
            (
                "Confidence",
                (run.confidence or "–").capitalize(),
                "needs a person" if run.needs_help else "by the critics",
            ),
            ("Time", story.duration(seconds or run.seconds), counted(usage.calls, "model call")),
            ("Cost", story.cost(usage.cost), f"{about}{usage.tokens:,} tokens"),
        ]
    )


def notices(run: Run) -> str:
    found: list[tuple[str | None, html.Tone]] = [
        (run.error, "error"),
        (story.why_doubt(run) if run.stop_reason and not run.error else None, "warn"),
        (story.why_unverified(run) if story.unverified(run) else None, "warn"),
        *((note.text, "warn") for note in run.all(Noted)),
    ]
    return "".join(html.notice(text, tone) for text, tone in found if text)


def answer(run: Run, live: Mapping[Slot, Live]) -> str:
    if run.stop_reason is None and (writing := live.get(Slot(len(run.drafts) + 1))):
        return html.card(html.label(f"Draft {len(run.drafts) + 1}, being written") + streaming(writing))
    review = run.review
    if review:
        state = html.chip(review.outcome.capitalize(), _DECISION_TONES[review.decision])
    elif run.state == "awaiting_review":
        state = html.chip("Waits for your review", "warn")
    else:
        state = ""
    text = review.text if review else run.output
    if text is None:
        return html.card(html.label("Answer") + html.small("There is no draft yet."))
    title = "Answer" if run.stop_reason else "Best so far"
    source = "the reviewer's text" if text != run.output else f"draft {run.best} of {len(run.drafts)}"
    signed = (
        " ".join(filter(None, [review.reviewer and f"By {review.reviewer}.", review.note])) if review else ""
    )
    return html.card(
        html.row(html.label(title), html.small(source), state) + html.markdown(text) + html.small(signed, "p")
    )


def streaming(live: Live) -> str:
    bar = (
        ""
        if live.progress is None
        else f'<progress class="rs-progress" value="{live.progress:.3f}"></progress>'
    )
    waiting = html.small(f"{live.waiting.rstrip('.…')}…", "p") if live.waiting else ""
    cursor = "" if live.waiting else '<span class="rs-cursor"></span>'
    return waiting + bar + html.block(html.escape(live.text) + cursor, "rs-scroll")


def first_against_best(run: Run) -> str:
    best = run.best_draft
    if not best or best.iteration == 1:
        judged = sum(draft.critiqued for draft in run.drafts)
        return html.small("No revision beat the first draft.", "p") if judged > 1 else ""
    before = {(verdict.critic, verdict.aspect): verdict for verdict in run.drafts[0].verdicts}
    rows = []
    for verdict in best.verdicts:
        first = before.get((verdict.critic, verdict.aspect))
        name = (
            html.escape(story.aspect_name(run, verdict))
            + " "
            + html.small("observing" if verdict.observe else "")
        )
        rows.append((name, _cell(first), _cell(verdict), _change(first, verdict)))
    return html.table(("Aspect", "First draft", f"Best (draft {best.iteration})", "Change"), rows)


def _cell(verdict: Verdict | None) -> str:
    if verdict is None:
        return "–"
    sign, word = story.standing(verdict)
    return html.escape(f"{sign} {verdict.shown or word}")


def _change(first: Verdict | None, best: Verdict) -> str:
    if first is None or first.score is None or best.score is None:
        return "–"
    gain = best.score - first.score
    if not gain:
        return html.small("same")
    return html.tag(
        "span", f"{'▲' if gain > 0 else '▼'} {abs(gain):.0f}", f"rs-toned rs-{'good' if gain > 0 else 'bad'}"
    )
