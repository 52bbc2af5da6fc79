"""What a kind of check declares. Flags, forms, help and patching all derive from it.

A check scores 100 only when it is met, and otherwise by how near it came. Each `fix` stands alone, because
in `redraft` the writer never sees the draft.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import getdoc
from typing import Any, Literal

from reflection.core.verdict import Finding, Reading

# Rewrite each sentence at fault, add a sentence, or write again from the first fault on.
Mend = Literal["rewrite", "add", "redo"]
Describe = Callable[[Any], str]
Measure = Callable[[Any, str], Reading]  # of a value in its normal form, and a draft
MET = 100
_NEAREST_MISS = 99.0  # so that an unmet check never rounds to 100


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
    describe: Describe
    measure: Measure
    mend: Mend | None = None  # with none, the writer writes the whole answer again
    leaves_no_room: bool = False  # one more sentence may break it


def check(name: str, value: Value, describe: Describe, **how: Any) -> Callable[[Measure], CheckKind]:
    """Makes a kind of check of the function that measures it, whose docstring is the help."""
    return lambda measure: CheckKind(name, getdoc(measure) or "", value, describe, measure, **how)


def met(shown: str, reason: str) -> Reading:
    return Reading(score=MET, shown=shown, reason=reason, read_as="measured by code")


def unmet(nearness: float, shown: str, findings: Sequence[Finding]) -> Reading:
    return Reading(
        score=min(round(100 * nearness, 6), _NEAREST_MISS),
        shown=shown,
        reason=" ".join(finding.problem for finding in findings),
        findings=tuple(findings),
        read_as="measured by code",
    )


def unscored(reason: str) -> Reading:
    return Reading(reason=reason, read_as="could not be measured")
