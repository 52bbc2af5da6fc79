"""Each call's exact prompt and reply."""

import json

from reflection.core.events import OWN_ANSWER, Called
from reflection.render import html, story
from reflection.runs.run import Run


def calls(run: Run) -> str:
    return html.tag("div", "".join(map(_call, run.all(Called))) or html.small("None."), "rs-code")


def _call(event: Called) -> str:
    call = event.call
    who = " · ".join(filter(None, [event.critic or "writer", event.aspect]))
    facts = [
        call.model,
        f"{'about ' if call.estimated else ''}{call.input_tokens:,} tokens in, {call.output_tokens:,} out",
        story.duration(call.seconds),
        "inherited" if event.inherited else f"cost {story.cost(call.cost)}",
    ]
    name = f"Draft {event.iteration} · {who}" if event.iteration else f"Once a run · {who}"
    name = "The critic's own answer" if event.critic == OWN_ANSWER else name
    title = f"{html.bold(name)} {html.small(' · '.join(facts))}"
    parts = [
        *(
            (str(turn["role"]), turn.get("content") or _json(turn.get("tool_calls")))
            for turn in call.messages
        ),
        ("reasoning", call.reasoning),
        ("reply", call.reply or _json(call.tool_calls)),
        ("odds of its first token", " · ".join(f"{token!r} {odds:.1%}" for token, odds in call.odds.items())),
        ("error", call.error),
        ("notes", "\n".join(call.notes)),
        ("settings sent", _json(call.settings)),
    ]
    body = "".join(html.label(name) + html.plain(text, "rs-scroll") for name, text in parts if text)
    failed = " " + html.chip("✗ failed", "bad") if call.error else ""
    return html.folded(title + failed, body, "rs-call")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""
