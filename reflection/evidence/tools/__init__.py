"""What a model may call to check a claim, and the running of a draft's code against asserts."""

from reflection.evidence.tools.function import from_function as from_function
