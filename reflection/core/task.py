"""What a run is asked to do, whichever way it came in."""

import json
from typing import Any

from pydantic import Field

from reflection.core.verdict import Data

Message = dict[str, Any]
ANY_OBJECT = {"type": "object"}  # the schema of an answer that only has to be JSON


def say(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def as_text(value: object) -> str:
    """A value of the metadata."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Task(Data):
    question: str
    messages: tuple[Message, ...] = ()  # the conversation before the question
    draft: str | None = None
    context: tuple[str, ...] = ()  # the writer and the critics see it
    metadata: dict[str, Any] = Field(default_factory=dict)  # no model sees it
    answer_schema: dict[str, Any] | None = None
    strict_schema: bool = False  # the caller asked that the endpoint enforce it
    offers_tools: bool = False  # so its evidence may be yet to come
    tool_turns: tuple[Message, ...] = ()  # since the question: the caller's tools, called and answered
    tool_results: tuple[str, ...] = ()  # of the whole conversation

    @property
    def evidence(self) -> dict[str, str]:
        """What came with the question and can bear out an answer, by a name for each."""
        kinds = (("context", self.context), ("tool result", self.tool_results))
        return {f"{kind} {number}": text for kind, texts in kinds for number, text in enumerate(texts, 1)}

    @property
    def conversation(self) -> str:
        earlier = [f"{message['role']}: {message['content']}" for message in self.messages]
        return "\n\n".join([*earlier, f"user: {self.question}"]) if earlier else self.question

    def with_context(self, asked: str, *, with_tools: bool = False) -> str:
        """The writer is sent the tools' turns as messages, and a critic gets their results here."""
        results = [turn["content"] for turn in self.tool_turns if with_tools and turn["role"] == "tool"]
        parts = (("Context", self.context), ("What tools gave", results))
        return asked + "".join(f"\n\n{title}:\n" + "\n\n".join(texts) for title, texts in parts if texts)

    def again(self, draft: str | None = None) -> "Task":
        """The same task, for somebody to try things on. With the metadata, its answer would go to the caller's ticket."""
        return Task(
            **{**{name: getattr(self, name) for name in Task.model_fields}, "draft": draft, "metadata": {}}
        )
