"""What a model may call to check a claim, and the running of a draft's code against asserts."""

from reflection.evidence.tools.function import from_function
from reflection.evidence.tools.python.asserts import AssertReport, Outcome, run_asserts
from reflection.evidence.tools.registry import toolbox, usable
from reflection.evidence.tools.tool import Result, Tool

__all__ = [
    "AssertReport",
    "Outcome",
    "Result",
    "Tool",
    "from_function",
    "run_asserts",
    "toolbox",
    "usable",
]
