"""A run as Markdown. Text from users and models is fenced or escaped, so none of it becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reflection.core.draft import Draft
from reflection.core.events import Noted, ToolUsed
from reflection.core.task import as_text
from reflection.core.verdict import Passage, Verdict
from reflection.render import story
from reflection.render.diff import diff
from reflection.render.report import facts
from reflection.runs.run import Run

# The last three alternatives are what some renderers turn into a link or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#]|@|:(?=[^\s\d])|(?<=www)\.", re.IGNORECASE)
_BRACKETS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def document(run: Run) -> str:
    return "\n\n".join(filter(None, _blocks(run))) + "\n"


def inline(text: str) -> str:
    """For use after the start of a line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *([*map(inline, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _blocks(run: Run) -> Iterator[str]:
    remarks = (run.error, story.why_doubt(run), *(note.text for note in run.all(Noted)))
    summary = [
        *facts.about(run)[1:],
        ("Score", story.score_change(run)),
        ("Confidence", run.confidence or "–"),
        ("Time", story.duration(run.seconds)),
        ("Used", story.spent(run.usage)),
        *(("Note", remark) for remark in remarks if remark),
    ]
    yield f"# Run {run.id}"
    yield story.headline(run)
    yield "\n".join(f"- **{name}:** {inline(value)}" for name, value in summary)
    given = {
        "Earlier messages": "\n\n".join(
            f"{turn['role']}: {turn['content']}" for turn in run.started.messages
        ),
        "Question": run.question,
        "Context": "\n\n".join(run.started.evidence.values()),
        "Metadata": "\n".join(f"{name}: {as_text(value)}" for name, value in run.metadata.items()),
    }
    for title, text in given.items():
        yield from (f"## {title}", fenced(text)) * bool(text)
    if (answer := run.review.text if run.review else run.output) is not None:
        waiting = "waits for a review" if run.state == "awaiting_review" else ""
        standing = run.review.outcome if run.review else waiting
        yield from (f"## Answer ({standing})" if standing else "## Answer", fenced(answer))
    if decisions := facts.decisions(run):
        rows = ((*row[:3], row[3].replace("\n", " · ")) for row in decisions)
        yield from ("## Decisions", _table(facts.DECISION_HEADINGS, rows))
    if any(draft.verdicts for draft in run.drafts):
        yield from ("## Scores", _scores(run))
    for draft in run.drafts:
        yield from _iteration(run, draft)
    yield from ("## Recipe", fenced(run.recipe.to_yaml().rstrip()))


def _scores(run: Run) -> str:
    rows: dict[tuple[str, str], list[str]] = {}
    for draft in run.drafts:
        for verdict in draft.verdicts:
            empty = [story.aspect_name(run, verdict), *"–" * len(run.drafts)]
            rows.setdefault((verdict.critic, verdict.aspect), empty)[draft.iteration] = _standing(verdict)
    return _table(["Aspect", *(f"Draft {draft.iteration}" for draft in run.drafts)], rows.values())


def _standing(verdict: Verdict) -> str:
    sign, word = story.standing(verdict)
    return f"{sign} {verdict.shown or word}" + (", observing" if verdict.observe else "")


def _iteration(run: Run, draft: Draft) -> Iterator[str]:
    yield f"## Draft {draft.iteration}" + (" (best)" if run.best == draft.iteration else "")
    yield fenced(draft.text)
    if draft.revises:
        pieces = diff(run.drafts[draft.revises - 1].text, draft.text)
        yield f"Changes from draft {draft.revises}, as `[-removed-]` and `{{+added+}}`:"
        yield fenced("".join(_BRACKETS[piece.kind].format(piece.text) for piece in pieces))
    if draft.verdicts:
        yield f"### Critique of draft {draft.iteration}"
        yield "\n".join(line for verdict in draft.verdicts for line in _verdict(run, verdict))
    if draft.comparison:
        yield inline(story.comparison(draft))
    if draft.suggestions:
        yield "What could be better:"
        yield "\n".join(f"- {inline(one.as_line(quote=True))}" for one in draft.suggestions)
    if draft.synthesis:
        yield from ("The panel's synthesis:", fenced(draft.synthesis))
    for used in run.all(ToolUsed):
        if used.iteration == draft.iteration:
            yield f"Tool {inline(used.tool)}, its input and its {'result' if used.ok else 'error'}:"
            yield from (fenced(used.input), fenced(used.result))


def _verdict(run: Run, verdict: Verdict) -> Iterator[str]:
    name, standing = inline(story.aspect_name(run, verdict)), inline(_standing(verdict))
    yield f"- **{name or '–'}** ({standing}) {inline(story.reason(verdict))}".rstrip()
    for claim in verdict.claims:
        yield f"  - Claim, {claim.status}: {inline(claim.quote)}{_cited(claim.passage)}"
    for finding in verdict.findings:
        source = "" if verdict.claims else _cited(finding.passage)
        yield f"  - Finding: {inline(finding.as_line(quote=True))}{source}"
    for one in verdict.unchecked:
        yield f"  - Not checked: {inline(one.as_line(quote=True))}"


def _cited(passage: Passage | None) -> str:
    return f" ({inline(passage.citation)}: “{inline(passage.text)}”)" if passage else ""
