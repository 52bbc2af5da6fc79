"""Scores by aspect across drafts. Each aspect has a row of its own, so ties never overlap and each has its pass mark."""

from reflection.core.verdict import Verdict
from reflection.render import html, notes, story
from reflection.render.run import verdicts
from reflection.runs.run import Run
from reflection.text.phrases import counted

_MOST_ROWS, _CLEAN = 4, 95
Scores = dict[int, Verdict]  # by draft


def chart(run: Run) -> str:
    aspects: dict[tuple[str, str], Scores] = {}
    for draft in run.drafts:
        for verdict in draft.verdicts:
            if verdict.source != "person":
                aspects.setdefault((verdict.critic, verdict.aspect), {})[draft.iteration] = verdict
    if not aspects:
        return ""
    clean = {name: scores for name, scores in aspects.items() if all(map(_is_clean, scores.values()))}
    clean = clean if len(aspects) > _MOST_ROWS and 1 < len(clean) < len(aspects) else {}
    rows = "".join(_row(run, scores) for name, scores in aspects.items() if name not in clean)
    if clean:
        summary = f"✓ {counted(len(clean), 'more aspect')} with no fault"
        rows += html.folded(summary, "".join(_row(run, one) for one in clean.values()), "rs-fold")
    numbers = "".join(f'<span style="left:{_x(run, d.iteration)}%">{d.iteration}</span>' for d in run.drafts)
    axis = html.tag("div", numbers * (len(run.drafts) > 1), "rs-axis")
    head = html.tag("div", html.label("Scores") + axis + html.small("┅ pass"), "rs-aspect")
    return html.tag("div", head + rows, "rs-scores")


def _is_clean(verdict: Verdict) -> bool:
    return verdict.passed and (verdict.score or 0) >= _CLEAN


def _x(run: Run, iteration: int) -> float:
    return round(100 * (iteration - 0.5) / len(run.drafts), 1)


def _row(run: Run, scores: Scores) -> str:
    first = next(iter(scores.values()))
    name = story.aspect_name(run, first) + " (observing)" * (first.observe and not first.advisory)
    values = "".join(
        f'<span data-draft="{number}" class="rs-toned rs-{_tone(verdict)}"{" hidden" * (number != run.best)}>'
        f"{html.escape(_value(verdict))}</span>"
        for number, verdict in scores.items()
    )
    plot = _lines(run, scores, name) if len(run.drafts) > 1 else _bar(run, first, name)
    label = f'<span title="{html.escape(name)}" dir="auto">{html.escape(name)}</span>'
    return html.tag("div", label + plot + html.tag("span", values), "rs-aspect")


def _bar(run: Run, verdict: Verdict, name: str) -> str:
    tick = "" if verdict.advisory else f'<u style="left:{verdict.mark:.0f}%"></u>'
    bar = _point(run, 1, verdict, name, f"width:{verdict.score or 0:.0f}%")
    return html.tag("div", bar + tick, "rs-track")


def _lines(run: Run, scores: Scores, name: str) -> str:
    first = next(iter(scores.values()))
    path = " ".join(f"{_x(run, n)},{100 - v.score:.0f}" for n, v in scores.items() if v.score is not None)
    tick = "" if first.advisory else f'<u style="bottom:{first.mark:.0f}%"></u>'
    line = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{path}"/></svg>'
    points = (
        _point(run, n, verdict, name, f"left:{_x(run, n)}%;bottom:{verdict.score or 0:.0f}%")
        for n, verdict in scores.items()
    )
    return html.tag("div", tick + line + "".join(points), "rs-plot")


def _point(run: Run, number: int, verdict: Verdict, name: str, style: str) -> str:
    found = (note.id for note in notes.of(run.drafts[number - 1]) if any(v is verdict for v, _ in note.found))
    mark = "" if verdict.advisory else f", pass mark {verdict.mark:.0f}"
    label = html.escape(f"Draft {number}, {name}: {story.shown(verdict)}{mark}")
    opens = f'data-step="{number}" data-opens="{"" if verdict.passed else next(found, "")}"'
    return f'<button class="rs-{_tone(verdict)}" style="{style}" {opens} title="{label}" aria-label="{label}"></button>'


def _tone(verdict: Verdict) -> html.Tone:
    return "info" if verdict.observe and verdict.score is not None else verdicts.tone(verdict)


def _value(verdict: Verdict) -> str:
    sign = "" if verdict.advisory else story.standing(verdict)[0]
    return f"{sign} {story.score(verdict.score and int(verdict.score))}".strip()
