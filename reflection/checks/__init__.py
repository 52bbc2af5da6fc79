"""The registry of checks. Each module lists its kinds in `KINDS`, beside the code that measures them."""

import difflib
from typing import Any

from reflection.checks import arithmetic, form, json_check, patterns, values, word_use, worker
from reflection.checks.kind import CheckKind, unscored
from reflection.core.verdict import Reading
from reflection.errors import BadInput

_REGISTRY: dict[str, CheckKind] = {
    kind.name: kind for module in (form, word_use, arithmetic, patterns, json_check) for kind in module.KINDS
}
KINDS: dict[str, str] = {name: kind.help for name, kind in _REGISTRY.items()}


def kind_of(name: str) -> CheckKind:
    if name in _REGISTRY:
        return _REGISTRY[name]
    close = difflib.get_close_matches(str(name).lower()[:40], _REGISTRY, n=1)
    cure = f"did you mean {close[0]}?" if close else f"use one of {', '.join(_REGISTRY)}."
    raise BadInput(f"There is no check called {values.quoted(name)}; {cure}")


def validate_check(kind: str, value: object) -> object:
    """The value in its normal form: an int, a text, a list of terms, a mapping or True."""
    return kind_of(kind).value.validate(kind, value)


def parse_check(flag: str, *, files: bool = True) -> tuple[str, object]:
    """Read a `--check` flag such as `max_words=60`, `include=refund,receipt` or `json=schema.json`."""
    name, _, text = flag.partition("=")
    kind = name.strip().lower().replace("-", "_")
    value = kind_of(kind).value
    read = value.from_file if files and value.from_file else value.from_flag
    return kind, validate_check(kind, read(text))


def check_flag(kind: str, value: Any) -> str | None:
    """The check as one `kind=value` line, if it can be written as one."""
    if kind not in _REGISTRY:
        return None
    flag = f"{kind}={kind_of(kind).value.to_flag(value)}"
    return flag if flag.isprintable() and parse_check(flag, files=False) == (kind, value) else None


def describe_check(kind: str, value: object) -> str:
    return kind_of(kind).describe(validate_check(kind, value))


async def measure(kind: str, value: object, text: str) -> Reading:
    """Run one check on a draft, under its deadline. `value` is in its normal form."""
    try:
        return await worker.run(_measure, kind, value, text)
    except worker.Unfinished as why:
        return unscored(str(why))


def _measure(kind: str, value: object, text: str) -> Reading:
    return kind_of(kind).measure(value, text)
