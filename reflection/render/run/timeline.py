"""The timeline: each draft once, beside its critique."""

from collections.abc import Mapping
from functools import lru_cache

from reflection.core.draft import POLISH, Draft
from reflection.core.events import OWN_ANSWER, Called, Slot
from reflection.loop import feedback
from reflection.models.request import Live
from reflection.render import html, story
from reflection.render.diff import Piece, changed_words, diff, is_rewrite
from reflection.render.run import evidence, overview, verdicts
from reflection.runs.run import Run
from reflection.text.phrases import counted


def steps(run: Run, live: Mapping[Slot, Live] | None = None) -> list[str]:
    """While the run goes on, the last is the one in progress."""
    live = live or {}
    found = [_iteration(run, draft, live) for draft in run.drafts]
    is_polishing = any(slot.critic == POLISH for slot in live)
    if run.stop_reason is None and all(draft.critiqued for draft in run.drafts) and not is_polishing:
        found.append(_being_written(run, live))
    if given := evidence.briefing(run) + _own_answers(run):
        found.insert(0, _step("i", "plain", html.row(html.bold("Briefing")), html.card(given, "rs-stack")))
    return found


def _being_written(run: Run, live: Mapping[Slot, Live]) -> str:
    iteration = len(run.drafts) + 1
    body = overview.streaming(live.get(Slot(iteration), Live()))
    if run.drafts:
        body = html.pair(body, html.label("Findings that it answers") + _answered(run, iteration))
    title = html.row(html.bold(f"Draft {iteration}"), html.chip("being written", "info"))
    return _step(
        str(iteration), "info", title, html.card(body + evidence.tool_calls(run, iteration, writer=True))
    )


def _iteration(run: Run, draft: Draft, live: Mapping[Slot, Live]) -> str:
    pieces, change = changes(run.drafts[draft.revises - 1].text, draft.text) if draft.revises else ((), "")
    if is_rewrite(pieces):  # the old text stands in the step above
        pieces = ()
    result, tone = _result(draft)
    title = html.row(
        html.bold(f"Draft {draft.iteration}"),
        html.chip(result, tone),
        html.chip(f"score {story.score(draft.score)}") if draft.critiqued and draft.score is not None else "",
        html.chip("★ best", "info") if run.best == draft.iteration and len(run.drafts) > 1 else "",
        html.chip("patched") if draft.patched else "",
        html.chip("the critic's own answer", "warn") if draft.borrowed else "",
    )
    written = "given, not written by a model" if draft.given else _spent(run, draft, writer=True)
    text = html.row(
        html.label(f"Changes from draft {draft.revises}" if pieces else "Text"),
        html.small(" · ".join(filter(None, [change, written]))),
    ) + html.tag("div", verdicts.highlighted(draft, pieces), _font(draft))
    if draft.borrowed:
        text += html.small("The writer's revision was of no use.", "p")
    if draft.revises and (heard := len(feedback.answered_by(run, draft.iteration))):
        text += html.folded(
            f"It answers {counted(heard, 'finding')}", _answered(run, draft.iteration), "rs-fold"
        )
    body = html.pair(text, _critique(run, draft, live))
    body += "".join(evidence.tool_calls(run, draft.iteration, writer=writer) for writer in (True, False))
    return _step(str(draft.iteration), tone, title, html.card(body))


def _result(draft: Draft) -> tuple[str, html.Tone]:
    if not draft.critiqued:
        return "being judged", "info"
    if draft.passed and draft.lost and draft.comparison:
        return "passes, but does not win", "plain"
    if draft.passed:
        return "✓ passes", "good"
    return ("✗ does not pass", "bad") if draft.failing else ("? not fully judged", "warn")


def _critique(run: Run, draft: Draft, live: Mapping[Slot, Live]) -> str:
    body = html.row(html.label("Critique"), html.small(_spent(run, draft, writer=False)))
    for slot, stream in live.items():
        if slot.critic == OWN_ANSWER and not draft.critiqued:
            body += html.small("The critic first answers the question itself.", "p") + overview.streaming(
                stream
            )
    if draft.comparison:
        body += html.notice(story.comparison(draft), "good" if draft.comparison.won else "info")
    body += verdicts.listed(run, draft, live)
    if split := story.disagreement(draft):
        body += html.notice(split, "warn")
    if draft.synthesis:
        body += html.folded("The panel's synthesis", html.plain(draft.synthesis), "rs-fold")
    return body


def _own_answers(run: Run) -> str:
    return "".join(
        html.folded(
            "The critic's own answer, given before it saw any draft",
            html.plain(event.call.reply.strip() + "…" * event.call.cut) + html.small(_cost([event]), "p"),
        )
        for event in run.own_answers
    )


def _step(sign: str, tone: html.Tone, title: str, body: str) -> str:
    return html.tag("section", html.tag("span", sign, f"rs-dot rs-{tone}") + title + body, "rs-step")


@lru_cache(maxsize=64)
def changes(old: str, new: str) -> tuple[list[Piece], str]:
    """The diff, and its size in words."""
    pieces = diff(old, new)
    removed, added = changed_words(pieces)
    size = "no change" if old == new else "rewritten" if is_rewrite(pieces) else f"+{added} −{removed} words"
    return pieces, size


def _answered(run: Run, iteration: int) -> str:
    heard = feedback.answered_by(run, iteration)
    lines = (verdicts.finding(finding, story.aspect_name(run, verdict)) for _, verdict, finding in heard)
    cited = dict.fromkeys(finding.passage for _, _, finding in heard)
    return "".join([*dict.fromkeys(lines), *map(evidence.passage, cited)])


def _spent(run: Run, draft: Draft, *, writer: bool) -> str:
    events = [e for e in run.all(Called) if e.iteration == draft.iteration and bool(e.critic) != writer]
    return _cost(events) if events else ""


def _cost(events: list[Called]) -> str:
    tokens = sum(event.call.input_tokens + event.call.output_tokens for event in events)
    seconds = max(event.at for event in events) - min(event.at - event.call.seconds for event in events)
    inherited = " · inherited" if all(event.inherited for event in events) else ""
    return f"{tokens:,} tokens · {story.duration(seconds)}{inherited}"


def _font(draft: Draft) -> str:
    return "rs-code" if draft.text.startswith(("```", "def ", "{", "import ")) else ""
