"""Strategies on one first draft, a column each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reflection.core.events import Called, Drafted, Slot
from reflection.models.endpoints import BUILT_IN
from reflection.models.request import Live
from reflection.render import html, notes, story
from reflection.render.document import views
from reflection.render.run import margin, overview, score_chart
from reflection.runs.run import Run
from reflection.text.phrases import counted

NO_REFLECTION = "No reflection"
_NOTES_IN_VIEW = 2
_PICKED = html.row(html.chip("✓ The final answer", "good"))


class Column(NamedTuple):
    name: str
    text: str | None  # that picking it makes the final answer
    body: str
    picked: bool = False

    @property
    def pick_note(self) -> str:
        return f"Picked “{self.name}” in a comparison."

    @property
    def card(self) -> str:
        title = html.tag("h3", html.escape(self.name)) + _PICKED * self.picked
        return html.card(title + self.body, "rs-column")


def headline(runs: Sequence[Run]) -> str:
    busy = sum(run.stop_reason is None for run in runs)
    changed = sum(bool(run.drafts) and run.output != run.drafts[0].text for run in runs)
    if busy:
        text = f"Working: {len(runs) - busy} of {len(runs)} strategies are done."
    else:
        text = f"{changed or 'None'} of {len(runs)} strategies changed the answer."
        if unfinished := sum(run.stop_reason in ("error", "cancelled", "critic_failed") for run in runs):
            text += f" {unfinished} failed or {'was' if unfinished == 1 else 'were'} stopped."
    return f'<p class="rs-headline" role="status">{text}</p>'


def caveat(runs: Sequence[Run]) -> str:
    queued = any(event.call.endpoint == BUILT_IN for run in runs for event in run.all(Called))
    waits = " On the built-in model strategies take turns, and their times include the wait." * queued
    return html.small(f"A strategy's time and cost come on top of the first draft's.{waits}", "p")


def side_by_side(runs: Sequence[Run]) -> str:
    cards = "".join(column.card for column in columns(runs))
    return headline(runs) + html.tag("div", cards, "rs-rivals") + caveat(runs)


def columns(runs: Sequence[Run], live: Sequence[Mapping[Slot, Live]] = ()) -> list[Column]:
    streams = live or [{}] * len(runs)
    found = [_unreflected(runs[0], streams[0])]
    seen = Counter[str]()
    for run, stream in zip(runs, streams, strict=True):
        seen[name := story.strategy(run.recipe)] += 1
        found.append(_strategy(run, f"{name} ({seen[name]})" if seen[name] > 1 else name, stream))
    chosen = runs[0].review and (runs[0].review.text, runs[0].review.note)
    return [column._replace(picked=chosen == (column.text, column.pick_note)) for column in found]


def _unreflected(lead: Run, live: Mapping[Slot, Live]) -> Column:
    if not lead.drafts:
        writing = overview.streaming(live.get(Slot(1), Live()))
        return Column(
            NO_REFLECTION, None, html.small("No draft was written.") if lead.stop_reason else writing
        )
    first = lead.drafts[0]
    about = "The given answer." if first.given else "The first draft, which all strategies start from."
    spend = "" if first.given else _spend(lead, first_draft=True)
    return Column(NO_REFLECTION, first.text, html.small(about, "p") + spend + views.clean(first.text))


def _strategy(run: Run, name: str, live: Mapping[Slot, Live]) -> Column:
    best = run.best_draft
    if best is None:
        return Column(name, None, overview.notices(run) or html.small("It waits for the first draft.", "p"))
    first = run.drafts[0].text
    if writing := live.get(Slot(len(run.drafts) + 1)):
        answer = overview.streaming(writing)
    elif best.text == first:
        answer = html.tag("p", "The answer is unchanged.", "rs-same") if run.stop_reason else ""
    else:
        answer = views.compared(first, best.text, margin.quotes(run.drafts[0])).changes
    opening = run.drafts[0]
    repeated = notes.repeated(opening, best)
    earlier = [card for name, card in margin.cards(run, opening).items() if name not in repeated]
    found = [*margin.cards(run, best).values(), *earlier]
    more = found[_NOTES_IN_VIEW:]
    body = [
        html.small(story.headline(run), "p"),
        _spend(run, first_draft=False),
        html.notice(run.error, "error") if run.error else "",
        answer,
        *found[:_NOTES_IN_VIEW],
        html.folded(counted(len(more), "more finding"), "".join(more), "rs-fold") if more else "",
        html.tag("div", score_chart.chart(run), "rs-foot"),
    ]
    return Column(name, best.text if run.stop_reason else None, "".join(body))


def _spend(run: Run, *, first_draft: bool) -> str:
    """Of the first draft, or of all that came after it."""
    at = next(at for at, event in enumerate(run.events, 1) if isinstance(event, Drafted))
    opening = Run(run.id, run.events[:at])
    calls = opening.all(Called) if first_draft else run.all(Called)[len(opening.all(Called)) :]
    shared = run.events[at - 1].at - run.started.at if run.started.rival else opening.seconds
    seconds = opening.seconds if first_draft else run.seconds - shared
    spent = overview.spend(Run(run.id, [run.started, *calls]), max(seconds, 0.01))
    return html.tag("p", " · ".join(spent), "rs-facts")
