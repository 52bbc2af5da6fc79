"""Runs a draft's code against the user's asserts, in the sandbox."""

import ast
import asyncio
import secrets
from contextlib import AsyncExitStack
from typing import Literal, NamedTuple

from reflection.core.threads import in_thread
from reflection.errors import BadInput
from reflection.evidence.tools.python import draft_code
from reflection.evidence.tools.python.draft_code import DEFINITIONS, parse_python, syntax_problem
from reflection.evidence.tools.python.sandbox import IGNORED_METHOD, Raised, Sandbox, is_gap, sandbox
from reflection.text.phrases import shorten

SECONDS: float = 30
MAX_ASSERTS = 200
MAX_ENDLESS = 3
MAX_VALUE_CHARS = 200
_SILENCE = "def print(*values, **options):\n    pass\n"

Status = Literal["passed", "failed", "unrunnable"]
Ending = tuple[Status, str]


class AssertOutcome(NamedTuple):
    source: str
    status: Status
    detail: str = ""


def _is_test(statement: ast.stmt) -> bool:
    """An assert, or a loop or other block around one. Anything else is set-up."""
    return not isinstance(statement, DEFINITIONS) and any(
        isinstance(node, ast.Assert) for node in ast.walk(statement)
    )


def validate_asserts(text: str) -> None:
    try:
        module = parse_python(text)
        if any(isinstance(one, ast.Assert) and isinstance(one.test, ast.Tuple) for one in ast.walk(module)):
            raise BadInput("An assert of the form `assert (a, b)` is always true; remove its brackets.")
        compile(text, "asserts", "exec", dont_inherit=True)  # finds what parsing does not: a stray `return`
    except SyntaxError as error:
        raise BadInput(
            f"The asserts are not Python ({syntax_problem(error)}); write lines like `assert add(1, 2) == 3`."
        ) from None
    tests = sum(map(_is_test, module.body))
    if not tests:
        raise BadInput("The asserts have no assert outside a function; add one like `assert add(1, 2) == 3`.")
    if tests > MAX_ASSERTS:
        raise BadInput(f"There are {tests} asserts; keep at most {MAX_ASSERTS}, or put them in a loop.")


async def run_asserts(draft: str, asserts: str) -> list[AssertOutcome]:
    """One outcome for each assert, in order. Raises only for asserts that are not valid."""
    validate_asserts(asserts)
    steps = parse_python(asserts).body
    sources = [ast.get_source_segment(asserts, step) or "" for step in steps if _is_test(step)]
    endings: list[Ending] = []
    try:
        async with asyncio.timeout(SECONDS):
            rest = await _run(draft, asserts, steps, endings)
    except TimeoutError:
        rest = "unrunnable", f"Not run: the asserts took over {SECONDS:g} seconds in all."
    except Exception as error:
        cause = f"{type(error).__name__}: {shorten(str(error), 200)}"
        rest = "unrunnable", f"The sandbox can't run this ({cause})."
    endings += [rest] * (len(sources) - len(endings))
    return [AssertOutcome(source, *ending) for source, ending in zip(sources, endings, strict=True)]


async def _run(draft: str, asserts: str, steps: list[ast.stmt], endings: list[Ending]) -> Ending:
    """Adds each assert's ending as it comes, and returns the one for all that were not reached."""
    read, bound = draft_code.global_names(asserts)
    try:
        code = await in_thread(lambda: draft_code.code_for(draft, read - bound))
    except SyntaxError as error:
        return "failed", f"The code has a syntax error: {syntax_problem(error)}"
    everything = f"{code}\n{asserts}"
    if method := IGNORED_METHOD.search(everything):
        return "unrunnable", f"The sandbox can't run classes that define {method[1]}."
    history = [_SILENCE + code]
    endless = 0
    async with AsyncExitStack() as stack:
        box = None
        try:
            for step in steps:
                box = box or await _restored(stack, history)
                program = _program(step)
                try:
                    value = await box.run(program)
                    if _is_test(step):
                        endings.append(_judge(step, value))
                except Raised as raised:
                    if not _is_test(step):
                        return _explain(raised, f"`{_brief(step)}`", everything)
                    endings.append(_explain(raised, _subject(step), everything))
                    if raised.fatal:
                        await stack.aclose()
                        box, endless = None, endless + 1
                        if endless == MAX_ENDLESS:
                            return endings[-1][0], f"Not run, after {endless} asserts that never finished."
                        continue
                history.append(program)
        except Raised as raised:
            return _explain(raised, "The code", everything)
    return "unrunnable", "Not run."


