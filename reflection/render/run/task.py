"""What came with a run's question: the conversation, the context and the metadata."""

from collections.abc import Sequence

from reflection.core.events import Message
from reflection.core.task import as_text
from reflection.render import html
from reflection.runs.run import Run
from reflection.text.phrases import counted, excerpt

_TURNS_IN_VIEW, _FACTS_IN_VIEW = 4, 8


def metadata(run: Run) -> str:
    facts = [(name, as_text(value)) for name, value in run.metadata.items()]
    short = [f"{name}: {excerpt(text, 60)}" for name, text in facts[:_FACTS_IN_VIEW]]
    line = html.tag("div", html.small(" · ".join(short)))
    if short == [f"{name}: {text}" for name, text in facts]:
        return line * bool(facts)
    whole = html.table(["Metadata", ""], ([html.bold(name), html.plain(text)] for name, text in facts))
    return html.folded(html.small(" · ".join(short)), whole, "rs-fold")


def ids(run: Run) -> str:
    """The first of the metadata, which is where a ticket's id stands."""
    facts = [f"{name}: {excerpt(as_text(value), 30)}" for name, value in run.metadata.items()]
    return html.small(" · ".join(facts[:3]), "p")


def question(run: Run, *, in_view: bool) -> str:
    """After the conversation that led to it, whose latest turns are open with `in_view`."""
    messages = run.started.messages
    spoken = [place for place, message in enumerate(messages) if message["role"] != "system"]
    shown = set(spoken[-_TURNS_IN_VIEW:] if in_view else ())
    folded = [message for place, message in enumerate(messages) if place not in shown]
    fold = html.folded(counted(len(folded), "earlier message"), _turns(folded), "rs-fold") if folded else ""
    return (
        fold + _turns([messages[place] for place in sorted(shown)]) + html.plain(run.question, "rs-question")
    )


def context(run: Run, *, in_view: bool) -> str:
    given = [html.passage(f"Context {number}", text) for number, text in enumerate(run.started.context, 1)]
    turns = run.started.tool_turns
    calls = {call.get("id"): call.get("function") for turn in turns for call in turn.get("tool_calls", ())}
    for turn in turns:
        if turn["role"] == "tool":
            called = calls.get(turn.get("tool_call_id")) or {}
            source = excerpt(f"Tool {called.get('name', '')} {called.get('arguments', '')}", 120)
            given.append(html.passage(source, turn["content"]))
    if in_view or not given:
        return "".join(given)
    return html.folded(f"Context: {counted(len(given), 'text')}", "".join(given), "rs-fold")


def _turns(messages: Sequence[Message]) -> str:
    turns = (html.small(str(turn["role"]).capitalize()) + html.plain(turn["content"]) for turn in messages)
    said = "".join(html.tag("div", turn, "rs-turn") for turn in turns)
    # Reversed, it opens scrolled to the latest turn.
    return said and html.tag("div", html.tag("div", said), "rs-turns")
