"""The shapes that judges are asked to reply in."""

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


def text(brief: bool, limit: int) -> Schema:
    """Many endpoints refuse bounds, but a small model needs them to come to an end."""
    return {"type": "string", "maxLength": limit} if brief else {"type": "string"}


def items(item: Schema, brief: bool, limit: int) -> Schema:
    return {"type": "array", "items": item, **({"maxItems": limit} if brief else {})}


def verdict(brief: bool, observe: bool) -> Schema:
    """With `observe` its findings would go to nobody, so a small, slow model is spared them."""
    finding = record(quote=text(brief, 60), problem=text(brief, 100), fix=text(brief, 100))
    return record(
        reason=text(brief, 160),
        findings=items(finding, brief, 0 if observe else 1),
        score={"type": "integer", "enum": [1, 2, 3, 4, 5]},
    )
