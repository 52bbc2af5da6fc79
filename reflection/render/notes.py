"""A draft's findings as notes: one for each fault, the worst first, each with what became of it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reflection.core.draft import REVIEWER, SUGGESTING, Draft
from reflection.core.verdict import Finding, Verdict
from reflection.runs.run import Run
from reflection.text.words import Span, find_quote

Kind = Literal["fault", "comment", "unscored", "unchecked", "suggestion"]
_EMPHASIS = str.maketrans("", "", "*_`")


@dataclass
class Note:
    id: str
    kind: Kind
    quote: str  # of several, the narrowest
    span: Span | None
    found: list[tuple[Verdict, Finding]] = field(default_factory=list)


class Fate(NamedTuple):
    state: Literal["fixed", "open", "other"]
    words: str


def of(draft: Draft) -> list[Note]:
    def severity(pair: tuple[Verdict, Finding]) -> tuple[bool, float, bool]:
        return not pair[0].blocking, pair[0].score or 0, pair[0].source != "code"

    found: list[tuple[Kind, Verdict, Finding]] = [
        ("comment" if verdict.critic == REVIEWER else "fault", verdict, finding)
        for verdict, finding in sorted(draft.open_findings, key=severity)
    ]
    found += [("unscored", verdict, Finding(problem=verdict.reason)) for verdict in draft.unscored]
    found += [("unchecked", verdict, one) for verdict in draft.counted for one in verdict.unchecked]
    found += [("suggestion", SUGGESTING, one) for one in draft.suggestions or ()]
    notes: list[Note] = []
    for kind, verdict, finding in found:
        span = _find(draft.text, finding.quote)
        same = (note for note in notes if note.kind == kind and _is_same_fault(note, verdict, finding, span))
        if not (note := next(same, None)):
            notes.append(note := Note(f"{draft.iteration}.{len(notes) + 1}", kind, finding.quote, span))
        if span and note.span and span[1] - span[0] < note.span[1] - note.span[0]:
            note.quote, note.span = finding.quote, span
        note.found.append((verdict, finding))
    return notes


def _find(text: str, quote: str) -> Span | None:
    return find_quote(text.translate(_EMPHASIS), quote.translate(_EMPHASIS)) if quote else None


def _is_same_fault(note: Note, verdict: Verdict, finding: Finding, span: Span | None) -> bool:
    """The same words about the same place, or another aspect's finding on a quote that holds or is held by it."""
    if any((known.quote, known.problem) == (finding.quote, finding.problem) for _, known in note.found):
        return True
    if not (span and note.span) or any(known is verdict for known, _ in note.found):
        return False
    return (span[0] - note.span[0]) * (span[1] - note.span[1]) <= 0


def fate(run: Run, draft: Draft, note: Note) -> Fate:
    """From the texts and verdicts that lead to the answer, and never from the run's having passed."""
    if draft.commented and all(finding in draft.commented.dismissed for _, finding in note.found):
        return Fate("other", f"Dismissed by {draft.commented.reviewer or 'a reviewer'}")
    if note.kind == "suggestion":
        tried = next((one for one in run.drafts if one.revises == draft.iteration and one.comparison), None)
        ending = tried and f"Tried in draft {tried.iteration}, which {'lost' if tried.lost else 'won'}"
        return Fate("other", ending or "")
    if note.kind in ("unscored", "unchecked"):
        return Fate("other", "")
    answer, later = run.answer or "", _revisions(run, draft)
    if answer != run.output and run.best_draft:
        if answer == draft.text or (note.span and _find(answer, note.quote)):
            return Fate("open", "Still open")
        if not any(_is_fixed(note, draft, one) for one in later[-1:]):
            return Fate("other", "Changed by the reviewer" if note.span else "Not judged in the override")
    if not later:
        return Fate("open", "Still open" if run.best == draft.iteration else "Open in this draft")
    unfixed = max((at for at, one in enumerate(later, 1) if not _is_fixed(note, draft, one)), default=0)
    if unfixed < len(later):
        return Fate("fixed", f"Fixed in draft {later[unfixed].iteration}")
    last, kept = later[-1], not note.span or _find(later[-1].text, note.quote)
    if note.kind == "comment" and kept:
        return Fate("other", f"Sent to the writer of draft {later[0].iteration}")
    if note.kind == "comment":
        return Fate("other", f"Changed by draft {last.iteration}")
    if _passes(note, last):
        return Fate("other", f"Unchanged, but draft {last.iteration} passes")
    if kept:
        return Fate("open", "Still open")
    return Fate("other", f"Reworded, but draft {last.iteration} does not pass")


def repeated(draft: Draft, later: Draft) -> list[str]:
    """The ids of a draft's notes that a later draft has too."""

    def faults(note: Note) -> set[tuple[str, str, str]]:
        return {(one.critic, one.aspect, finding.quote or finding.problem) for one, finding in note.found}

    again = {fault for note in of(later) for fault in faults(note)}
    return [note.id for note in of(draft) if faults(note) & again]


def fixed(run: Run) -> int:
    """How many of the first draft's faults the answer no longer has."""
    return sum(fate(run, first, note).state == "fixed" for first in run.drafts[:1] for note in of(first))


def _revisions(run: Run, draft: Draft) -> list[Draft]:
    """The judged drafts that lead from this one to the best."""
    line, one = [], run.best_draft
    while one and one.iteration > draft.iteration:
        line.append(one)
        one = run.drafts[(one.revises or one.iteration - 1) - 1]
    return [one for one in reversed(line) if one.critiqued]


def _is_fixed(note: Note, draft: Draft, later: Draft) -> bool:
    """A check is proof. A model's pass counts only where the quoted words have changed."""
    measured = all(verdict.source == "code" for verdict, _ in note.found)
    if measured and _only_others_remain(note, later):
        return True
    changed = not _find(later.text, note.quote) if note.span else later.text != draft.text
    return note.kind == "fault" and _passes(note, later) and (changed or measured)


def _only_others_remain(note: Note, later: Draft) -> bool:
    """Whether its checks still fail, but just on other findings that they had before."""
    for verdict, finding in note.found:
        same = (one for one in later.verdicts if (one.critic, one.aspect) == (verdict.critic, verdict.aspect))
        remaining = {found for one in same for found in one.findings}
        if not (remaining and remaining <= set(verdict.findings) - {finding}):
            return False
    return True


def _passes(note: Note, later: Draft) -> bool:
    """An aspect that the critic names for itself may be gone from a later reply, which then speaks for it."""
    for verdict, _ in note.found:
        own = [one for one in later.verdicts if one.critic == verdict.critic]
        same = [one for one in own if one.aspect == verdict.aspect] or own
        if not (same and all(one.passed for one in same)):
            return False
    return True
