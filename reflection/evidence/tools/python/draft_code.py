"""Takes the code out of a draft, and leaves behind its prose and its demonstrations."""

import ast
import re
import symtable
import sys
import textwrap
from collections.abc import Iterator, Mapping

MAX_CODE_CHARS = 100_000
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FENCE = re.compile(r"^[ \t]*(```+|~~~+)[ \t]*(\w*)[^\n`]*\n(.*?)(?:\1[`~]*[ \t]*$|\Z)", re.M | re.S)
_LANGUAGES = ("", "py", "python", "python3")
_DEFINES = re.compile(r"^[ \t]*(?:(?:async )?def (\w+) *\(|class (\w+) *[:(])", re.M)
_CONTINUES = re.compile(r"""\s|$|[)\]}#]|(else|elif|except|finally)\b.*:""")
_MAX_JOINED = 60  # the unindented lines that one statement may span, as a long string or list does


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


def fenced_blocks(text: str) -> list[str]:
    text = re.sub(r"(?<=[^\s`])[ \t]*(?=```py)", "\n", text.replace("\r\n", "\n"))
    return [
        textwrap.dedent(code) for _, language, code in _FENCE.findall(text) if language.lower() in _LANGUAGES
    ]


def code_for(draft: str, wanted: set[str]) -> str:
    """The statements that the wanted names rest on. A SyntaxError if one of them is broken."""
    if len(draft) > MAX_CODE_CHARS:
        raise SyntaxError(f"the draft is over {MAX_CODE_CHARS:,} characters")
    statements: list[ast.stmt] = []
    broken: dict[str, SyntaxError] = {}
    for block in fenced_blocks(draft) or [textwrap.dedent(draft.replace("\r\n", "\n"))]:
        for piece in _pieces(block):
            if isinstance(piece, ast.Module):
                statements += filter(_is_not_a_demonstration, piece.body)
                for statement in piece.body:
                    broken.pop(getattr(statement, "name", ""), None)
            else:
                text, error = piece
                defined = [one or other for one, other in _DEFINES.findall(text)]
                broken |= dict.fromkeys(defined or re.findall(r"^(\w+) *=", text), error)
    kept, needed = _needed(_as_one_file(statements, draft), wanted)
    for name in sorted(needed & broken.keys()):
        raise broken[name]
    code = "\n".join(ast.unparse(statement) for statement in kept)
    compile(code, "draft", "exec", dont_inherit=True)  # finds what parsing does not: a stray `break`
    return code


def _as_one_file(statements: list[ast.stmt], draft: str) -> list[ast.stmt]:
    """Without what one of the draft's files imports from another, as all of them run together."""
    files = set(re.findall(r"\b(\w+)\.py\b", draft))
    defined = {each.name for each in statements if isinstance(each, DEFINITIONS)}
    modules: set[str] = set()

    def is_own(module: str, names: set[str]) -> bool:
        signs = (module in files, bool(names) and names <= defined)
        return all(signs) if module in sys.stdlib_module_names else any(signs)

    class Joining(ast.NodeTransformer):
        def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
            if not is_own((node.module or "").rpartition(".")[2], {alias.name for alias in node.names}):
                return node
            renamed = (f"{alias.asname} = {alias.name}" for alias in node.names if alias.asname)
            return ast.parse("\n".join(["pass", *renamed])).body

        def visit_Import(self, node: ast.Import) -> ast.AST:
            modules.update(alias.asname or alias.name for alias in node.names if is_own(alias.name, set()))
            return node

        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            is_member = isinstance(node.value, ast.Name) and node.value.id in modules
            return ast.Name(node.attr, node.ctx) if is_member else self.generic_visit(node)

    return list(Joining().visit(ast.Module(statements, [])).body)


def global_names(code: str) -> tuple[set[str], set[str]]:
    """The global names that code reads, and those that it binds."""
    read, bound = set(), set()
    top = symtable.symtable(code, "draft", "exec")
    tables = [top]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_referenced():
                    read.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
    return read, bound


