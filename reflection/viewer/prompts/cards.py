"""Answers, labels and verdicts as cards."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from reflection.lab.tuning.labels.rows import Labelled, Outcome, Sample
from reflection.render import diff_html, html, story
from reflection.render.diff import diff
from reflection.render.document import views
from reflection.render.run import margin
from reflection.viewer.widgets.paging import page_of

T = TypeVar("T")
PAGE_SIZE = 8
_STANDINGS: dict[str, tuple[str, html.Tone]] = {
    "passes": ("✓ passes", "good"),
    "fails": ("✗ fails", "bad"),
    "unscored": ("? unscored", "warn"),
    "error": ("! error", "warn"),
}
_LABELS: dict[bool | None, tuple[str, html.Tone]] = {
    True: ("✓ good", "good"),
    False: ("✗ bad", "bad"),
    None: ("no label", "plain"),
}


def headline(text: str) -> str:
    return f'<p class="rs-finding-line" role="status">{html.escape(text)}</p>'


def paged(items: Sequence[T], card: Callable[[T], str], key: str) -> None:
    place = st.container()
    shown = items[page_of(len(items), PAGE_SIZE, key)]
    place.html(
        html.tag("div", "".join(html.card(card(item), "rs-stack") for item in shown), "rs-stack rs-trial")
    )


def question(sample: Sample, *chips: str) -> str:
    earlier = "\n\n".join(f"{message['role']}: {message['content']}" for message in sample.messages)
    folds = (
        html.folded(html.small(title), html.plain(text, "rs-scroll"))
        for title, text in (("Earlier turns", earlier), ("Context", sample.context))
        if text
    )
    return html.tag("div", html.row(*chips) + html.plain(sample.question, "rs-question") + "".join(folds))


def answer(sample: Sample, outcome: Outcome | None = None, title: str = "") -> str:
    draft = outcome.draft if outcome else None
    text = views.clean(sample.answer, margin.quotes(draft) if draft else {})
    return html.tag("div", (html.label(title) if title else "") + text, "rs-judged")


def chip(outcome: Outcome, *, score: bool = True) -> str:
    word, tone = _STANDINGS[outcome.standing]
    return html.chip(f"{word} · {story.score(outcome.score)}" if outcome.decided and score else word, tone)


def judgement(title: str, outcome: Outcome, *chips: str) -> str:
    listed = (
        "".join(html.plain(one.as_line(quote=True), "rs-finding") for _, one in outcome.draft.open_findings)
        if outcome.draft
        else html.small(outcome.problem, "p")
    )
    return html.row(html.label(title), chip(outcome, score=False), *chips) + html.tag("div", listed)


def labelled(
    row: Labelled, outcome: Outcome | None, before: Outcome | None = None, *, stale: bool = False
) -> str:
    """The person's label and reason beside the critic's."""
    marks = []
    if outcome and outcome.decided and row.good is not None and outcome.passed != row.good:
        marks.append(html.chip("false pass" if outcome.passed else "false fail", "warn"))
    if (
        outcome
        and before
        and outcome.decided
        and before.decided
        and outcome.passed != before.passed
        and not stale
    ):
        change = "changed" if row.good is None else "fixed" if outcome.passed == row.good else "broken"
        marks.append(html.chip(change, "info"))
    person = html.row(html.label("Planted" if row.fault else "Label"), html.chip(*_LABELS[row.good]))
    critic = (
        judgement("Critic", outcome, html.chip("stale", "warn") * stale)
        if outcome
        else html.row(html.label("Critic"), html.chip("not judged"))
    )
    return (
        question(row.sample, *marks)
        + answer(row.sample, outcome)
        + html.pair(person + html.plain(row.reason), critic)
    )


def changes(found: Sequence[tuple[str, str, str]]) -> str:
    def change(name: str, before: str, after: str) -> str:
        title = html.bold(name.removeprefix("critics › "))
        if before:
            return html.tag("div", html.row(title) + diff_html.inline(diff(before, after)))
        return html.tag("div", html.row(html.chip("+ new", "good"), title) + html.plain(after))

    listed = "".join(change(*one) for one in found)
    return listed and html.tag("div", listed, "rs-stack rs-settings")
