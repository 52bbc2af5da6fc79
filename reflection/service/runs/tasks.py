"""Reading a task as the library, the command line, HTTP and uploads give it, within its limits."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from reflection.checks import validate_check
from reflection.checks.patterns import MAX_SCHEMA_CHARS
from reflection.core.task import Message, Task
from reflection.errors import BadInput
from reflection.text.encoding import storable

MAX_TEXT_CHARS = 200_000
MAX_MESSAGES = 1000
MAX_CONVERSATION_CHARS = 2_000_000
MAX_PASSAGES = 200
MAX_METADATA_KEYS, MAX_KEY_CHARS, MAX_METADATA_CHARS = 50, 100, 16_000
_ROLES = {"developer": "system", "tool": "user", "function": "user"}


def clean_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise BadInput(f"The {what} must be text, not {type(text).__name__}.")
    _require_within(MAX_TEXT_CHARS, len(text), what, "characters")
    if not (text := storable(text)).strip():
        raise BadInput(f"The {what} is empty; write one first.")
    return text


def _require_within(limit: int, count: int, what: str, unit: str) -> None:
    if count > limit:
        raise BadInput(f"The {what} has {count:,} {unit} and the limit is {limit:,}; shorten it.")


def _as_text(content: Any) -> Any:
    if not isinstance(content, list):
        return storable(content) if isinstance(content, str) else "" if content is None else content
    texts = [part.get("text", part.get("refusal")) if isinstance(part, dict) else part for part in content]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("only text can be read, so leave out images, audio and files")
    return storable("\n".join(map(str, texts)))


_Text = Annotated[str, BeforeValidator(_as_text)]


class _Function(BaseModel, from_attributes=True):
    name: _Text = ""
    arguments: _Text = "{}"


class _ToolCall(BaseModel, from_attributes=True):
    id: _Text = ""
    type: str = "function"
    function: _Function = _Function()
    extra_content: dict[str, Any] | None = None  # Gemini wants its own back


class Said(BaseModel, from_attributes=True):
    """A chat message, as OpenAI's routes have it."""

    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: _Text = ""
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: _Text = ""

    @property
    def is_result(self) -> bool:
        return self.role in ("tool", "function")

    def as_text(self) -> Message:
        label = "A tool's result: " * self.is_result
        return {"role": _ROLES.get(self.role, self.role), "content": label + self.content}

    def as_sent(self) -> Message:
        if self.role == "tool":
            return {"role": "tool", "tool_call_id": self.tool_call_id, "content": self.content}
        return self.as_text() | (
            self.model_dump(include={"tool_calls"}, exclude_none=True) if self.tool_calls else {}
        )


_MESSAGES, _ANY = TypeAdapter(list[Said]), TypeAdapter(list[Any])


def read_task(
    asked: object,
    *,
    draft: object = None,
    context: object = None,
    metadata: object = None,
    schema: object = None,
) -> Task:
    """`asked` is a question, or chat messages that end with one or with tools' results."""
    is_chat = isinstance(asked, list | tuple)
    return Task(
        **(_conversation(asked) if is_chat else {"question": clean_text(asked, "question")}),
        draft=None if draft is None else clean_text(draft, "draft"),
        context=_context(context),
        metadata=_metadata(metadata),
        answer_schema=None if schema is None else read_schema(schema),
    )


def _conversation(given: Any) -> dict[str, Any]:
    _require_within(MAX_MESSAGES, len(given), "conversation", "messages")
    try:
        messages = _MESSAGES.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        number, *field = first["loc"]
        problem = first["msg"].removeprefix("Value error, ") if field else "it needs a role and a content"
        raise BadInput(
            f"Message {int(number) + 1} is wrong{''.join(f' in its {f}' for f in field[:1])}: {problem}."
        ) from None
    _require_within(
        MAX_CONVERSATION_CHARS, sum(len(said.content) for said in messages), "conversation", "characters"
    )
    turns = [said for said in messages if said.role not in ("system", "developer")]
    asks = [place for place, said in enumerate(turns) if said.role == "user"]
    if not asks or not (turns[-1].role == "user" or turns[-1].is_result):
        raise BadInput(
            "The messages end with no question; put a user message last, and give any answer as the draft."
        )
    question, *after = turns[asks[-1] :]
    latest = set(map(id, (question, *after)))
    return {
        "question": clean_text(question.content, "question"),
        "messages": [said.as_text() for said in messages if id(said) not in latest and said.content.strip()],
        "tool_turns": [said.as_sent() for said in after],
        "tool_results": [said.content for said in turns if said.is_result and said.content.strip()],
    }


def _context(given: object) -> tuple[str, ...]:
    listed = [] if given is None else [given] if isinstance(given, str) else given
    if not (isinstance(listed, Sequence) and all(isinstance(text, str) for text in listed)):
        raise BadInput("The context is a text or a list of texts; give each passage's own text.")
    _require_within(MAX_PASSAGES, len(listed), "context", "passages")
    _require_within(MAX_TEXT_CHARS, sum(map(len, listed)), "context", "characters")
    return tuple(text for text in map(storable, listed) if text.strip())


def _metadata(given: object) -> dict[str, Any]:
    if given is None:
        return {}
    if not (
        isinstance(given, Mapping)
        and all(isinstance(key, str) and 0 < len(key) <= MAX_KEY_CHARS for key in given)
    ):
        raise BadInput(f"The metadata is a mapping whose keys are texts of 1 to {MAX_KEY_CHARS} characters.")
    _require_within(MAX_METADATA_KEYS, len(given), "metadata", "keys")
    return _as_json(dict(given), "metadata", MAX_METADATA_CHARS)


def read_schema(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise BadInput("The schema is a JSON schema as a mapping, such as {'type': 'object'}.")
    schema = _as_json(dict(given), "schema", MAX_SCHEMA_CHARS)
    validate_check("json", schema or True)
    return schema


def _as_json(value: dict[str, Any], what: str, limit: int) -> dict[str, Any]:
    """A copy, as it will be read back."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        _require_within(limit, len(text), what, "characters as JSON")
        # Read from inside a few more levels, as it will be from inside its event.
        copy: dict[str, Any] = _ANY.validate_json(f"[[[[{storable(text)}]]]]")[0][0][0][0]
        return copy
    except BadInput:
        raise
    except (TypeError, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, ValidationError | RecursionError) else error
        raise BadInput(f"The {what} must be plain JSON, but {cause}; turn such values into text.") from None
