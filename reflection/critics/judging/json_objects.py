"""Finding JSON objects in a reply. Sloppy JSON is mended; cut-off JSON is not, as that invents its end."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

MAX_REPLY_CHARS = 60_000
MAX_OBJECTS = 200
MAX_DEPTH = 20
MAX_MENDED_CHARS = 12_000  # mending takes quadratic time at worst

_START = re.compile(r"""(?<![^`]`)\{(?=\s*+(?:["'“}]|//|/\*|\w[\w ]{0,40}:|\Z))""")
# A string ends only where JSON goes on after it, which lets unescaped quotes stand inside it.
_TOKEN = re.compile(
    r"""(?<=[{\[,:\n])[ \t]*+(?P<quote>["'])(?:\\.|.)*?
            (?:(?P=quote)(?=\s*+(?:[:}\]]|//|/\*|,\s*+(?:["'{}\[\]\d/]|\w++\s*+:))|\s++["'][\w ]++["']:)|\Z)
      | (?<=\s)//[^\n]*+ | [{}]""",
    re.VERBOSE | re.DOTALL,
)


class Unreadable(Exception):
    """What was wrong with a reply, in words to send back to the model."""


class Found(NamedTuple):
    value: dict[str, Any]
    start: int
    in_sentence: bool


def own_objects(reply: str) -> list[dict[str, Any]]:
    """The objects that begin a line or follow a colon, and that no sentence goes on from. Others are quotations."""
    if len(reply) > MAX_REPLY_CHARS:
        raise Unreadable(f"The reply was over {MAX_REPLY_CHARS:,} characters long. Keep it short.")
    found = _find_objects(reply)
    leads = (reply[: one.start].rpartition("\n")[2].strip("[`json -*•\ufeff") for one in found)
    apart = (one for one, lead in zip(found, leads, strict=True) if not lead or lead.endswith((":", ",")))
    return [one.value for one in apart if not one.in_sentence]


def read_object(reply: str) -> dict[str, Any] | None:
    """The reply's one JSON object, mended if need be. None if there is none, several, or a cut-off one."""
    try:
        values = own_objects(reply) or [one.value for one in _find_objects(reply)]
    except Unreadable:
        return None
    return values[0] if values and all(value == values[0] for value in values[1:]) else None


def _find_objects(text: str) -> list[Found]:
    """The outermost objects, in order."""
    found: list[Found] = []
    end = 0
    for _ in range(MAX_OBJECTS):
        if not (opening := _START.search(text, end)):
            return found
        value, end = _parse(text, opening.start())
        if isinstance(value, dict):
            if _is_deeper(value, MAX_DEPTH):
                raise Unreadable("The JSON was nested too deeply.")
            found.append(Found(value, opening.start(), bool(re.match(r"""[ \t,"'”)]*+\w""", text[end:]))))
    raise Unreadable("The reply held too many JSON objects. Send exactly one.")


def _parse(text: str, start: int) -> tuple[object, int]:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False, object_pairs_hook=_keep_repeats).raw_decode(text, start)
    import json_repair

    depth = 0
    for token in _TOKEN.finditer(text, start):
        if not (depth := depth + (token[0] == "{") - (token[0] == "}")):
            if token.end() - start <= MAX_MENDED_CHARS:
                with suppress(Exception):  # its heuristics promise no particular exception
                    return json_repair.loads(text[start : token.end()], skip_json_loads=True), token.end()
            raise Unreadable("The JSON was not valid. Send one valid JSON object.")
    raise Unreadable("The JSON was cut off before its end. Send one complete, shorter JSON object.")


def _is_deeper(value: object, levels: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(not levels or _is_deeper(child, levels - 1) for child in children)


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two different scores in one object, the later must not silently win."""
    scores = [value for key, value in pairs if key == "score"]
    return dict(pairs) | ({"score": scores} if len(scores) > 1 else {})
