"""Running checks. A check scores 100 only when it is met, and otherwise by how near it came.

Each `fix` stands alone, because in `redraft` the writer never sees the draft.
"""

import asyncio

from reflection.checks import kind_of, validate_check, worker
from reflection.checks.measured import Measured, unscored


def measure(kind: str, value: object, text: str) -> Measured:
    """Run one check on a draft. A value that is not valid raises BadInput."""
    try:
        return worker.start(_measure, kind, validate_check(kind, value), text).result()
    except worker.Unfinished as why:
        return unscored(str(why))


async def ameasure(kind: str, valid: object, text: str) -> Measured:
    try:
        return await asyncio.wrap_future(worker.start(_measure, kind, valid, text))
    except worker.Unfinished as why:
        return unscored(str(why))


def _measure(kind: str, value: object, text: str) -> Measured:
    return kind_of(kind).measure(value, text)
