"""How a draft was written and judged: every verdict, with its reason and how it was read."""

import re

from reflection.core.draft import Draft
from reflection.core.events import Called
from reflection.core.verdict import Verdict
from reflection.render import html, story
from reflection.render.document import views
from reflection.render.run import evidence
from reflection.runs.run import Run

_SOURCES = {
    "code": "measured by code",
    "person": "written by a person",
    "evidence": "checked against evidence",
    "opinion": "a model's opinion",
}


def details(run: Run, draft: Draft, *, scores: bool = True) -> str:
    written = "given, not written by a model" if draft.given else _spent(run, draft, writer=True)
    facts = {
        "Writing": written + ", as a patch" * draft.patched,
        "Critique": _spent(run, draft, writer=False),
    }
    parts = [
        html.small(" · ".join(f"{name}: {fact}" for name, fact in facts.items() if fact), "p"),
        *(verdict(run, one, scores=scores) for one in draft.verdicts),
        html.label("The panel's synthesis") + views.clean(draft.synthesis) if draft.synthesis else "",
        *(evidence.tool_calls(run, draft.iteration, writer=writer) for writer in (True, False)),
        evidence.briefing(run),
    ]
    return html.folded(
        f"How draft {draft.iteration} was written and judged", "".join(parts), "rs-fold rs-stack"
    )


def verdict(run: Run, judged: Verdict, *, scores: bool = True) -> str:
    """Its findings are in the margin, but for those that the writer is not sent."""
    tone: html.Tone = "warn" if judged.score is None else "good" if judged.passed else "bad"
    sign = "" if judged.advisory else story.standing(judged)[0]
    is_read = judged.source != "code"
    facts = [
        "observing only" * (judged.observe and not judged.advisory),
        _SOURCES[judged.source] if judged.score is not None else "",
        f"given as {judged.shown}" if is_read and re.search(r"\d/\d|%", judged.shown) else "",
        f"read as {judged.read_as}" if is_read and judged.read_as else "",
    ]
    standing = html.chip(f"{sign} {story.shown(judged)}", "plain" if judged.observe else tone)
    standing += html.small(" · ".join(filter(None, facts)))
    remarks = (
        html.small(f"Not sent to the writer: {finding.as_line(quote=True)}", "p")
        for finding in judged.findings
        if judged.passed or judged.observe
    )
    title = html.row(html.bold(story.aspect_name(run, judged)), standing * scores)
    body = views.clean(story.reason(judged)) + "".join([*remarks, *map(evidence.claim, judged.claims)])
    return html.tag("div", title + body, "rs-verdict")


def _spent(run: Run, draft: Draft, *, writer: bool) -> str:
    events = [e for e in run.all(Called) if e.iteration == draft.iteration and bool(e.critic) != writer]
    if not events:
        return ""
    tokens = sum(event.call.input_tokens + event.call.output_tokens for event in events)
    seconds = max(event.at for event in events) - min(event.at - event.call.seconds for event in events)
    return f"{tokens:,} tokens, {story.duration(seconds)}" + ", inherited" * all(e.inherited for e in events)
