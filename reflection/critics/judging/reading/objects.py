"""Finding JSON objects in a reply. Sloppy JSON is mended; cut-off JSON is not, as that invents its end."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

MAX_OBJECTS = 200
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
    end: int
    in_sentence: bool


def find_objects(text: str) -> list[Found]:
    """The outermost objects, in order."""
    found: list[Found] = []
    end = 0
    for _ in range(MAX_OBJECTS):
        if not (opening := _START.search(text, end)):
            return found
        value, end = _parse(text, opening.start())
        if isinstance(value, dict):
            found.append(
                Found(value, opening.start(), end, bool(re.match(r"""[ \t,"'”)]*+\w""", text[end:])))
            )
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


def _keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two different scores in one object, the later must not silently win."""
    scores = [value for key, value in pairs if key == "score"]
    return dict(pairs) | ({"score": scores} if len(scores) > 1 else {})
