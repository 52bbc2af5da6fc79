"""What a kind of check declares. Flags, forms, help and patching all derive from it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from reflection.checks.measured import Measured

# Rewrite each sentence at fault, add a sentence, or write again from the first fault on.
Mend = Literal["rewrite", "add", "redo"]


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Value:
    """One sort of value: its normal form, and how a flag spells it."""

    validate: Callable[[str, object], object]
    from_flag: Callable[[str], object] = str
    to_flag: Callable[[Any], str] = _as_typed
    from_file: Callable[[str], object] | None = None  # in place of `from_flag`, where files may be named


@dataclass(frozen=True)
class CheckKind:
    name: str
    help: str
    value: Value
    describe: Callable[[Any], str]
    measure: Callable[[Any, str], Measured]
    mend: Mend | None = None  # with none, the writer writes the whole answer again
    leaves_no_room: bool = False  # one more sentence may break it
