"""A chat request, read as a question and the messages before it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from reflection.core.events import Message
from reflection.errors import BadInput

_ROLES = {"developer": "system", "tool": "user", "function": "user"}


def _as_text(content: Any) -> Any:
    if not isinstance(content, list):
        return "" if content is None else content
    texts = [part.get("text", part.get("refusal")) if isinstance(part, dict) else part for part in content]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("only text can be read, so leave out images, audio and files")
    return "\n".join(map(str, texts))


class _Said(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Annotated[str, BeforeValidator(_as_text)] = ""

    def as_context(self) -> Message:
        label = "A tool's result: " if self.role in ("tool", "function") else ""
        return {"role": _ROLES.get(self.role, self.role), "content": label + self.content}


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class Chat(BaseModel):
    """Other parameters are ignored: the recipe sets them."""

    model: str
    messages: list[_Said] = Field(max_length=1000)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None

    def split(self) -> tuple[str, list[Message]]:
        turns = [said for said in self.messages if said.role not in ("system", "developer")]
        if not turns or turns[-1].role != "user":
            raise BadInput("The messages end with no question; put a user message last.")
        earlier = [said for said in self.messages if said is not turns[-1] and said.content.strip()]
        return turns[-1].content, [said.as_context() for said in earlier]
