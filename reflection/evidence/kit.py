"""What a run can consult beside its models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reflection.core.verdict import Passage

if TYPE_CHECKING:
    from reflection.evidence.tools.tool import Tool


@dataclass(frozen=True)
class Kit:
    search: Callable[[str, int], Sequence[Passage]] = lambda query, limit: ()
    tools: Sequence["Tool"] = ()
    passages: Sequence[Passage] = ()  # all that `search` looks through
    given: Sequence[Passage] = ()  # those of them that came with the question
