"""Two runs side by side."""

from collections.abc import Iterator
from typing import Any

from reflection.render import html, story
from reflection.render.document import views
from reflection.runs.run import Run
from reflection.text.phrases import counted

_HEADINGS = ("", "Run A", "Run B")


def outcomes(first: Run, second: Run) -> str:
    ours, theirs = _outcome(first), _outcome(second)
    return _table({name: (ours[name], theirs[name]) for name in ours})


def answers(first: Run, second: Run) -> str:
    old, new = (run.review.text if run.review else run.output or "" for run in (first, second))
    if old == new:
        return html.small("The answers are the same.", "p") + views.clean(old)
    return html.pair(html.label("Run A"), html.label("Run B")) + views.compared(old, new).sides


def recipes(first: Run, second: Run) -> str:
    ours, theirs = (dict(_settings(run)) for run in (first, second))
    pairs = {name: (ours.get(name, "–"), theirs.get(name, "–")) for name in {**ours, **theirs}}
    changed = {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
    return _table(changed) if changed else html.small("The recipes are the same.", "p")


def _table(rows: dict[str, tuple[str, str]]) -> str:
    cells = ([html.small(name), *map(html.plain, pair)] for name, pair in rows.items())
    return html.tag("div", html.table(_HEADINGS, cells), "rs-versus")


def _outcome(run: Run) -> dict[str, str]:
    usage = run.usage
    inherited = sum(draft.inherited for draft in run.drafts)
    waiting = "Waits for review" if run.state == "awaiting_review" else "–"
    return {
        "Result": story.headline(run),
        "Score": " · ".join(filter(None, [story.score_change(run), story.blocking_change(run)])),
        "Confidence": (run.confidence or "–").capitalize(),
        "Decision": run.review.outcome.capitalize() if run.review else waiting,
        "Drafts": str(len(run.drafts)) + (f", {inherited} inherited" if inherited else ""),
        "Time": story.duration(run.seconds),
        "Cost": f"{story.cost(usage.cost)} · {usage.tokens:,} tokens · {counted(usage.calls, 'call')}",
    }


def _settings(run: Run) -> Iterator[tuple[str, str]]:
    settings = run.recipe.model_dump(mode="json", exclude={"description"})
    critics = {critic.pop("name"): critic for critic in settings.pop("critics")}
    yield "critics", ", ".join(critics)
    yield from _flat("", settings)
    yield from _flat("", {f"{name} critic": critic for name, critic in critics.items()})


def _flat(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(f"{name} › {key}" if name else key, inner)
    elif isinstance(value, list):
        lines = [
            ", ".join(f"{key}: {text}" if key else text for key, text in _flat("", item)) for item in value
        ]
        yield from _flat(name, "\n".join(lines))
    elif value is not None and value is not False and value != "":
        yield name, "yes" if value is True else str(value)
