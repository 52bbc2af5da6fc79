from reflection.tools.function import from_function

__all__ = ["from_function"]
