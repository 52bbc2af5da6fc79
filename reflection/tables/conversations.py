"""Chats as OpenAI, Anthropic, Gemini, ShareGPT and LangChain write them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_SPEAKERS = {
    **dict.fromkeys(("user", "human", "customer", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "ai", "model", "bot", "agent"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "function_call", "observation"), "tool"),
}
_SPEAKER_KEYS = ("role", "from", "speaker", "author", "type")
_TEXTS = ("content", "value", "text", "parts", "message")


class Turn(NamedTuple):
    speaker: str
    text: str
    whole: bool  # it has no image, sound or tool call


def turns(value: Any) -> list[Turn]:
    """Empty unless this is a list of messages."""
    if not isinstance(value, list) or not value:
        return []
    if len(value) == 1 and (inner := turns(value[0])):
        return inner
    # One odd entry must not turn the whole chat, with its answer, into a question.
    found = [_turn(message) or Turn("", "", False) for message in value]
    return found if any(one.speaker in _SPEAKERS for one in found) else []


def _turn(message: Any) -> Turn | None:
    if isinstance(message, list) and len(message) == 2 and str(message[0]) in _SPEAKERS:
        message = {"role": message[0], "content": message[1]}
    if not isinstance(message, dict):
        return None
    if "lc" in message and isinstance(kind := message.get("id"), list) and kind:
        message = {"type": str(kind[-1]).removesuffix("Message"), "data": message.get("kwargs")}
    if isinstance(message.get("data"), dict):
        message = {**message, **message["data"]}
    name = next((str(message[key]).strip().lower() for key in _SPEAKER_KEYS if key in message), "")
    speaker = _SPEAKERS.get(name) or (name if "role" in message or "from" in message else "")
    if not speaker or not any(key in message for key in (*_TEXTS, "tool_calls")):
        return None
    content: Any = next((message[key] for key in _TEXTS if message.get(key)), [])
    listed = content if isinstance(content, list) else [content]
    parts = [part.get("text") if isinstance(part, dict) else part for part in listed]
    texts = [part for part in parts if isinstance(part, str)]
    return Turn(speaker, "\n".join(texts), len(texts) == len(parts) and not message.get("tool_calls"))


def split(chat: Sequence[Turn]) -> dict[str, str]:
    """The last question, its answer, and all that came before. Nothing after the question can leak into it."""
    asked = [place for place, one in enumerate(chat) if one.speaker == "user" and one.text]
    if not asked:  # some evals put the whole task in a system message
        asked = [place for place, one in enumerate(chat) if one.speaker == "system"]
    if not asked:
        return {"assistant": last_answer(chat)}
    place = asked[-1]
    answer = last_answer(chat[place:])
    return {"user": chat[place].text, "assistant": answer, "earlier turns": transcript(chat[:place])}


def last_answer(chat: Sequence[Turn]) -> str:
    """A speaker with a name of its own, such as “Support”, is the assistant."""
    said = (one.text for one in reversed(chat) if one.speaker not in ("user", "system", "tool"))
    return next(filter(None, said), "")


def transcript(chat: Sequence[Turn]) -> str:
    return "\n".join(f"{one.speaker.capitalize()}: {one.text}" for one in chat if one.text)
