"""Finding JSON objects in a reply. Sloppy JSON is mended; cut-off JSON is not, as that invents its end."""

import json
import re
from typing import Any, NamedTuple

from reflection.critics.judging.reading.score_notation import Unreadable

MAX_OBJECTS = 200
MAX_DEPTH = 32
MAX_MENDED_CHARS = 12_000  # mending takes quadratic time at worst

_START = re.compile(r"""(?<![^`]`)\{(?=\s*+(?:["'“}]|//|/\*|\w[\w ]{0,40}:|\Z))""")
# A string ends only where JSON goes on after it, which lets unescaped quotes stand inside it.
_TOKEN = re.compile(
    r"""(?<=[{\[,:\n])[ \t]*+(?P<quote>["'])(?:\\.|.)*?
            (?:(?P=quote)(?=\s*+(?:[:}\]]|//|/\*|,\s*+(?:["'{}\[\]\d/]|\w++\s*+:))|\s++["'][\w ]++["']:)|\Z)
      | (?<=\s)//[^\n]*+
      | (?P<open>\{|\[) | (?P<close>\}|\])""",
    re.VERBOSE | re.DOTALL,
)
_SENTENCE_GOES_ON = re.compile(r"""[ \t,"'”)]*+\w""")
_TOO_DEEP = "The JSON was nested too deeply. Use only the keys that were asked for."


class Found(NamedTuple):
    value: dict[str, Any]
    start: int
    end: int
    in_sentence: bool


def find_objects(text: str) -> list[Found]:
    """The outermost objects, in order."""
    found: list[Found] = []
    position = 0
    for _ in range(MAX_OBJECTS):
        opening = _START.search(text, position)
        if opening is None:
            return found
        value, position = _parse(text, opening.start())
        if isinstance(value, dict):
            in_sentence = _SENTENCE_GOES_ON.match(text, position) is not None
            found.append(Found(value, opening.start(), position, in_sentence))
    raise Unreadable("The reply held too many JSON objects. Send exactly one.")


def _parse(text: str, start: int) -> tuple[object, int]:
    try:
        value, end = json.JSONDecoder(strict=False, object_pairs_hook=_keep_rival_scores).raw_decode(
            text, start
        )
    except (ValueError, RecursionError):
        end = _end_of_object(text, start)
        value = _mend(text[start:end])
    _refuse_deep(value)
    return value, end


def _keep_rival_scores(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two different scores in one object, the later must not silently win."""
    scores = [value for key, value in pairs if key == "score"]
    return dict(pairs) | ({"score": scores} if any(score != scores[0] for score in scores[1:]) else {})


def _end_of_object(text: str, start: int) -> int:
    opened: list[str] = []
    for token in _TOKEN.finditer(text, start):
        if token["open"]:
            opened.append(token["open"])
            if len(opened) > MAX_DEPTH:
                raise Unreadable(_TOO_DEEP)
        elif token["close"] == "]" and opened[-1] == "[":
            opened.pop()
        elif token["close"] == "}":
            while opened.pop() != "{":
                pass
            if not opened:
                return token.end()
    raise Unreadable("The JSON was cut off before its end. Send one complete, shorter JSON object.")


def _mend(source: str) -> object:
    import json_repair

    invalid = Unreadable("The JSON was not valid. Send one valid JSON object.")
    if len(source) > MAX_MENDED_CHARS:
        raise invalid
    try:
        return json_repair.loads(source, skip_json_loads=True)
    except Exception as error:  # its heuristics promise no particular exception
        raise invalid from error


def _refuse_deep(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            _refuse_deep(child, depth + 1)
