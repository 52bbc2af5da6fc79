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


def conversation(run: Run, *, in_view: bool) -> str:
    """With `in_view`, the latest turns are open."""
    messages = run.started.messages
    spoken = [place for place, message in enumerate(messages) if message["role"] != "system"]
    shown = set(spoken[-_TURNS_IN_VIEW:] if in_view else ())
    folded = [message for place, message in enumerate(messages) if place not in shown]
    fold = html.folded(counted(len(folded), "earlier message"), _turns(folded), "rs-fold") if folded else ""
    return fold + _turns([messages[place] for place in sorted(shown)])


def context(run: Run, *, in_view: bool) -> str:
    given = [(f"Context {number}", text) for number, text in enumerate(run.started.context, 1)]
    calls = {
        call.get("id"): call.get("function")
        for turn in run.started.tool_turns
        for call in turn.get("tool_calls", ())
    }
    for turn in run.started.tool_turns:
        if turn["role"] == "tool":
            called = calls.get(turn.get("tool_call_id")) or {}
            given.append(
                (
                    excerpt(f"Tool {called.get('name', '')} {called.get('arguments', '')}", 120),
                    turn["content"],
                )
            )
    listed = "".join(
        html.tag("blockquote", html.small(name, "cite") + html.plain(text), "rs-passage")
        for name, text in given
    )
    return (
        listed
        if in_view or not given
        else html.folded(f"Context: {counted(len(given), 'text')}", listed, "rs-fold")
    )


def _turns(messages: Sequence[Message]) -> str:
    said = "".join(
        html.tag(
            "div", html.small(str(message["role"]).capitalize()) + html.plain(message["content"]), "rs-turn"
        )
        for message in messages
    )
    # Reversed, it opens scrolled to the latest turn.
    return said and html.tag("div", html.tag("div", said), "rs-turns")
