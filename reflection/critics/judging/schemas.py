"""The shapes that judges are asked to reply in."""

from typing import Any

from reflection.recipes.style import Style

Schema = dict[str, Any]


def record(**properties: Schema) -> Schema:
    """Strict endpoints want every property required, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def text(style: Style, limit: int) -> Schema:
    return {"type": "string", "maxLength": limit} if style.bounded else {"type": "string"}


def items(item: Schema, style: Style, limit: int) -> Schema:
    return {"type": "array", "items": item, **({"maxItems": limit} if style.bounded else {})}


def verdict(style: Style, observe: bool) -> Schema:
    """With `observe` its findings would go to nobody, so a small, slow model is spared them."""
    finding = record(quote=text(style, 60), problem=text(style, 100), fix=text(style, 100))
    return record(
        reason=text(style, 160),
        findings=items(finding, style, 0 if observe else 1),
        score={"type": "integer", "enum": [1, 2, 3, 4, 5]},
    )
