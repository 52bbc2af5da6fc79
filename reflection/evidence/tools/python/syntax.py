"""The user's asserts: Python that a draft's code has to satisfy."""

import ast

from reflection.errors import BadInput

MAX_CODE_CHARS = 100_000
MAX_ASSERTS = 200
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def parse_python(text: str) -> ast.Module:
    """Parse without running anything. Every way of not being Python is a SyntaxError."""
    if len(text) > MAX_CODE_CHARS:
        raise SyntaxError(f"it is over {MAX_CODE_CHARS:,} characters")
    try:
        return ast.parse(text)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None
    except ValueError:
        raise SyntaxError("it holds a character that Python can't read") from None


def syntax_problem(error: SyntaxError) -> str:
    line = (error.text or "").strip()[:120]
    return error.msg + (f" in `{line}`" if line else "")


def is_test(statement: ast.stmt) -> bool:
    """An assert, or a loop or other block around one. Anything else is set-up."""
    return not isinstance(statement, DEFINITIONS) and any(
        isinstance(node, ast.Assert) for node in ast.walk(statement)
    )


def validate_asserts(text: str) -> None:
    try:
        module = parse_python(text)
        if any(
            isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple) for node in ast.walk(module)
        ):
            raise BadInput("An assert of the form `assert (a, b)` is always true; remove its brackets.")
        compile(text, "asserts", "exec", dont_inherit=True)  # finds what parsing does not: a stray `return`
    except SyntaxError as error:
        raise BadInput(
            f"The asserts are not Python ({syntax_problem(error)}); write lines like `assert add(1, 2) == 3`."
        ) from None
    tests = sum(map(is_test, module.body))
    if not tests:
        raise BadInput("The asserts have no assert outside a function; add one like `assert add(1, 2) == 3`.")
    if tests > MAX_ASSERTS:
        raise BadInput(f"There are {tests} asserts; keep at most {MAX_ASSERTS}, or put them in a loop.")
