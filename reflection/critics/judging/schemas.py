"""The shapes that critics are asked to reply in."""

from reflection.core.schema import Schema as Schema
from reflection.core.schema import record as record
from reflection.critics.judging.reply_format import USUAL_SCALE, Scale
from reflection.models.profiles import Style


def text(style: Style, limit: int) -> Schema:
    return {"type": "string", "maxLength": limit} if style.brief else {"type": "string"}


def items(item: Schema, style: Style, limit: int) -> Schema:
    return {"type": "array", "items": item, **({"maxItems": limit} if style.brief else {})}


def verdict(style: Style, observe: bool, scale: Scale | None = USUAL_SCALE) -> Schema:
    """With `observe` its findings would go to nobody, so a small, slow model is spared them."""
    return record(reason=text(style, 160), findings=findings(style, 0 if observe else 1), score=_score(scale))


def restatement(style: Style) -> Schema:
    aspect = record(name=text(style, 30), score=_score(USUAL_SCALE), findings=findings(style, 2))
    return record(passes={"type": "boolean"}, aspects=items(aspect, style, 6))


def findings(style: Style, limit: int) -> Schema:
    return items(record(quote=text(style, 60), problem=text(style, 100), fix=text(style, 100)), style, limit)


def _score(scale: Scale | None) -> Schema:
    low, high = sorted(scale or (0, 0))
    if 1 < high - low <= 10 and low % 1 == high % 1 == 0:
        return {"type": "integer", "enum": list(range(int(low), int(high) + 1))}
    return {"type": "number"}
