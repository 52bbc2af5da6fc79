"""Runs a draft's code against the user's asserts, in the sandbox."""

import ast
import asyncio
import secrets
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal

from reflection.core.threads import in_thread
from reflection.evidence.tools.python.draft_code import code_for, global_names
from reflection.evidence.tools.python.sandbox import Raised, Sandbox, sandbox
from reflection.evidence.tools.python.sandbox_gaps import ignored_method, is_gap
from reflection.evidence.tools.python.syntax import is_test, parse_python, syntax_problem, validate_asserts
from reflection.text.phrases import shorten

SECONDS: float = 30
MAX_ENDLESS = 3
MAX_VALUE_CHARS = 200
_SILENCE = "def print(*values, **options):\n    pass\n"

Status = Literal["passed", "failed", "unrunnable"]
Ending = tuple[Status, str]


@dataclass(frozen=True)
class AssertOutcome:
    source: str
    status: Status
    detail: str = ""


async def run_asserts(draft: str, asserts: str) -> list[AssertOutcome]:
    """One outcome for each assert, in order. Raises only for asserts that are not valid."""
    validate_asserts(asserts)
    steps = parse_python(asserts).body
    sources = [ast.get_source_segment(asserts, step) or "" for step in steps if is_test(step)]
    endings: list[Ending] = []
    try:
        async with asyncio.timeout(SECONDS):
            rest = await _run(draft, asserts, steps, endings)
    except TimeoutError:
        rest = "unrunnable", f"Not run: the asserts took over {SECONDS:g} seconds in all."
    except Exception as error:
        rest = (
            "unrunnable",
            f"The sandbox can't run this ({type(error).__name__}: {shorten(str(error), 200)}).",
        )
    endings += [rest] * (len(sources) - len(endings))
    return [AssertOutcome(source, *ending) for source, ending in zip(sources, endings, strict=True)]


async def _run(draft: str, asserts: str, steps: list[ast.stmt], endings: list[Ending]) -> Ending:
    """Adds each assert's ending as it comes, and returns the one for all that were not reached."""
    read, bound = global_names(asserts)
    try:
        code = await in_thread(lambda: code_for(draft, read - bound))
    except SyntaxError as error:
        return "failed", f"The code has a syntax error: {syntax_problem(error)}"
    everything = f"{code}\n{asserts}"
    if method := ignored_method(everything):
        return "unrunnable", f"The sandbox can't run classes that define {method}."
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
                    if is_test(step):
                        endings.append(_judge(step, value))
                except Raised as raised:
                    if not is_test(step):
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
