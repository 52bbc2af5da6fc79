"""The outcome of one check."""

from collections.abc import Sequence
from typing import NamedTuple

from reflection.core.verdict import Finding, Reading

NEAREST_MISS = 99.0  # so that an unmet check never rounds to 100


class Measured(NamedTuple):
    met: bool
    reading: Reading


def met(shown: str, reason: str) -> Measured:
    return Measured(True, Reading(score=100, shown=shown, reason=reason, read_as="measured by code"))


def unmet(nearness: float, shown: str, findings: Sequence[Finding]) -> Measured:
    reading = Reading(
        score=min(round(100 * nearness, 6), NEAREST_MISS),
        shown=shown,
        reason=" ".join(finding.problem for finding in findings),
        findings=tuple(findings),
        read_as="measured by code",
    )
    return Measured(False, reading)


def unscored(reason: str) -> Measured:
    return Measured(False, Reading(reason=reason, read_as="could not be measured"))
