"""Evidence on the page: passages, claims, tool calls, and what the writer was given."""

from collections.abc import Iterable

from reflection.core.events import ToolUsed
from reflection.core.verdict import Claim, Passage
from reflection.render import html, story
from reflection.runs.run import Run
from reflection.text.phrases import counted

_CLAIMS: dict[str, tuple[str, html.Tone]] = {
    "supported": ("✓", "good"),
    "contradicted": ("✗", "bad"),
    "not covered": ("?", "warn"),
}


def passage(found: Passage | None) -> str:
    if found is None:
        return ""
    return html.tag("blockquote", html.small(found.citation, "cite") + html.plain(found.text), "rs-passage")


def claim(judged: Claim) -> str:
    sign, tone = _CLAIMS[judged.status]
    said = f"{html.chip(f'{sign} {judged.status}', tone)} {html.escape(judged.quote)}"
    return html.tag("div", said + passage(judged.passage), "rs-finding")


def tool_calls(run: Run, iteration: int, *, writer: bool) -> str:
    used = (e for e in run.all(ToolUsed) if e.iteration == iteration and bool(e.critic) != writer)
    return "".join(map(_tool_call, used))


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


def briefing(run: Run) -> str:
    """What the run had besides its question; empty if nothing."""
    started, parts = run.started, []
    if started.passages:
        who = (
            "for the writer and the critics"
            if run.recipe.writer_passages
            else "that the writer was not given at first"
        )
        summary = html.tag("summary", f"{counted(len(started.passages), 'passage')} {who}")
        parts.append(html.tag("details", summary + "".join(map(passage, started.passages))))
    if started.lessons:
        parts.append(_listed("Lessons from earlier runs", (lesson.text for lesson in started.lessons)))
    if run.checklist:
        parts.append(_listed("Checklist", run.checklist))
    for answer in dict.fromkeys(event.call.reply.strip() + "…" * event.call.cut for event in run.own_answers):
        parts.append(
            html.folded("The critic's own answer, given before it saw any draft", html.plain(answer))
        )
    return "".join(parts)


def _listed(title: str, items: Iterable[str]) -> str:
    return html.tag(
        "div", html.label(title) + "".join(html.tag("div", html.escape(item), "rs-finding") for item in items)
    )
