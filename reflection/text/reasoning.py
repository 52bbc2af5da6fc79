"""Keeping a model's reasoning out of its reply, in whichever marks it stands."""

import re
from collections.abc import Iterator

_NAMES = "think|thinking|thought|seed:think"
_OPENS = rf"<(?:{_NAMES})>|\[THINK\]|◁think▷|<\|channel>thought|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>"
_CLOSES = rf"</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<channel\|>|<\|channel\|>final(?:[^<]*<\|constrain\|>)?[^<]*<\|message\|>"
_OPENING = re.compile(rf"[\s\ufeff]*(?:{_OPENS})", re.IGNORECASE)
_CLOSING = re.compile(_CLOSES, re.IGNORECASE)
_MARK_OR_MENTION = re.compile(
    rf"""```.*?```
      | `[^`\n]*+`(?!`)
      | [{{\[:,]\s*+ (?: "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' ) (?=\s*+[,:}}\]])
      | (?<![\w\\])"(?:[^"\\\n]|\\.)*+"(?!\w)
      | (?:{_OPENS}|{_CLOSES})(?=[.,;)']|[ ](?:tags?|tokens?|markers?)\b)
      | (?P<opening>{_OPENS}) | (?P<closing>{_CLOSES})""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_END_OF_TURN = re.compile(r"(?:<\|(?:end|return)\|>|<\|start\|>assistant)+\s*\Z")


def strip_reasoning(text: str) -> tuple[str, str]:
    """Split a model's text into (reply, reasoning). Marks in code, strings or quotes are only text."""
    reply, reasoning = _split(text)
    while _OPENING.match(reply):  # a model may think twice
        reply, more = _split(reply)
        reasoning += f"\n{more}"
    return reply, reasoning


def _split(text: str) -> tuple[str, str]:
    if opening := _OPENING.match(text):
        rest = text[opening.end() :]
        closing = next((mark for mark in _marks(rest) if mark["closing"]), None) or _CLOSING.search(rest)
        if closing is None:
            return "", rest.strip()
    else:
        rest = text
        closing = next(_marks(rest), None)
        if closing is None or not closing["closing"]:
            return text, ""
    reply, reasoning = (
        _END_OF_TURN.sub("", part) for part in (rest[closing.end() :], rest[: closing.start()])
    )
    return reply.lstrip(), reasoning.strip()


def _marks(text: str) -> Iterator[re.Match[str]]:
    if _CLOSING.search(text):
        yield from (
            match for match in _MARK_OR_MENTION.finditer(text) if match["opening"] or match["closing"]
        )
