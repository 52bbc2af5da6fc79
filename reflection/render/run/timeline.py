"""The timeline: one step for each draft and each critique."""

from collections.abc import Mapping
from functools import lru_cache

from reflection.core.draft import Draft
from reflection.core.events import JUDGE, Called, Slot
from reflection.core.journal import Live
from reflection.core.run import Run
from reflection.loop import feedback
from reflection.render import diff_html, html, story
from reflection.render.diff import changed_words, diff, is_rewrite
from reflection.render.run import evidence, overview, verdicts


def steps(run: Run, live: Mapping[Slot, Live] | None = None) -> list[str]:
    live = live or {}
    found = [
        step for draft in run.drafts for step in (draft_step(run, draft), critique_step(run, draft, live))
    ]
    if run.stop_reason is None and all(draft.critiqued for draft in run.drafts):
        iteration = len(run.drafts) + 1
        body = overview.streaming(live.get(Slot(iteration), Live()))
        if run.drafts:
            body = html.pair(body, _answered(run, iteration))
        title = html.row(html.bold(f"Draft {iteration}"), html.chip("being written", "info"))
        body += evidence.tool_calls(run, iteration, writer=True)
        found.append(_step(str(iteration), "info", title, html.card(body)))
    if own := own_answer_step(run, live):
        found.insert(1, own)
    if briefing := evidence.briefing(run):
        found.insert(0, _step("i", "plain", html.row(html.bold("Briefing")), html.card(briefing, "rs-stack")))
    return [*found[:-1], *map(last, found[-1:])]


def last(step: str) -> str:
    """The step with no line down to a next one."""
    return step.replace("rs-step", "rs-step rs-last", 1)


def draft_step(run: Run, draft: Draft) -> str:
    body, change = html.plain(draft.text, "rs-scroll"), ""
    if draft.revises:
        changes, change = _changes(run.drafts[draft.revises - 1].text, draft.text)
        left = html.label(f"Changes from draft {draft.revises}") + html.tag("div", changes, "rs-scroll")
        body = html.pair(left, _answered(run, draft.iteration))
    title = html.row(
        html.bold(f"Draft {draft.iteration}"),
        html.chip("★ best", "info") if run.best == draft.iteration and len(run.drafts) > 1 else "",
        html.chip("patched") if draft.patched else "",
        html.chip("the judge's own answer", "warn") if draft.borrowed else "",
        html.chip(change) if change else "",
        html.small("given, not written by a model" if draft.given else _spent(run, draft, writer=True)),
    )
    if draft.borrowed:
        body += html.small("The writer's revision only copied a draft, or talked about the critique.", "p")
    body += evidence.tool_calls(run, draft.iteration, writer=True)
    return _step(str(draft.iteration), "info", title, html.card(body, _font(draft)))


def own_answer_step(run: Run, live: Mapping[Slot, Live]) -> str:
    """Empty unless the judge answers first."""
    cards = [
        html.plain(event.call.reply.strip() + "…" * event.call.cut, "rs-scroll")
        + html.small(_cost([event]), "p")
        for event in run.own_answers
    ]
    cards += [overview.streaming(stream) for slot, stream in live.items() if slot.critic == JUDGE]
    title = html.row(html.bold("The judge's own answer"), html.small("given before it sees any draft"))
    return _step("i", "plain", title, "".join(map(html.card, cards))) if cards else ""


def critique_step(run: Run, draft: Draft, live: Mapping[Slot, Live]) -> str:
    tone: html.Tone
    if not draft.critiqued:
        sign, tone, result = "…", "info", "judging"
    elif draft.passed:
        sign, tone, result = "✓", "good", "passes"
    else:
        sign, tone, result = (
            ("✗", "bad", "does not pass") if draft.failing else ("?", "warn", "not fully judged")
        )
    title = html.row(
        html.bold(f"Critique of draft {draft.iteration}"),
        html.chip(result, tone),
        html.chip(f"score {story.score(draft.score)}") if draft.critiqued and draft.score is not None else "",
        html.small(_spent(run, draft, writer=False)),
    )
    body = html.pair(verdicts.highlighted(draft), verdicts.listed(run, draft, live))
    body += evidence.tool_calls(run, draft.iteration, writer=False)
    if split := story.disagreement(draft):
        body += html.notice(split, "warn")
    if draft.synthesis:
        body += html.tag(
            "div", html.label("The panel's synthesis") + html.plain(draft.synthesis), "rs-notice rs-info"
        )
    return _step(sign, tone, title, html.card(body, _font(draft)))


def _step(sign: str, tone: html.Tone, title: str, body: str) -> str:
    return html.tag("section", html.tag("span", sign, f"rs-dot rs-{tone}") + title + body, "rs-step")


@lru_cache(maxsize=64)
def _changes(old: str, new: str) -> tuple[str, str]:
    pieces = diff(old, new)
    removed, added = changed_words(pieces)
    size = "no change" if old == new else "rewritten" if is_rewrite(pieces) else f"+{added} −{removed} words"
    return diff_html.inline(pieces), size


def _answered(run: Run, iteration: int) -> str:
    heard = {
        (verdict.aspect, finding.fix or finding.problem): verdicts.finding(
            finding, story.aspect_name(run, verdict)
        )
        for _, verdict, finding in feedback.answered_by(run, iteration)
    }
    cited = dict.fromkeys(finding.passage for _, _, finding in feedback.answered_by(run, iteration))
    return html.label("Findings that it answers") + "".join([*heard.values(), *map(evidence.passage, cited)])


def _spent(run: Run, draft: Draft, *, writer: bool) -> str:
    events = [e for e in run.all(Called) if e.iteration == draft.iteration and bool(e.critic) != writer]
    return _cost(events) if events else ""


def _cost(events: list[Called]) -> str:
    models = ", ".join(dict.fromkeys(story.model_name(event.call.model) for event in events))
    tokens = sum(event.call.input_tokens + event.call.output_tokens for event in events)
    seconds = max(event.at for event in events) - min(event.at - event.call.seconds for event in events)
    inherited = " · inherited" if all(event.inherited for event in events) else ""
    return f"{models} · {tokens:,} tokens · {story.duration(seconds)}{inherited}"


def _font(draft: Draft) -> str:
    return "rs-code" if draft.text.startswith(("```", "def ", "{", "import ")) else ""
