"""A user's typed function as a tool."""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import to_json

from reflection.core.threads import call_theirs
from reflection.errors import BadInput
from reflection.evidence.tools.tool import Tool, ToolError

SECONDS = 30


def from_function(fn: Callable[..., Any]) -> Tool:
    name = getattr(fn, "__name__", "")
    if not callable(fn) or not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise BadInput("A tool must be a function with a short ASCII name; define it with def.")
    description = inspect.getdoc(fn)
    if not description:
        raise BadInput(f"The tool {name} has no docstring; add one that tells the model what it does.")
    try:
        parameters = list(inspect.signature(fn, eval_str=True).parameters.values())
        model = _arguments_model(name, parameters)
        schema = model.model_json_schema()
    except BadInput:
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0].partition(". ")[0]
        raise BadInput(
            f"The tool {name} can't be described ({reason}); use types that JSON can hold."
        ) from error

    async def run(arguments: Mapping[str, Any]) -> str:
        try:
            values = [value for _, value in model.model_validate_json(json.dumps(dict(arguments)))]
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolError(f"Wrong arguments ({problems}).") from None
        pairs = list(zip(parameters, values, strict=True))
        by_place = [value for parameter, value in pairs if parameter.kind is parameter.POSITIONAL_ONLY]
        by_name = {parameter.name: value for parameter, value in pairs[len(by_place) :]}
        result = await call_theirs(lambda: fn(*by_place, **by_name))
        return result if isinstance(result, str) else to_json(result, fallback=str).decode()

    return Tool(name, description, schema, run, SECONDS, fn)


def _arguments_model(name: str, parameters: list[inspect.Parameter]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for place, parameter in enumerate(parameters):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise BadInput(f"The tool {name} takes *{parameter.name}; name each of its parameters.")
        if parameter.annotation is parameter.empty:
            raise BadInput(f"The tool {name} has no type for {parameter.name}; annotate it.")
        # Aliases, as a model's own fields can't be called `json`, `copy` or `_id`.
        fields[f"argument_{place}"] = (
            Annotated[parameter.annotation, Field(alias=parameter.name)],
            ... if parameter.default is parameter.empty else parameter.default,
        )
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
