"""What the viewer's script draws: a run as steps, with the changes between them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from reflection.core.draft import Draft
from reflection.core.events import OWN_ANSWER, Reviewed, Slot
from reflection.models.request import Live
from reflection.render import html, notes, story
from reflection.render.diff import diff_by_lines, is_rewrite
from reflection.render.document import views
from reflection.render.run import margin, overview, score_chart, verdicts
from reflection.runs.run import Run
from reflection.text.phrases import counted
from reflection.text.words import words

Json = dict[str, Any]
SCRIPTS = ("dom", "margin", "player", "viewer")
_SENTENCES = re.compile(r'"(?:reason|problem|fix)":\s*"((?:[^"\\]|\\.)*)')


class Step(NamedTuple):
    """A draft, or a reviewer's text, which is numbered after the drafts."""

    label: str
    text: str
    revises: int | None
    draft: Draft | None = None


@cache
def script(*names: str) -> str:
    """The modules as one, in this order, so that there is no build step."""
    texts = (Path(__file__).with_name("script").joinpath(f"{name}.js").read_text("utf-8") for name in names)
    return re.sub(r"^import .*\n|^export (?!default)", "", "\n".join(texts), flags=re.MULTILINE)


def steps(run: Run) -> list[Step]:
    drafts = [Step(f"Draft {one.iteration}", one.text, one.revises, one) for one in run.drafts]
    overrides = {
        made.text: f"{made.reviewer}'s override" if made.reviewer else "Override"
        for made in run.all(Reviewed)
        if made.decision == "overridden" and not made.confirms and made.text != run.output
    }
    return drafts + [Step(label, text, run.best) for text, label in overrides.items()]


def view(run: Run, *, scores: bool = True, every_pair: bool = False) -> Json:
    found = steps(run)
    numbers = range(1, len(found) + 1)
    answer = (
        run.best if run.answer == run.output else max(n for n in numbers if found[n - 1].text == run.answer)
    )
    pairs: Iterable[tuple[int, int]] = {(step.revises, n) for n, step in enumerate(found, 1) if step.revises}
    pairs = permutations(numbers, 2) if every_pair else {*pairs, *([(1, answer)] if answer else ())}
    doubt = story.in_doubt(run) if run.state == "awaiting_review" else ""
    return {
        "id": run.id,
        "question": run.question,
        "steps": [_step(run, step, number == answer, scores) for number, step in enumerate(found, 1)],
        "pairs": {f"{old}-{new}": pair(found[old - 1], found[new - 1]) for old, new in sorted(pairs)},
        "answer": answer,
        "running": run.stop_reason is None,
        "paused": run.paused,
        "chart": score_chart.chart(run) if scores else "",
        "headline": story.headline(run),
        "status": (doubt or story.headline(run)) * scores,
        "ending": overview.ending(run) if scores else "",
    }


def _step(run: Run, step: Step, is_answer: bool, scores: bool) -> Json:
    draft = step.draft
    sign, tone, result = _result(draft) if draft else ("✎", "info", "")
    remarks = [
        draft and scores and story.comparison(draft),
        draft and scores and story.disagreement(draft),
        draft and draft.borrowed and "The revision was of no use, so the critic's own answer stands in.",
    ]
    return {
        "label": step.label,
        "text": step.text,
        "revises": step.revises,
        "isDraft": bool(draft),
        "sign": sign if scores or not draft else "",
        "tone": tone if scores else "plain",
        "result": result * scores,
        "badge": ("final" if run.review else "best") if is_answer and run.stop_reason else "",
        "clean": views.clean(step.text, _quotes(step)),
        "remarks": "".join(html.notice(text) for text in remarks if text),
        "notes": margin.cards(run, draft, scores=scores) if draft else {},
        "details": verdicts.details(run, draft, scores=scores) if draft else "",
        "captions": _captions(run, step, result),
    }


def _result(draft: Draft) -> tuple[str, html.Tone, str]:
    if not draft.critiqued:
        return "…", "info", "is being judged"
    if draft.passed and draft.lost and draft.comparison:
        return "✓", "plain", "passes, but does not win"
    if draft.passed:
        return "✓", "good", "passes"
    return ("✗", "bad", "does not pass") if draft.failing else ("?", "warn", "is not fully judged")


def _captions(run: Run, step: Step, result: str) -> list[str]:
    """For a replay: one as the text appears, and one with its critique."""
    if not (draft := step.draft):
        return [f"A person has the last word: {step.label}."]
    is_blind = bool(run.started.passages) and not run.recipe.writer_passages
    blind = ", without having seen the documents" * is_blind
    if draft.given:
        written = "A person edits the draft." if draft.revises else "The run starts from this given answer."
    else:
        written = "The writer revises it." if draft.revises else f"The writer drafts an answer{blind}."
    faults = sum(note.kind in ("fault", "comment") for note in notes.of(draft))
    judged = f"{step.label} {result}{', but could be better' * bool(draft.suggestions)}."
    found = f"{step.label} has {counted(faults, 'problem')}." if faults else judged
    return [written, story.comparison(draft) or found]


def _quotes(step: Step) -> dict[str, str]:
    return margin.quotes(step.draft) if step.draft else {}


def pair(old: Step, new: Step) -> Json:
    """`edits` are for accepting and rejecting: each is the old text and the new, which may be the same."""
    pieces = diff_by_lines(old.text, new.text)
    edits: list[list[str]] = []
    for kind, text in pieces:
        if kind == "same" or not edits or edits[-1][0] == edits[-1][1]:
            edits.append(["", ""])
        edits[-1][0] += text * (kind != "added")
        edits[-1][1] += text * (kind != "removed")
    before, after = (  # so moved words do not count
        Counter(words(" ".join(text for kind, text in pieces if kind == side)))
        for side in ("removed", "added")
    )
    added, removed = (after - before).total(), (before - after).total()
    size = "rewritten" if is_rewrite(pieces) else f"+{added} −{removed} words"
    repeated = notes.repeated(old.draft, new.draft) if old.draft and new.draft else []
    earlier = {name: quote for name, quote in _quotes(old).items() if name not in repeated}
    return {
        **views.compared(old.text, new.text, earlier, _quotes(new))._asdict(),
        "repeated": repeated,
        "edits": edits,
        "size": "no change" if old.text == new.text else size,
    }


def streams(run: Run, live: Mapping[Slot, Live]) -> Json:
    """The text that is arriving, from the writer and from the critics."""
    writing = live.get(Slot(len(run.drafts) + 1))
    asked = {slot: stream for slot, stream in live.items() if slot.critic}
    names = ("its own answer first" if s.critic == OWN_ANSWER else s.aspect or s.critic for s in asked)
    said = dict.fromkeys(stream.waiting or readable(stream.text) for stream in asked.values())
    doing = html.tag("b", "Judging", "rs-toned rs-busy")
    title = html.row(doing, html.small(", ".join(names).replace("_", " ")))
    critique = html.tag("article", title + "".join(map(views.clean, said)), "rs-note rs-info") * bool(asked)
    is_written = writing or not (run.drafts or run.stop_reason)
    return {"writing": overview.streaming(writing or Live()) if is_written else "", "critique": critique}


def readable(streamed: str) -> str:
    """The sentences of a reply that is still arriving, without its JSON."""
    if not streamed.lstrip().startswith("{"):
        return streamed
    return " ".join(_SENTENCES.findall(streamed)).replace('\\"', '"')
