"""A chat request, read as a task and the caller's tools."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from reflection.api.errors import Refused
from reflection.core.task import ANY_OBJECT, Task
from reflection.errors import BadInput
from reflection.service.runs.tasks import MAX_MESSAGES, Said, read_schema, read_task

_MAX_TOOLS = 128


class _Schema(BaseModel):
    shape: dict[str, Any] | None = Field(None, alias="schema")
    strict: bool | None = None


class _ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _Schema | None = None


class _FunctionSpec(BaseModel, extra="allow"):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class _Tool(BaseModel):
    type: Literal["function"]
    function: _FunctionSpec


class Chat(BaseModel):
    """Other parameters are ignored: the recipe sets them."""

    model: str
    messages: list[Said] = Field(max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None
    response_format: _ResponseFormat | None = None
    tools: list[_Tool] | None = Field(None, max_length=_MAX_TOOLS)
    tool_choice: Literal["none", "auto", "required"] | _Tool | None = None
    parallel_tool_calls: bool | None = None
    metadata: Any = None

    @property
    def answer_function(self) -> _FunctionSpec | None:
        """The only tool, if it is forced by name: LangChain and others ask for structured output so."""
        match self.tools, self.tool_choice:
            case [_Tool(function=only)], _Tool() if only.parameters and only.parameters.get("properties"):
                return only
        return None

    @property
    def offered_tools(self) -> list[dict[str, Any]]:
        tools = [] if self.tool_choice == "none" or self.answer_function else self.tools or []
        return [tool.model_dump(exclude_none=True) for tool in tools]

    @property
    def choice(self) -> str | dict[str, Any]:
        if not isinstance(named := self.tool_choice, _Tool):
            return named or "auto"
        return {"type": "function", "function": {"name": named.function.name}}

    def task(self) -> Task:
        names = [tool.function.name for tool in self.tools or ()]
        if isinstance(named := self.tool_choice, _Tool) and named.function.name not in names:
            message = "tool_choice names none of the tools; name one of them."
            raise Refused(400, message, param="tool_choice")
        task = read_task(self.messages, metadata=self.metadata)
        changes: dict[str, Any] = {"offers_tools": bool(self.offered_tools)}
        if wanted := self._schema():
            try:
                changes |= {"answer_schema": read_schema(wanted.shape), "strict_schema": bool(wanted.strict)}
            except BadInput as error:
                param = "tools" if self.answer_function else "response_format"
                raise Refused(400, f"{param} can't be used. {error}", param=param) from None
        return task.model_copy(update=changes)

    def _schema(self) -> _Schema | None:
        if function := self.answer_function:
            described = {"description": function.description} if function.description else {}
            return _Schema(schema=described | (function.parameters or {}), strict=function.strict)
        if not (wanted := self.response_format) or wanted.type == "text":
            return None
        if wanted.type == "json_object":
            return _Schema(schema=ANY_OBJECT)
        return wanted.json_schema or _Schema(schema=None)
