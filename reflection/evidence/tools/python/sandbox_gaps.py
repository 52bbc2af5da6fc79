"""Tells a fault in the code from something that real Python has and the sandbox lacks."""

import builtins
import importlib
import re

from reflection.evidence.tools.python.sandbox import Raised

# Code can forge an error's text, so no module outside this list is imported to look a name up.
_MODULES = (
    *("builtins", "collections", "datetime", "decimal", "fractions", "re", "math", "cmath", "statistics"),
    *("itertools", "functools", "operator", "string", "json", "random", "time", "typing", "dataclasses"),
    *("os", "sys", "pathlib", "asyncio", "unicodedata", "base64", "binascii", "copy", "heapq", "bisect"),
    *("collections.abc", "os.path", "types", "io", "enum", "textwrap", "hashlib", "struct"),
)
_UNNAMED_TYPES = {
    kind.__name__: kind
    for kind in map(
        type, (None, len, lambda: 0, {}.keys(), {}.values(), {}.items(), iter([]), (n for n in ""))
    )
}
_ADMITTED = re.compile(r"\bmonty\b|in this environment|not (yet|currently) |not implemented", re.IGNORECASE)
_MODULE_MEMBER = re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'")
_IMPORTED = re.compile(r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'")
_TYPE_MEMBER = re.compile(r"'(?:[\w.]+\.)?(\w+)' (?:object )?has no attribute '(\w+)'")
_SPECIAL_METHOD = re.compile(r"\bdef (__\w+__)\(")
_CALLED_BY_SANDBOX = {
    "__init__",
    "__repr__",
    "__str__",
    "__eq__",
    "__hash__",
    "__post_init__",
    "__contains__",
    "__getitem__",
    "__iter__",
    "__call__",
}
_STOPS_EARLY = re.compile(r"\b(any|all|next)\(.* for ")
_INFINITE = re.compile(r"\bfor \w+ in (itertools\.)?(count|cycle)\([^\n]*[^:\n]$", re.MULTILINE)
_EXITS = ("exit", "quit", "_exit")


def is_gap(raised: Raised, code: str) -> bool:
    message = raised.message
    if raised.kind in ("SandboxError", "SyntaxError", "ModuleNotFoundError") or _ADMITTED.search(message):
        return not (raised.kind == "NotImplementedError" and _is_own(raised, code))
    if raised.kind in ("NotImplementedError", "PermissionError"):
        return not _is_own(raised, code)
    if _comes_of_eagerness(raised, code) or "'function' object has no attribute" in message:
        return True
    if raised.kind == "NameError" and (found := re.match(r"name '(\w+)'", message)):
        return found[1] not in _EXITS and hasattr(builtins, found[1])
    if found := _MODULE_MEMBER.match(message) or _IMPORTED.match(message):
        module, name = found["module"], found["name"]
        return name not in _EXITS and (
            module not in _MODULES or hasattr(importlib.import_module(module), name)
        )
    if raised.kind == "AttributeError" and (found := _TYPE_MEMBER.search(message)):
        return found[2].startswith("__") or (
            f"class {found[1]}" not in code and _type_has(found[1], found[2])
        )
    return False


def ignored_method(code: str) -> str | None:
    """A special method of the code's that the sandbox would pass over, so that no result could be trusted."""
    return next((name for name in _SPECIAL_METHOD.findall(code) if name not in _CALLED_BY_SANDBOX), None)


def _comes_of_eagerness(raised: Raised, code: str) -> bool:
    """The sandbox makes a whole list where Python makes a generator, which might have stopped early."""
    if raised.fatal:
        return bool(_INFINITE.search(code))
    if raised.kind in ("IndexError", "KeyError", "ZeroDivisionError", "ValueError"):
        return bool(_STOPS_EARLY.search(raised.line))
    return raised.message == "'list' object is not an iterator"


def _is_own(raised: Raised, code: str) -> bool:
    return f"raise {raised.kind}" in code and "monty" not in raised.message.lower()


def _type_has(kind: str, name: str) -> bool:
    found = (getattr(importlib.import_module(module), kind, None) for module in _MODULES)
    real = _UNNAMED_TYPES.get(kind) or next((each for each in found if isinstance(each, type)), None)
    return real is not None and hasattr(real, name)
