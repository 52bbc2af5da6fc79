"""What a model may call to check a claim, and the running of a draft's code against asserts."""

from reflection.tools.function import from_function
from reflection.tools.python.asserts import AssertReport, Outcome, run_asserts
from reflection.tools.registry import toolbox, usable
from reflection.tools.tool import Result, Tool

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