def _pieces(block: str) -> Iterator[ast.Module | tuple[str, SyntaxError]]:
    """The whole block if it parses; else each top-level statement, or the text that is not one."""
    whole = _parsed(block)
    if isinstance(whole, ast.Module):
        yield whole
        return
    chunks: list[list[str]] = []
    for line in block.splitlines(keepends=True):
        if chunks and (_CONTINUES.match(line) or chunks[-1][-1].startswith("@")):
            chunks[-1].append(line)
        else:
            chunks.append([line])
    texts = ["".join(chunk) for chunk in chunks]
    start = 0
    while start < len(texts):
        end, first = start + 1, _parsed(texts[start])
        piece = first
        while _is_unfinished(piece) and end < min(len(texts), start + _MAX_JOINED):
            end += 1
            piece = _parsed("".join(texts[start:end]))
        if isinstance(piece, ast.Module):
            yield piece
            start = end
            continue
        assert isinstance(first, SyntaxError)
        lead, _, rest = texts[start].partition("\n")
        if not _DEFINES.match(lead) and not lead.startswith(("@", " ", "\t")) and _DEFINES.search(rest):
            yield from _pieces(textwrap.dedent(rest))  # code that is indented under a sentence
        else:
            yield texts[start], first
        start += 1


def _parsed(text: str) -> ast.Module | SyntaxError:
    try:
        return parse_python(text)
    except SyntaxError as error:
        return error


def _is_unfinished(piece: ast.Module | SyntaxError) -> bool:
    return isinstance(piece, SyntaxError) and ("never closed" in piece.msg or "triple-quoted" in piece.msg)


def _is_not_a_demonstration(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(left=ast.Name("__name__"))) | ast.Assert() | ast.AnnAssign(value=None):
            return False
        case ast.Expr(ast.Call(func=ast.Name("print"))) | ast.ImportFrom(module="__future__"):
            return False
    return True


def _needed(statements: list[ast.stmt], wanted: set[str]) -> tuple[list[ast.stmt], set[str]]:
    reads = [global_names(ast.unparse(statement))[0] for statement in statements]
    functions = {each.name: _changed_by(each) for each in statements if isinstance(each, ast.FunctionDef)}
    # A call to what is being tested is an example, even if it fills a cache.
    set_up = {name: changed for name, changed in functions.items() if name not in wanted}
    defined = {each.name for each in statements if isinstance(each, DEFINITIONS)}
    writes = [_written_by(statement, set_up, defined) for statement in statements]
    needed, kept = wanted | {"*"}, set[int]()
    while more := {place for place, names in enumerate(writes) if names & needed} - kept:
        kept |= more
        needed = needed.union(*(reads[place] for place in more))
    return [statements[place] for place in sorted(kept)], needed


def _written_by(statement: ast.stmt, functions: Mapping[str, set[str]], defined: set[str]) -> set[str]:
    """The global names that running a top-level statement may bind or change."""
    if isinstance(statement, DEFINITIONS):
        decorators = [_root(decorator) for decorator in statement.decorator_list]
        return {statement.name}.union(*(functions.get(name, ()) for name in decorators))
    if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
        return {"*"}
    names = _changed_by(statement, defined)
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and _root(node.value) in functions:
            names |= functions[_root(node.value)] | {_root(argument) for argument in node.value.args}
    return names


def _changed_by(statement: ast.stmt, defined: set[str] | None = None) -> set[str]:
    read, bound = global_names(ast.unparse(statement))
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                bound |= {_root(node)} & read
            case ast.Expr(ast.Call(func=ast.Attribute())):
                bound |= ({_root(node.value)} & read) - (defined or set())
    return bound - {getattr(statement, "name", "")}


def _root(node: ast.expr) -> str:
    """`a` for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