async def _restored(stack: AsyncExitStack, history: list[str]) -> Sandbox:
    """A new sandbox in the state that the code and the earlier steps left."""
    box = await stack.enter_async_context(sandbox())
    await box.run(history[0])
    for program in history[1:]:
        try:
            await box.run(program)
        except Raised as raised:
            if raised.fatal:
                raise
    return box


def _program(step: ast.stmt) -> str:
    """For an assert, code whose value is True, or else the compared values as text.

    The answer is a value, not output, and uses no name that the draft could have redefined.
    """
    if not isinstance(step, ast.Assert):
        return f"{ast.unparse(step)}\nTrue"
    left, right = (f"_{secrets.token_hex(8)}" for _ in range(2))
    match step.test:
        case ast.Compare(first, [operator], [second]):
            test = ast.unparse(ast.Compare(ast.Name(left), [operator], [ast.Name(right)]))
        case ast.UnaryOp(ast.Not(), first):
            second, test = ast.Constant(None), f"not {left}"
        case first:
            second, test = ast.Constant(None), left
    shown = ", ".join(f"f'{{{name}!r}}'[:{MAX_VALUE_CHARS + 1}]" for name in (left, right))
    return (
        f"{left} = ({ast.unparse(first)})\n{right} = ({ast.unparse(second)})\nTrue if {test} else [{shown}]"
    )


def _judge(step: ast.stmt, value: object) -> Ending:
    if value is True:
        return "passed", ""
    assert isinstance(step, ast.Assert) and isinstance(value, list)
    left, right = (shorten(text, MAX_VALUE_CHARS) for text in value)
    match step.test:
        case ast.Compare(first, [ast.Eq() | ast.Is()], [second]):
            if _is_literal(first) or (isinstance(second, ast.Call) and isinstance(first, ast.Name)):
                first, left, right = second, right, left
            detail = f"{_gave(first)} {left}, expected {right}"
        case ast.Compare(first, [operator], [second]):
            wanted = ast.unparse(ast.Compare(ast.Name(left), [operator], [ast.Name(right)]))
            got = f"{_gave(second)} {right}" if _is_literal(first) else f"{_gave(first)} {left}"
            detail = f"{got}, so {wanted} is false"
        case ast.UnaryOp(ast.Not(), operand):
            detail = f"{_gave(operand)} {left}, expected False"
        case test:
            detail = f"{_gave(test)} {left}, expected True"
    return "failed", detail + (f" ({step.msg.value!s})" if isinstance(step.msg, ast.Constant) else "")


def _explain(raised: Raised, subject: str, code: str) -> Ending:
    if is_gap(raised, code):
        return "unrunnable", f"The sandbox can't run this ({raised})."
    if raised.kind == "TimeoutError":
        return "failed", f"{subject} was {raised.message}; look for an endless loop"
    return "failed", f"{subject} raised {raised}"


def _subject(step: ast.stmt) -> str:
    if not isinstance(step, ast.Assert):
        return f"`{_brief(step)}`"
    calls = [node for node in ast.walk(step.test) if isinstance(node, ast.Call)]
    return _brief(calls[0] if len(calls) == 1 else step.test)


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _gave(node: ast.expr) -> str:
    return f"{_brief(node)} {'returned' if isinstance(node, ast.Call) else 'was'}"


def _brief(node: ast.AST) -> str:
    return shorten(ast.unparse(node).partition("\n")[0], MAX_VALUE_CHARS)
