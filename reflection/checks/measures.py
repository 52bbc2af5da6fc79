"""Running checks. A check scores 100 only when it is met, and otherwise by how near it came.

Each `fix` stands alone, because in `redraft` the writer never sees the draft.
"""

from reflection.checks import kind_of, validate_check
from reflection.checks.functions import measure_callable
from reflection.checks.measured import Measured, unscored

__all__ = ["Measured", "measure", "measure_callable"]


def measure(kind: str, value: object, text: str) -> Measured:
    """Run one check on a draft. A value that is not valid raises BadInput."""
    valid = validate_check(kind, value)
    try:
        return kind_of(kind).measure(valid, text)
    except TimeoutError:
        return unscored("The pattern took too long on this draft; simplify its nested repeats.")
