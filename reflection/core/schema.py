"""JSON schemas for a model to follow."""

from typing import Any

Schema = dict[str, Any]


def record(**properties: Schema) -> Schema:
    """Strict endpoints want every property required, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
