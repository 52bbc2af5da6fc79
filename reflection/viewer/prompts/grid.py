"""The grid of drafts by attempts, and the line that says what changed."""

import json
from collections.abc import Sequence

from reflection.lab.tuning.labels.rows import Labelled, Outcome, lowest_score
from reflection.lab.tuning.playground.attempts import Attempt
from reflection.lab.tuning.scores.agreement import Score, flipped
from reflection.render import html, story
from reflection.render.document import views
from reflection.text.phrases import counted, excerpt

_SIGNS: dict[str, tuple[str, html.Tone]] = {
    "passes": ("✓", "good"),
    "fails": ("✗", "bad"),
    "unscored": ("? unscored", "warn"),
    "error": ("! error", "warn"),
}
_FLIPS: dict[str, html.Tone] = {"broke": "bad", "fixed": "good", "changed": "info"}


def headline(text: str) -> str:
    return f'<p class="rs-finding-line" role="status">{html.escape(text)}</p>'


def flips(attempt: Attempt | None, before: Attempt | None) -> dict[Labelled, str]:
    return flipped(attempt.labels.visible, before.outcomes, attempt.outcomes) if attempt and before else {}


def what_changed(attempt: Attempt, before: Attempt | None) -> str:
    rows, outcomes, title = attempt.labels.visible, attempt.outcomes, f"Attempt {attempt.number}"
    judged = [outcomes[row.sample] for row in rows if row.sample in outcomes]
    if not judged:
        return f"{title} is judging…" if attempt.running else f"{title} has judged nothing."
    passed = sum(outcome.passed for outcome in judged)
    said = f"{title} passes {passed:,} of {counted(len(judged), 'draft')}"
    if len(rows) == 1:
        said = f"{title} {judged[0].status} the draft" if judged[0].decided else f"{title} gave no verdict"
    shared = sum(row.sample in before.outcomes and row.sample in outcomes for row in rows) if before else 0
    if before and shared:
        kinds = list(flips(attempt, before).values())
        fixed, broke, changed = map(kinds.count, ("fixed", "broke", "changed"))
        counts = [f"fixed {fixed:,}, broke {broke:,}"] if fixed or broke else []
        counts += [f"changed {changed:,} with no label"] if changed else []
        earlier = (before.outcomes.get(row.sample) for row in rows if row.sample in outcomes)
        if not kinds and any(
            old and old.status != new.status for old, new in zip(earlier, judged, strict=True)
        ):
            said += f", unlike attempt {before.number}"
        elif not kinds and shared < len(judged):
            said += f", and changes no verdict of attempt {before.number}"
        elif not kinds:
            said += f", as attempt {before.number} did"
        elif len(rows) == 1 and changed:
            said += f", unlike attempt {before.number}"
        else:
            said = f"{title} {', '.join(counts)}, against attempt {before.number}"
    lost = sum(not outcome.decided for outcome in judged) if len(rows) > 1 else 0
    so_far = f", with {len(rows) - len(judged):,} still to judge" if len(judged) < len(rows) else ""
    return f"{said}{so_far}." + (f" {lost:,} got no verdict." if lost else "")


def ordered(rows: Sequence[Labelled], attempt: Attempt | None, before: Attempt | None) -> list[Labelled]:
    """What the attempt broke, fixed or changed; then its disagreements, false passes first; then the rest."""
    changed = flips(attempt, before)

    def place(row: Labelled) -> tuple[int, int]:
        outcome = attempt.outcomes.get(row.sample) if attempt else None
        is_wrong = outcome and outcome.decided and row.good is not None and outcome.passed != row.good
        return [*_FLIPS, None].index(changed.get(row)), int(bool(row.good)) if is_wrong else 2

    return sorted(rows, key=place)


def table(
    rows: Sequence[Labelled],
    columns: Sequence[tuple[Attempt, Attempt | None]],
    focus: Labelled,
    opened: Attempt | None,
    *,
    locked: bool,
) -> str:
    """Each column is an attempt, with the one before it."""
    changed = [flips(*both) for both in columns]
    states = ["open" if attempt is opened else "" for attempt, _ in columns]
    head = "".join(
        f'<th data-column="{state}">{_heading(attempt)}</th>'
        for (attempt, _), state in zip(columns, states, strict=True)
    )
    body = []
    for row in rows:
        key, sample = row.sample.key, row.sample
        texts = html.small(excerpt(sample.question, 160)) + html.tag(
            "span", html.escape(excerpt(sample.answer, 160))
        )
        cells = "".join(
            f'<td data-column="{state}">{_cell(attempt, row, flip.get(row))}</td>'
            for (attempt, _), state, flip in zip(columns, states, changed, strict=True)
        )
        thumbs = "".join(_thumb(row, good, locked) for good in (True, False))
        current = json.dumps(sample == focus.sample)
        body.append(
            f'<tr aria-current="{current}"><td>{_button(texts, draft=key)}</td><td>{thumbs}</td>{cells}</tr>'
        )
    return f"<table><tr><th>Draft</th><th>Your label</th>{head}</tr>{''.join(body)}</table>"


def _button(inner: str, attributes: str = "", **press: object) -> str:
    return f"<button data-press='{json.dumps(press)}' {attributes}>{inner}</button>"


def _heading(attempt: Attempt) -> str:
    score = Score.of(attempt.labels.visible, attempt.outcomes)
    agrees = f"<small>{score.agreed:,}/{score.total:,} right</small>" if score.total else ""
    return _button(
        f"#{attempt.number}{agrees}", f'aria-label="Attempt {attempt.number}"', attempt=attempt.number
    )


def _thumb(row: Labelled, good: bool, locked: bool) -> str:
    name, icon = ("good", "thumb_up") if good else ("bad", "thumb_down")
    state = f'aria-pressed="{json.dumps(row.good is good)}"{" disabled" if locked else ""}'
    attributes = f'class="rs-thumb rs-{name}" aria-label="A {name} draft" title="A {name} draft" {state}'
    return _button(icon, attributes, draft=row.sample.key, good=None if row.good is good else good)


def _cell(attempt: Attempt, row: Labelled, flip: str | None) -> str:
    if outcome := attempt.outcomes.get(row.sample):
        inner = _verdict(outcome, row.good, flip)
    else:
        inner = '<span class="rs-busy">…</span>' if attempt.running else "–"
    return _button(inner, 'title="Its lowest score"', draft=row.sample.key, attempt=attempt.number)


def _verdict(outcome: Outcome, good: bool | None, flip: str | None) -> str:
    sign, tone = _SIGNS[outcome.status]
    if not (outcome.decided and outcome.draft):
        return html.chip(sign, tone)
    wrong = "" if good in (None, outcome.passed) else "false pass" if outcome.passed else "false fail"
    note = html.tag("small", flip or wrong, f"rs-{_FLIPS.get(flip or '', 'warn')}") if flip or wrong else ""
    # The lowest score decides a pass. A mean could stand above the pass mark on a draft that fails.
    return html.chip(f"{sign} {story.score(lowest_score(outcome.draft))}", "warn" if wrong else tone) + note


def changes(found: Sequence[tuple[str, str, str]]) -> str:
    """Between two recipes' settings."""

    def change(name: str, before: str, after: str) -> str:
        title = html.bold(name.removeprefix("critics › "))
        if before:
            return html.tag("div", html.row(title) + views.verbatim_changes(before, after))
        return html.tag("div", html.row(html.chip("+ new", "good"), title) + html.plain(after))

    listed = "".join(change(*one) for one in found)
    return listed and html.tag("div", listed, "rs-stack rs-settings")
