"""A chat request, read as a task and the caller's tools."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from reflection.api.errors import Refused
from reflection.core.task import Task
from reflection.errors import BadInput
from reflection.service.runs.tasks import MAX_MESSAGES, Said, read_task

_MAX_TOOLS = 128


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class _Schema(BaseModel):
    shape: dict[str, Any] | None = Field(None, alias="schema")
    strict: bool | None = None


class _ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _Schema | None = None


class _Function(BaseModel, extra="allow"):
    name: str
    parameters: dict[str, Any] | None = None


class _Tool(BaseModel):
    type: Literal["function"]
    function: _Function


class Chat(BaseModel):
    """Other parameters are ignored: the recipe sets them."""

    model: str
    messages: list[Said] = Field(max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    response_format: _ResponseFormat | None = None
    tools: list[_Tool] | None = Field(None, max_length=_MAX_TOOLS)
    tool_choice: Literal["none", "auto", "required"] | _Tool | None = None
    metadata: Any = None

    @property
    def offered_tools(self) -> list[dict[str, Any]]:
        tools = [] if self.tool_choice == "none" else self.tools or []
        return [tool.model_dump(exclude_none=True) for tool in tools]

    @property
    def choice(self) -> str | dict[str, Any]:
        if not isinstance(named := self.tool_choice, _Tool):
            return named or "auto"
        return {"type": "function", "function": {"name": named.function.name}}

    def task(self) -> Task:
        if isinstance(named := self.tool_choice, _Tool) and all(
            tool.function.name != named.function.name for tool in self.tools or ()
        ):
            raise Refused(
                400,
                "tool_choice names none of the tools; name one of them.",
                "invalid_request",
                "tool_choice",
            )
        return self._read().model_copy(update={"offers_tools": bool(self.offered_tools)})

    def _read(self) -> Task:
        task = read_task(self.messages, metadata=self.metadata)
        if not (wanted := self.response_format) or wanted.type == "text":
            return task
        given = wanted.json_schema if wanted.type == "json_schema" else _Schema(schema={"type": "object"})
        try:
            if not given or given.shape is None:
                raise BadInput("It has no json_schema.schema; add one.")
            return read_task(
                self.messages, metadata=self.metadata, schema=given.shape, strict_schema=bool(given.strict)
            )
        except BadInput as error:
            raise Refused(
                400, f"response_format can't be used. {error}", "invalid_request", "response_format"
            ) from None
