"""The notes in a draft's margin."""

from reflection.core.draft import Draft
from reflection.render import html, notes, story
from reflection.render.document import views
from reflection.render.notes import Note
from reflection.render.run import verdicts
from reflection.runs.run import Run
from reflection.text.phrases import excerpt

_KINDS: dict[notes.Kind, tuple[str, html.Tone]] = {
    "fault": ("✗ {}", "bad"),
    "comment": ("✎ {}", "info"),
    "unscored": ("? No verdict: {}", "warn"),
    "unchecked": ("? Not checked: {}", "warn"),
    "suggestion": ("↑ {}", "info"),
}
_FATES: dict[str, tuple[str, html.Tone]] = {
    "fixed": ("✓ ", "good"),
    "open": ("✗ ", "bad"),
    "other": ("", "plain"),
}


def quotes(draft: Draft) -> dict[str, str]:
    return {note.id: note.quote for note in notes.of(draft) if note.quote}


def cards(run: Run, draft: Draft, *, scores: bool = True) -> dict[str, str]:
    return {note.id: _card(run, draft, note, scores) for note in notes.of(draft)}


def _card(run: Run, draft: Draft, note: Note, scores: bool) -> str:
    title, tone = _KINDS[note.kind]
    names = dict.fromkeys(story.fault_name(run, *pair) for pair in note.found)
    if note.kind == "comment":
        names = {(draft.commented and draft.commented.reviewer) or "A reviewer": None}
    state, ending = notes.fate(run, draft, note)
    sign, outcome = _FATES[state]
    title = "{}" if state == "fixed" else title
    head = html.row(
        html.tag("b", html.escape(title.format(" · ".join(names))), "rs-toned"),
        html.chip(sign + ending, outcome) if ending else "",
    )
    findings = [finding for verdict, finding in note.found if scores or verdict.findings or verdict.reason]
    problems = dict.fromkeys(finding.problem for finding in findings if finding.problem)
    fix = next((finding.fix for finding in findings if finding.fix), "")
    quote = excerpt(note.quote, 90)
    misquote = quote and html.small(f"It quotes “{quote}”, which is not in the draft.", "p")
    body = [
        html.tag("q", html.escape(quote)) if note.span else misquote,
        *(html.plain(text) if note.kind == "comment" else views.clean(text) for text in problems),
        html.tag("div", views.clean(fix), "rs-fix") if fix else "",
        *map(verdicts.cited, dict.fromkeys(finding.passage for finding in findings)),
    ]
    facts = f'data-note="{note.id}" data-kind="{note.kind}" data-fate="{state}" tabindex="0"'
    return f'<article class="rs-note rs-{tone}" {facts}>{head}{"".join(body)}</article>'
