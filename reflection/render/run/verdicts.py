"""How a draft was written and judged: every verdict with its reason, the tool calls, and what the run was given."""

import re
from collections.abc import Iterator

from reflection.core.draft import Draft
from reflection.core.events import Called, ToolUsed
from reflection.core.verdict import Claim, Passage, Verdict
from reflection.render import html, story
from reflection.render.document import views
from reflection.runs.run import Run
from reflection.text.phrases import counted

_SOURCES = {
    "code": "measured by code",
    "person": "written by a person",
    "evidence": "checked against evidence",
    "opinion": "a model's opinion",
}
_CLAIMS: dict[str, tuple[str, html.Tone]] = {
    "supported": ("✓", "good"),
    "contradicted": ("✗", "bad"),
    "not covered": ("?", "warn"),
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
        *(_tool_call(event) for event in run.all(ToolUsed) if event.iteration == draft.iteration),
        *_briefing(run),
    ]
    title = f"How draft {draft.iteration} was written and judged"
    return html.folded(title, "".join(parts), "rs-fold rs-stack")


def verdict(run: Run, judged: Verdict, *, scores: bool = True) -> str:
    """Its findings are in the margin, but for those that the writer is not sent."""
    sign = "" if judged.advisory else story.standing(judged)[0]
    is_read = judged.source != "code"
    facts = [
        "observing only" * (judged.observe and not judged.advisory),
        _SOURCES[judged.source] if judged.score is not None else "",
        f"given as {judged.shown}" if is_read and re.search(r"\d/\d|%", judged.shown) else "",
        f"read as {judged.read_as}" if is_read and judged.read_as else "",
    ]
    standing = html.chip(f"{sign} {story.shown(judged)}", "plain" if judged.observe else tone(judged))
    standing += html.small(" · ".join(filter(None, facts)))
    remarks = (
        html.small(f"Not sent to the writer: {finding.as_line(quote=True)}", "p")
        for finding in judged.findings
        if judged.passed or judged.observe
    )
    title = html.row(html.bold(story.aspect_name(run, judged)), standing * scores)
    body = views.clean(story.reason(judged)) + "".join([*remarks, *map(_claim, judged.claims)])
    return html.tag("div", title + body, "rs-verdict")


def tone(judged: Verdict) -> html.Tone:
    return "warn" if judged.score is None else "good" if judged.passed else "bad"


def cited(passage: Passage | None) -> str:
    return html.passage(passage.citation, passage.text) if passage else ""


def _claim(claim: Claim) -> str:
    sign, shade = _CLAIMS[claim.status]
    said = f"{html.chip(f'{sign} {claim.status}', shade)} {html.escape(claim.quote)}"
    return html.tag("div", said + cited(claim.passage), "rs-finding")


def _tool_call(event: ToolUsed) -> str:
    title = html.row(
        html.chip(f"tool: {event.tool}", "info"),
        "" if event.ok else html.chip("✗ failed", "bad"),
        html.small(story.duration(event.seconds) if event.seconds else ""),
    )
    sides = (
        html.label(name) + html.plain(text, "rs-scroll")
        for name, text in (("Input", event.input), ("Result", event.result))
    )
    return html.folded(title, html.pair(*sides), "rs-tool rs-code")


def _briefing(run: Run) -> Iterator[str]:
    """What the run had besides its question."""
    if passages := run.started.passages:
        shared = run.recipe.writer_passages
        who = "for the writer and the critics" if shared else "that the writer was not given at first"
        yield html.folded(f"{counted(len(passages), 'passage')} {who}", "".join(map(cited, passages)))
    lessons = [lesson.text for lesson in run.started.lessons]
    for title, items in (("Lessons from earlier runs", lessons), ("Checklist", run.checklist)):
        if items:
            listed = "".join(html.tag("div", html.escape(item), "rs-finding") for item in items)
            yield html.tag("div", html.label(title) + listed)
    for answer in dict.fromkeys(event.call.reply.strip() + "…" * event.call.cut for event in run.own_answers):
        yield html.folded("The critic's own answer, given before it saw any draft", html.plain(answer))


def _spent(run: Run, draft: Draft, *, writer: bool) -> str:
    events = [e for e in run.all(Called) if e.iteration == draft.iteration and bool(e.critic) != writer]
    if not events:
        return ""
    tokens = sum(event.call.input_tokens + event.call.output_tokens for event in events)
    seconds = max(event.at for event in events) - min(event.at - event.call.seconds for event in events)
    return f"{tokens:,} tokens, {story.duration(seconds)}" + ", inherited" * all(e.inherited for e in events)
