"""Python for sums, in the sandbox."""

import ast

from reflection.evidence.tools.python.draft_code import fenced_blocks, parse_python, syntax_problem
from reflection.evidence.tools.python.sandbox import Raised, is_gap, sandbox
from reflection.evidence.tools.tool import MAX_RESULT_CHARS, ToolError, text_tool

_DESCRIPTION = "Run Python to calculate. Gives what it prints and its last expression. No files or network."


async def _run(text: str) -> str:
    code = "\n".join(fenced_blocks(text)) if text.lstrip().startswith("```") else text.strip()
    try:
        program = _showing_last_value(parse_python(code))
    except SyntaxError as error:
        raise ToolError(f"SyntaxError: {syntax_problem(error)}") from None
    async with sandbox() as box:
        try:
            value = await box.run(program)
        except Raised as raised:
            lead = "The sandbox can't run this. " if is_gap(raised, code) else ""
            printed = f"\nPrinted before that:\n{box.printed.output}" if box.printed.output else ""
            raise ToolError(f"{lead}{raised}{printed}") from None
        shown = f"{box.printed.output}{value if isinstance(value, str) else ''}".rstrip()
    if not shown:
        raise ToolError("The code printed nothing; print the result.")
    return shown


def _showing_last_value(module: ast.Module) -> str:
    """The value becomes text inside the sandbox, where its limits hold."""
    match module.body[-1:]:
        case [ast.Expr(value)]:
            module.body.pop()
            last = f"({ast.unparse(value)})"
        case [ast.Assign(targets=[ast.Name(name)])]:
            last = name
        case _:
            last = "None"
    show = f"None if _last is None else f'{{_last}}'[:{MAX_RESULT_CHARS + 1}]"
    return f"{ast.unparse(module)}\n_last = {last}\n{show}"


TOOL = text_tool("python", _DESCRIPTION, "code", _run, seconds=15)
